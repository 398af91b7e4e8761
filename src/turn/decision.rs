//! What a turn concluded, and why. Later turns, gaps, statistics and notes read this, and never the reply.

use serde::{Deserialize, Serialize};

use super::reason::Reason;
use crate::passage::{Confidence, Passage};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Decision {
    pub verdict: Verdict,
    pub reason: Reason,
    /// The question as it was understood, which a follow-up would continue.
    pub topic: Option<String>,
    /// The names of the scopes in use.
    pub scope: Vec<String>,
    /// The sign of danger that the message showed.
    pub hazard: Option<String>,
    /// How many times running the user has been failed, by advice that did not help or by none.
    pub failures: u8,
    pub escalation: Option<Escalation>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Verdict {
    /// `text` is plain, and can be sent to a customer as it is.
    Answer { text: String, claims: Vec<Claim> },
    /// Which of these is meant.
    Ask { choices: Vec<String> },
    /// The closest entries. Of two questions, `claims` may answer one.
    Offer { claims: Vec<Claim>, entries: Vec<OfferedEntry> },
    /// `unknown` is a key, model, place or document that the documents do not know.
    Decline { unknown: Option<String> },
    /// The reply is no answer to a question, as small talk or a report is not.
    #[default]
    Other,
}

/// Some text, with what supports it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Claim {
    pub text: String,
    pub support: Support,
    /// The source's sentences or cells that it was made of.
    pub parts: Vec<String>,
    /// What its source says beside it for staff. A customer's is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    Passage(Passage),
    /// The result of the tool with this name.
    Tool(String),
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct OfferedEntry {
    pub title: String,
    pub passage: Passage,
}

/// Why the user is sent to a person.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Escalation {
    Requested,
    Complaint,
    Danger,
    Failures,
}

impl Escalation {
    pub fn label(self) -> String {
        t!(match self {
            Self::Requested => "waiting.requested",
            Self::Complaint => "waiting.complaint",
            Self::Danger => "waiting.danger",
            Self::Failures => "waiting.failures",
        })
    }
}

impl Decision {
    pub fn confidence(&self) -> Option<Confidence> {
        self.reason.confidence()
    }

    pub fn answer(&self) -> Option<&str> {
        match &self.verdict {
            Verdict::Answer { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The scopes or the entries' titles that the user is asked to choose between.
    pub fn choices(&self) -> Vec<String> {
        match &self.verdict {
            Verdict::Ask { choices } => choices.clone(),
            other => other.offered().iter().map(|entry| entry.title.clone()).collect(),
        }
    }

    /// The passages whose contents the user was told.
    pub fn given(&self) -> impl Iterator<Item = &Passage> {
        self.verdict.claims().iter().filter_map(Claim::passage)
    }

    /// The sentences and cells that the user was told.
    pub fn told(&self) -> impl Iterator<Item = &String> {
        self.verdict.claims().iter().flat_map(|claim| &claim.parts)
    }
}

impl Verdict {
    /// An answer that is these claims and no more.
    pub fn answer(claims: Vec<Claim>) -> Self {
        let texts: Vec<&str> = claims.iter().map(|claim| claim.text.as_str()).collect();
        Self::Answer { text: texts.join("\n"), claims }
    }

    pub fn claims(&self) -> &[Claim] {
        match self {
            Self::Answer { claims, .. } | Self::Offer { claims, .. } => claims,
            _ => &[],
        }
    }

    pub fn offered(&self) -> &[OfferedEntry] {
        match self {
            Self::Offer { entries, .. } => entries,
            _ => &[],
        }
    }
}

impl Claim {
    pub fn new(text: String, support: Support) -> Self {
        Self { text, support, parts: Vec::new(), remarks: Vec::new() }
    }

    pub fn passage(&self) -> Option<&Passage> {
        match &self.support {
            Support::Passage(passage) => Some(passage),
            Support::Tool(_) => None,
        }
    }
}
