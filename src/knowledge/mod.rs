//! From a folder of files to passages: finding the files, reading each format, and splitting.

mod blocks;
mod document;
mod formats;
mod isolate;
mod pdf;
mod rows;
mod scan;
mod split;

use anyhow::{Result, ensure};
pub use document::Chunk;
pub use formats::Format;
pub use isolate::{EXTRACT_COMMAND, serve_extraction};
pub use scan::{FoundFile, Skipped, scan};
pub use split::Sizes;

/// Larger files are refused unread. A 2,000-page illustrated manual fits.
pub const MAX_FILE_MEGABYTES: u64 = 200;

/// The passages of one file, and a warning if part of it could not be read.
pub fn read_chunks(
    format: Format,
    bytes: &[u8],
    sizes: Sizes,
) -> Result<(Vec<Chunk>, Option<String>)> {
    let document =
        if format.is_plain() { format.extract(bytes)? } else { isolate::extract(format, bytes)? };
    let chunks = split::split(&document, sizes);
    ensure!(!chunks.is_empty() || format.is_plain(), t!("document.empty"));
    Ok((chunks, document.warning))
}
