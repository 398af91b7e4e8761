//! Interpret: what a message wants, given the decisions before it. Only this step reads its cues.

mod choice;
mod classifier;
mod follow_up;
mod hazard;
mod interpretation;
mod questions;
mod router;
mod words;

pub use interpretation::{Act, Inquiry, Interpretation, Message, Proposal, SmallTalk};
pub use router::Router;
