//! Checks a chat model's reply, claim by claim, against the passages and tool results that it was given.

mod arithmetic;
mod checker;
mod clause;
mod contradiction;
mod figures;
mod polarity;
mod reply;
mod source;
mod wording;
mod words;

pub use checker::{Checked, Checker, Failed, Strictness};
pub use contradiction::contradict;
pub use source::{Source, ToolResult};
pub use words::Words as ClaimWords;

#[cfg(test)]
mod tests;
