//! Documents that leave the application: usage reports, hand-off notes and transcripts.
//!
//! Everything here is computed and laid out by code. An engine supplies only a report's advice.

mod audit;
mod consumables;
mod figures;
mod item;
mod layout;
mod notes;
mod records;
mod rules;
mod trend;

pub use audit::unsupported_numbers;
pub use figures::Figures;
pub use layout::{Layout, render};
pub use notes::{handoff, transcript};
pub use records::{Records, RecordsFile};
pub use rules::Rules;

#[cfg(test)]
mod tests;
