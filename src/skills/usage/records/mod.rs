//! Usage records from a CSV, TSV or Excel file, in either form, as entries by user and month.

mod cell;
mod days;
mod file;
mod packed;
mod store;
mod wide;

pub use file::RecordsFile;
pub use store::{Record, Records, RecordsByMonth};
