//! From a folder of files to passages: finding the files, reading each format, and splitting.

mod blocks;
mod document;
mod formats;
mod isolate;
mod pdf;
mod rows;
mod scan;
mod split;
mod surroundings;
pub mod table;

use anyhow::{Result, ensure};
pub use document::Chunk;
use document::Extracted;
pub use formats::Format;
pub use isolate::serve_if_child;
pub use scan::{FoundFile, Skipped, scan};
pub use split::Sizes;
pub use surroundings::Surroundings;

/// Larger files are refused unread. A 2,000-page illustrated manual fits.
pub const MAX_FILE_MEGABYTES: u64 = 200;

/// The passages of one file, and a warning if part of it could not be read.
pub fn read_chunks(
    format: Format,
    bytes: &[u8],
    sizes: Sizes,
) -> Result<(Vec<Chunk>, Option<String>)> {
    let document = extract(format, bytes)?;
    let chunks = split::split(&document, sizes);
    ensure!(!chunks.is_empty() || format.is_plain(), t!("document.empty"));
    Ok((chunks, document.warning))
}

fn extract(format: Format, bytes: &[u8]) -> Result<Extracted> {
    if format.is_plain() { format.extract(bytes) } else { isolate::extract(format, bytes) }
}
