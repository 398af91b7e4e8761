//! Decide and Say: from rankings to a decision, and from a decision to words.
//!
//! `decide.rs` is the one file that says why a turn is `found`.

mod cells;
mod decide;
mod draft;
pub mod evaluation;
mod extract;
mod say;
mod search;
mod sentences;
mod thresholds;
mod words;

pub use decide::{Decider, conclude};
pub use draft::{Draft, Reading, ToolResult};
pub use say::{escalation_notice, say, small_talk};
pub use search::{Findings, Searcher};
pub use words::Words;
