//! What is inferred about a folder as a whole: its scopes, its editions and its keys.

mod build;
mod contents;
mod editions;
mod kin;
mod missing;
mod names;
mod outline;
mod reading;
mod scopes;
mod words;

pub use build::{Visitor, build, build_public};
pub use contents::Catalog;
pub use names::ScopeId;
pub use reading::ScopeReading;
pub use words::Words;

#[cfg(test)]
mod tests;
