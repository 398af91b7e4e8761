//! Decide and Say: from rankings to a decision, and from a decision to words.
//!
//! `decide.rs` is the one file that says why a turn is `found`.

mod briefing;
mod cells;
mod check;
mod choices;
mod decide;
mod draft;
pub mod evaluation;
mod extract;
mod say;
mod search;
mod section;
mod sentences;
mod thresholds;
mod words;

pub use briefing::briefing;
pub use check::{Checked, Checker, ClaimWords, Failed, Source, Strictness, ToolResult, contradict};
pub use decide::{Decider, Review, conclude};
pub use draft::{Draft, Reading};
pub use say::{escalation_notice, say, small_talk};
pub use search::{Findings, Searcher};
pub use words::Words;
