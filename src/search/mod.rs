//! Finding passages: the indexes of one corpus, and the pipeline from a question to ranked hits.

mod analysis;
mod candidate;
mod classify;
mod corpus;
mod coverage;
mod embed;
mod erase;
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
mod lookup;
mod pipeline;
mod prepare;
mod priority;
mod query;
mod request;
mod snapshot;
mod stage;
mod store;
mod sync;
mod synonyms;
mod vector;
mod watch;

pub use candidate::Candidate;
pub use corpus::Corpus;
pub use erase::scrub_indexes;
pub use index::IfBusy;
pub use inspect::{InForce, Surroundings};
pub use library::Library;
pub use request::{Findings, Method, Request};
pub use snapshot::Snapshot;
pub use watch::Watcher;

#[cfg(test)]
mod tests;
