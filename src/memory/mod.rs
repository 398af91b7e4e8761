//! What is remembered about each user, in a SQLite file apart from anything that can be rebuilt.
//!
//! Each turn is committed when it ends, and several copies of the application may share the file.

mod backup;
mod conversations;
mod copies;
mod database;
mod desks;
mod erase;
mod gaps;
mod lessons;
mod loss;
mod migrations;
mod prepared;
mod questions;

pub use conversations::{ConversationId, Listing, Recent, SavedTurn, TurnId};
pub use database::{Memory, Owner};
pub use desks::{Fingerprint, SAMPLED_ENTRIES, StoredDesk};
pub use gaps::{Gap, GapKind};
pub use lessons::{Anchor, Lesson, Target};
pub use prepared::Prepared;
pub use questions::Asked;

#[cfg(test)]
mod tests;
