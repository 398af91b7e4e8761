//! What is remembered about each user, in a SQLite file apart from anything that can be rebuilt.
//!
//! Each turn is committed when it ends, and several copies of the application may share the file.

mod audits;
mod backup;
mod conversations;
mod copies;
mod corrections;
mod customers;
mod database;
mod desks;
mod drafts;
mod edits;
mod erase;
mod gaps;
mod handoffs;
mod lessons;
mod loss;
mod migrations;
mod prepared;
mod questions;
mod visitors;

pub use audits::PastTurn;
pub use conversations::{ConversationId, Listing, Recent, SavedTurn, TurnId};
pub use customers::Customer;
pub use database::{Memory, Owner};
pub use desks::{Fingerprint, SAMPLED_ENTRIES, StoredDesk};
pub use drafts::Draft;
pub use edits::Edit;
pub use gaps::{Gap, GapKind};
pub use lessons::{Anchor, Lesson, Target};
pub use prepared::Prepared;
pub use questions::Asked;

#[cfg(test)]
mod tests;
