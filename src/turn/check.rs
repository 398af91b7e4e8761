//! What became of a chat model's draft.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Passed,
    Withdrawn {
        claim: String,
        flaw: Flaw,
        /// The bytes of the reply that hold the draft and its mark. Only staff were shown any.
        shown: Range<usize>,
    },
}

/// Why a claim failed.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    NoSource,
    /// A number, time, date, address, link or code that its source does not give.
    Figure,
    /// It says yes where its source says no, or the other way round.
    Reversed,
    /// It says that something was done which no tool did.
    Deed,
    /// It answers for one scope, and the user has named none.
    GuessesScope,
    /// The draft neither answers, refuses nor asks.
    NoAnswer,
    CutOff,
    TooLong,
}

impl Flaw {
    pub fn label(self) -> String {
        t!(match self {
            Self::NoSource => "flaw.no_source",
            Self::Figure => "flaw.figure",
            Self::Reversed => "flaw.reversed",
            Self::Deed => "flaw.deed",
            Self::GuessesScope => "flaw.guesses_scope",
            Self::NoAnswer => "flaw.no_answer",
            Self::CutOff => "flaw.cut_off",
            Self::TooLong => "flaw.too_long",
        })
    }
}
