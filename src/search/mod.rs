//! Finding passages: the indexes of one corpus, and the pipeline from a question to ranked hits.

mod analysis;
mod candidate;
mod classify;
mod coverage;
mod embed;
pub mod evaluation;
mod exact;
mod fit;
mod fusion;
mod gather;
mod index;
mod inspect;
mod keyword;
mod lessons;
mod library;
mod pipeline;
mod prepare;
mod priority;
mod query;
mod request;
mod store;
mod sync;
mod synonyms;
mod vector;
mod watch;

pub use candidate::Candidate;
pub use inspect::Surroundings;
pub use library::Library;
pub use request::{Findings, Method, Request};
pub use sync::IfBusy;
pub use watch::Watcher;

#[cfg(test)]
mod tests;
