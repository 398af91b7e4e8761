//! Which entries are for staff only, and why. Where the evidence is mixed, an entry is for staff.

pub mod blocks;
pub mod chat;
mod marks;
mod paths;
pub mod people;
pub mod prose;
pub mod remarks;
pub mod rows;
mod speakers;
mod words;

pub use paths::{Paths, Placement};
pub use words::Words;

#[cfg(test)]
mod tests;
