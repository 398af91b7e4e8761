//! What an engine proposes to say.

use crate::rank::Ranking;
use crate::turn::{Reason, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub verdict: Verdict,
    pub reason: Reason,
    /// The question in the reading that was chosen.
    pub topic: Option<String>,
}

/// One reading of a question: its ranking, and the built-in engine's draft from that.
#[derive(Clone, Debug)]
pub struct Reading {
    pub ranking: Ranking,
    pub draft: Draft,
}

impl Draft {
    /// For a reply that answers no question from the documents.
    pub fn other(reason: Reason) -> Self {
        Self { verdict: Verdict::Other, reason, topic: None }
    }
}
