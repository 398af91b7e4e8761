//! Finding passages: the indexes of one corpus, and the pipeline from a question to ranked hits.

mod analysis;
mod confidence;
pub mod evaluation;
mod fusion;
mod index;
mod inspect;
mod keyword;
mod library;
mod pipeline;
mod prepare;
mod priority;
mod query;
mod store;
mod sync;
mod synonyms;
mod vector;
mod watch;

pub use inspect::Surroundings;
pub use library::Library;
pub use pipeline::{Findings, Method, Request};
pub use sync::IfBusy;
pub use watch::Watcher;

#[cfg(test)]
mod tests;
