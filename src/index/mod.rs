//! Find: the indexes of one corpus, the snapshots that they hand out, and a question's candidates.

pub mod analysis;
mod corpus;
mod embed;
mod erase;
mod find;
mod fusion;
mod inspect;
mod keyword;
mod lessons;
mod library;
mod lookup;
mod prepared;
mod priority;
mod published;
mod query;
mod ready;
mod request;
mod section;
mod snapshot;
mod stage;
mod store;
mod sync;
mod synonyms;
mod vector;
mod watch;

pub use corpus::Corpus;
pub use erase::scrub_indexes;
pub use find::{Candidate, Candidates, Selection};
pub use inspect::{InForce, Surroundings};
pub use keyword::{KeywordIndex, Part as IndexedPart};
pub use library::Library;
pub use prepared::{Misfit, WordingFile, tidied};
pub use published::IfBusy;
pub use query::Query;
pub use request::{Method, Request};
pub use snapshot::Snapshot;
pub use store::PassageId;
pub use watch::Watcher;

#[cfg(test)]
mod tests;
