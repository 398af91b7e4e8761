//! Cuts a document into entries along its own structure.
//!
//! A question with its answer, a list of steps, a code block and a table row each stay whole. Only
//! running text is cut by size, at sentence ends where it can be.

mod alternatives;
mod cut;
mod sections;
mod units;
mod unseen;

pub use alternatives::only_counts;
pub use cut::Sizes;
pub use sections::split;

#[cfg(test)]
pub mod tests;
