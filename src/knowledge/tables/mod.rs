//! From a table as it is laid out to entries: finding its headers, and reading its rows by role.

mod headers;
mod private;
mod routes;
mod rows;
mod sheet;

pub use headers::Piece;
pub use rows::{Body, entries};
pub use sheet::pieces;

#[cfg(test)]
mod tests;
