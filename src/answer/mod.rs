//! From hits to a decision: answer with these words, ask which scope, offer the closest, or decline.
//!
//! It needs no chat model, and both engines go by it.

mod advisor;
mod cells;
mod decision;
mod questions;
mod sentences;
mod statement;
mod words;

pub use advisor::Advisor;
pub use decision::{Advice, Decision, Inquiry, Link, Statement};
pub use words::Words;
