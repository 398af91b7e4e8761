//! From a folder of files to entries: finding the files, reading each into one model, and splitting.

mod audience;
pub mod catalog;
mod child;
mod columns;
mod converter;
mod document;
mod entry;
mod findings;
mod formats;
mod grid;
mod ground;
mod isolate;
mod questions;
mod reader;
mod scan;
mod split;
mod tables;
pub mod tickets;
mod typed;

pub use columns::Columns;
pub use document::UNSEEN;
pub use entry::{Entry, Field, Part, Shape, without_number};
pub use findings::{Findings as FileFindings, Withheld};
pub use formats::Format;
pub use formats::delimited::rows as delimited_rows;
pub use formats::workbook::stored_tables;
pub use grid::Row;
pub use isolate::serve_if_child;
pub use reader::{Contents, MAX_FILE_MEGABYTES, Reader};
pub use scan::{FoundFile, Links, Skipped, left_out, name_within, scan};
pub use split::only_counts;
