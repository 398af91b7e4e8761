//! Rank: a question's candidates in order, each with its signals and a probability of being right.

mod coverage;
mod exact;
mod excerpt;
mod fit;
mod groups;
mod matches;
mod measure;
mod ranker;
mod regression;
mod rows;
mod signals;

pub use matches::{Match, Ranking, Rule};
pub use ranker::Ranker;
