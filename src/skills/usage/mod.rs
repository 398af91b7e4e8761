//! Usage records, and the monthly report made from them.
//!
//! Everything is computed and laid out by code. An engine supplies only a report's advice.

mod consumables;
mod figures;
mod gather;
mod item;
mod layout;
mod overview;
mod question;
mod records;
mod reply;
mod report;
mod rules;
mod skill;
mod source;
mod tools;
mod trend;

#[cfg(any(test, fuzzing))]
pub use item::items;
pub use overview::Overview;
pub use skill::Usage;

#[cfg(test)]
mod tests;
