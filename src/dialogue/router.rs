//! The one router: from a message, the earlier turns and the skills' proposals to an interpretation.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use jiff::civil::Date;

use super::classifier::Classifier;
use super::follow_up::{Resolved, Resolver};
use super::hazard;
use super::interpretation::{Act, Hazard, Interpretation, Link, Message, Proposal, SmallTalk};
use super::words::Words;
use crate::index::{Library, Method, Request, Snapshot};
use crate::rank::Ranker;
use crate::settings::resources::Resources;
use crate::settings::{Assistant, SafetyRule};
use crate::text::month::Month;
use crate::text::{self, day};
use crate::turn::{Escalation, Intent, Turn};

/// The classifier reads this much of a message. Anything longer is a question.
const MAX_ROUTED_CHARS: usize = 200;
// How likely an entry must be to overrule the classifier: on small talk, and on anything else.
const OVER_SMALL_TALK: f32 = 0.85;
const OVER_SKILL: f32 = 0.997;

pub struct Router {
    words: Words,
    safety: Vec<SafetyRule>,
    /// What a question can be about, folded.
    subjects: Vec<String>,
    examples: Vec<(String, Intent)>,
    by_spelling: OnceLock<Classifier>,
    by_meaning: OnceLock<Classifier>,
}

impl Router {
    /// `intents` and `subjects` are those that the assistant's skills add.
    pub fn load(
        resources: &Resources,
        assistant: &Assistant,
        intents: &[Intent],
        subjects: &[String],
    ) -> Result<Self> {
        let mut examples = Vec::new();
        if let Some(file) = &assistant.intents {
            for (intent, texts) in resources.yaml::<IndexMap<Intent, Vec<String>>>(file)? {
                if !intent.is_known() {
                    return Err(anyhow!(t!("config.unknown_intent", name = intent.label())))
                        .with_context(|| resources.invalid(file));
                }
                if [Intent::SEARCH, Intent::CHAT].contains(&intent) || intents.contains(&intent) {
                    examples.extend(texts.into_iter().map(|text| (text, intent.clone())));
                }
            }
        }
        Ok(Self {
            words: Words::load(resources)?,
            safety: assistant.safety.clone(),
            subjects: assistant
                .subjects
                .iter()
                .chain(subjects)
                .map(|subject| text::fold(subject))
                .collect(),
            examples,
            by_spelling: OnceLock::new(),
            by_meaning: OnceLock::new(),
        })
    }

    /// All that can be told of a message before skills have seen it.
    pub fn read(
        &self,
        snapshot: &Snapshot,
        text: &str,
        held_key: bool,
        earlier: &[Turn],
        scope: &[String],
        today: Date,
    ) -> Message {
        let subjects_in = |text: &str| self.subjects_in(text, &snapshot.library);
        let Resolved { inquiry, link } =
            Resolver { snapshot, words: &self.words, earlier, scope, subjects_in: &subjects_in }
                .resolve(text);
        let names_time = matches!(day::mentioned_in(text, today), Ok(Some(_)))
            || matches!(Month::mentioned_in(text, Month::of(today)), Ok(Some(_)));
        let previous_intent = earlier.last().and_then(|turn| turn.intent.clone());
        Message {
            text: text.to_owned(),
            folded: text::fold(text),
            likeliest: self.likeliest(text, &snapshot.library).unwrap_or(Intent::SEARCH),
            names_subject: !subjects_in(text).is_empty(),
            continues_search: previous_intent == Some(Intent::SEARCH)
                && matches!(link, Link::Continues | Link::Chooses)
                && !names_time,
            held_key,
            previous_intent,
            inquiry,
            link,
        }
    }

    /// `proposal` is that of the first skill to make one.
    pub fn interpret(
        &self,
        snapshot: &Snapshot,
        ranker: &Ranker,
        message: Message,
        proposal: Option<Proposal>,
    ) -> Interpretation {
        let (words, folded) = (&self.words, &message.folded);
        if let Some(sign) = words.self_harm_in(folded) {
            let hazard = Some(Hazard { sign: sign.to_owned(), advice: t!("safety.self_harm") });
            let scope = message.inquiry.likeliest_reading().scope.clone();
            return Interpretation {
                act: Act::Chat(SmallTalk::InDistress),
                hazard,
                escalation: Some(Escalation::Danger),
                ..Interpretation::of_command(Intent::CHAT, scope)
            };
        }
        let hazard = hazard::hazard_in(folded, &self.safety, words);
        let gives_key = message.held_key && !words.question_words.are_in(folded);
        let intent = match &proposal {
            _ if hazard.is_some() || message.link == Link::Chooses => Intent::SEARCH,
            _ if gives_key => Intent::CHAT,
            Some(proposal) => proposal.intent.clone(),
            _ if message.continues_search => Intent::SEARCH,
            _ if message.link == Link::OnlyScope || words.is_small_talk(folded) => Intent::CHAT,
            _ if is_in_documents(snapshot, ranker, &message) => Intent::SEARCH,
            _ => message.likeliest.clone(),
        };

        let Request { question, scope, .. } = message.inquiry.likeliest_reading();
        let (scope, names_scope) =
            (snapshot.scope_after(question, scope), snapshot.read_scope(folded, &[]).names_scope);
        let act = if intent == Intent::SEARCH {
            let reworded = proposal.and_then(|proposal| proposal.question);
            Act::Ask(Box::new(
                reworded
                    .into_iter()
                    .fold(message.inquiry, |inquiry, question| inquiry.reworded(question)),
            ))
        } else if intent == Intent::CHAT {
            Act::Chat(match words.small_talk_in(folded) {
                _ if gives_key => SmallTalk::GivesKey,
                kind if kind != SmallTalk::WantsPerson && names_scope && !scope.is_empty() => {
                    SmallTalk::GivesScope
                }
                kind => kind,
            })
        } else {
            Act::Perform(intent)
        };
        Interpretation {
            act,
            scope,
            escalation: hazard
                .as_ref()
                .map(|_| Escalation::Danger)
                .or_else(|| words.escalation_in(folded)),
            hazard,
            compares: words.compares.are_in(folded),
            is_statement: names_scope && !words.has_question(folded),
        }
    }

    pub fn is_small_talk(&self, message: &str) -> bool {
        self.words.is_small_talk(&text::fold(message))
    }

    /// What a text is about, in the documents' words.
    fn subjects_in(&self, text: &str, library: &Library) -> Vec<String> {
        let folded = text::fold(text);
        let named = |text: &str| -> Vec<String> {
            let is_named = |subject: &&String| {
                text.match_indices(*subject)
                    .any(|(at, _)| text::is_whole_word(text, at..at + subject.len()))
            };
            self.subjects.iter().filter(is_named).cloned().collect()
        };
        let mut subjects = named(&folded);
        let codes = regex!(r"(?-u:\b)[a-z]-?[0-9]{1,3}(?-u:\b)").find_iter(&folded);
        subjects.extend(codes.map(|code| code.as_str().to_owned()));
        if subjects.is_empty() {
            subjects = named(&library.manual_terms(&folded).join(" "));
        }
        let all = subjects.clone();
        subjects.retain(|subject| {
            !all.iter().any(|longer| longer != subject && longer.contains(subject))
        });
        subjects.dedup();
        subjects
    }

    pub fn learn_meanings(&self, library: &Library) -> Result<()> {
        let texts: Vec<&str> = self.examples.iter().map(|(text, _)| text.as_str()).collect();
        if self.by_meaning.get().is_none()
            && let Some(vectors) = library.phrase_vectors(&texts)?
        {
            self.by_meaning.get_or_init(|| Classifier::train(&self.examples, vectors));
        }
        Ok(())
    }

    fn likeliest(&self, message: &str, library: &Library) -> Option<Intent> {
        if self.examples.is_empty() || text::char_count(message) > MAX_ROUTED_CHARS {
            return None;
        }
        let embedded = || {
            Some((
                self.by_meaning.get()?,
                library.models.embedder()?.queries(&[message]).ok()?.concat(),
            ))
        };
        let by_spelling = || {
            (
                self.by_spelling.get_or_init(|| Classifier::train(&self.examples, Vec::new())),
                Vec::new(),
            )
        };
        let (classifier, vector) = embedded().unwrap_or_else(by_spelling);
        classifier.likeliest(message, vector)
    }
}

/// The classifier's examples are fixed, and know nothing of what a desk has since written or taught.
fn is_in_documents(snapshot: &Snapshot, ranker: &Ranker, message: &Message) -> bool {
    let needed = if message.likeliest == Intent::CHAT { OVER_SMALL_TALK } else { OVER_SKILL };
    let request = Request { method: Method::Keyword, ..Request::new(&message.text) };
    message.likeliest != Intent::SEARCH
        && ranker
            .rank(snapshot, &request)
            .is_ok_and(|ranking| ranking.probability() >= Some(needed))
}
