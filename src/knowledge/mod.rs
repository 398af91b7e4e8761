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
pub use formats::{Format, MAX_FILE_MEGABYTES};
pub use isolate::serve_if_child;
pub use scan::{FoundFile, Links, Skipped, has_documents, scan};
pub use split::Sizes;
pub use surroundings::Surroundings;

/// The passages of one file, and a warning if part of it could not be read.
pub fn read_chunks(
    format: Format,
    bytes: &[u8],
    sizes: Sizes,
) -> Result<(Vec<Chunk>, Option<String>)> {
    let document = isolate::extract(format, bytes)?;
    let chunks = split::split(&document, sizes);
    ensure!(!chunks.is_empty() || format.is_plain(), t!("document.empty"));
    Ok((chunks, document.warning))
}
