//! Turns, Markdown and plain text as styled lines of a given width.

mod code;
mod entry;
mod look;
pub mod markdown;
mod table;
mod wrap;

pub use code::preload;
pub use entry::Entry;
pub use look::Look;
pub use wrap::{columns, fit, hang, wrap};
