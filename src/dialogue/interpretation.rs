//! What a message is taken to want.

use crate::index::Request;
use crate::passage::Passage;
use crate::text;
use crate::turn::{Decision, Escalation, Intent};

const SHORT_FOLLOW_UP_CHARS: usize = 12;

#[derive(Clone, Debug)]
pub struct Interpretation {
    pub act: Act,
    /// The names of the scopes in use after this message.
    pub scope: Vec<String>,
    pub hazard: Option<Hazard>,
    /// Why the message itself calls for a person, if it does.
    pub escalation: Option<Escalation>,
    /// Whether it names a scope and has no word of asking, as in "I have just bought an R5".
    pub is_statement: bool,
    /// Whether it sets scopes against each other.
    pub compares: bool,
}

#[derive(Clone, Debug)]
pub struct Hazard {
    pub sign: String,
    pub advice: String,
}

#[derive(Clone, Debug)]
pub enum Act {
    Ask(Box<Inquiry>),
    Chat(SmallTalk),
    /// A skill's intent, or a hand-off note.
    Perform(Intent),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SmallTalk {
    /// It asks for a person or complains, and says no more.
    WantsPerson,
    /// It speaks of self-harm.
    InDistress,
    GivesScope,
    /// It held a key, which has been masked, and asks nothing.
    GivesKey,
    Venting,
    Thanks,
    Goodbye,
    Agreement,
    Greeting,
}

/// A question for the documents. Where it has several readings, the decision compares their rankings.
#[derive(Clone, Debug, PartialEq)]
pub enum Inquiry {
    One(Request),
    /// `request.only` is an offered entry. An outright pick gives its number or its whole title.
    Pick {
        request: Request,
        is_outright: bool,
    },
    /// Two questions, or one said twice.
    Two {
        whole: Request,
        halves: [Request; 2],
    },
    /// A question of its own, or one about the topic that is `joined`'s context.
    FollowUp {
        alone: Box<Inquiry>,
        joined: Request,
        /// Whether its own words show that it continues the topic.
        is_dependent: bool,
        /// The sentences and cells that the user has been told on that topic.
        told: Vec<String>,
    },
    /// It has no subject of its own, as in "how much?", and wants one kind of fact about the topic.
    Detail(Request),
    /// What `tried` advised did not help.
    NextStep {
        topic: Request,
        with_message: Request,
        tried: Option<Passage>,
        told: Vec<String>,
    },
}

/// A message as skills are shown it, so that they can propose what it wants.
pub struct Message {
    pub text: String,
    pub folded: String,
    /// By the assistant's example messages.
    pub likeliest: Intent,
    /// Whether it names one of the assistant's subjects.
    pub names_subject: bool,
    /// Whether it says that it continues the search before it.
    pub continues_search: bool,
    /// Whether a key in it has been masked.
    pub(super) held_key: bool,
    pub(super) previous_intent: Option<Intent>,
    pub(super) inquiry: Inquiry,
    pub(super) link: Link,
}

/// What a message's own words say about the turn before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Unmarked,
    /// It continues the topic.
    Continues,
    /// It answers a "which of these?".
    Chooses,
    /// It gives a scope, and there is no question to apply that to.
    OnlyScope,
}

/// What a skill takes a message to want.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub intent: Intent,
    /// For a search: the question in words that stand alone.
    pub question: Option<String>,
}

impl Interpretation {
    /// For a key or a command, which says outright what is wanted.
    pub fn of_command(intent: Intent, scope: Vec<String>) -> Self {
        Self {
            act: Act::Perform(intent),
            scope,
            hazard: None,
            escalation: None,
            is_statement: false,
            compares: false,
        }
    }

    pub fn intent(&self) -> Intent {
        match &self.act {
            Act::Ask(_) => Intent::SEARCH,
            Act::Chat(_) => Intent::CHAT,
            Act::Perform(intent) => intent.clone(),
        }
    }

    pub fn inquiry(&self) -> Option<&Inquiry> {
        match &self.act {
            Act::Ask(inquiry) => Some(inquiry),
            _ => None,
        }
    }

    /// What stands as the turn's decision if it is stopped before it reaches one.
    pub fn pending(&self) -> Decision {
        Decision {
            topic: self.inquiry().map(|inquiry| inquiry.likeliest_reading().in_full()),
            scope: self.scope.clone(),
            hazard: self.hazard.as_ref().map(|hazard| hazard.sign.clone()),
            ..Decision::default()
        }
    }
}

impl Inquiry {
    /// As far as can be said before anything is ranked.
    pub fn likeliest_reading(&self) -> &Request {
        match self {
            Self::One(request) | Self::Pick { request, .. } | Self::Detail(request) => request,
            Self::Two { whole, .. } => whole,
            Self::FollowUp { joined, is_dependent: true, .. } => joined,
            Self::FollowUp { alone, .. } => alone.likeliest_reading(),
            Self::NextStep { topic, .. } => topic,
        }
    }

    /// The same in a chat model's words for it, which stand alone.
    pub(super) fn reworded(self, question: String) -> Self {
        match self {
            Self::Pick { .. } => self,
            Self::NextStep { topic, with_message, tried, told } => Self::NextStep {
                with_message: Request { context: question.clone(), ..with_message },
                topic: Request { question, ..topic },
                tried,
                told,
            },
            other => Self::One(Request {
                scope: other.likeliest_reading().scope.clone(),
                ..Request::new(question)
            }),
        }
    }
}

impl Message {
    /// "那后天呢" means nothing alone; it repeats the request before it with one thing changed.
    pub fn may_vary(&self, intent: &Intent) -> bool {
        self.previous_intent.as_ref() == Some(intent)
            && text::char_count(&self.text) <= SHORT_FOLLOW_UP_CHARS
            && !self.names_subject
    }
}
