//! What an advisor is asked, and what it decides.

use crate::passage::Passage;
use crate::search::{Findings, Request};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inquiry {
    pub request: Request,
    pub link: Link,
    /// The sentences and cells that the user has already been told on this topic.
    pub told: Vec<String>,
    /// Whether the user chose `request.only` from an offer, by its number or its whole title.
    pub is_pick: bool,
}

/// How a message stands to the question before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Link {
    #[default]
    Alone,
    /// It may continue the request's context. The search decides.
    Perhaps,
    Continues,
    /// It has no subject of its own, as in "how much?".
    AsksMore,
    /// What this passage advised did not help.
    DidNotHelp(Option<Passage>),
}

pub struct Advice {
    pub findings: Findings,
    pub decision: Decision,
    /// The question as it was understood, standing alone.
    pub topic: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Answer(Vec<Statement>),
    /// The answer differs between the scopes with these names.
    Ask(Vec<String>),
    /// The hits are the closest entries. Of two questions, one may have been answered.
    Offer(Vec<Statement>),
    Decline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// Plain text that can be sent as it is.
    pub text: String,
    /// The sentences or cells that it was made of.
    pub parts: Vec<String>,
    pub source: Passage,
    /// Whether it is better shown as its source writes it, because that holds code.
    pub is_code: bool,
    /// What its source says beside it for staff. A customer's is empty.
    pub remarks: Vec<String>,
}
