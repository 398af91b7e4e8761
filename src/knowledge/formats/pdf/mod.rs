//! The text layer of a PDF.
//!
//! The library finds reading order and unruled tables. Paragraphs and headings are rebuilt here from the
//! printed lines, across the whole document, because it decides those one page at a time.

mod flow;
mod furniture;
mod page;
mod ruled;
mod rules;
mod tables;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use page::Printed;
use unpdf::parser::backend::RawBackend;
use unpdf::{Error, ParseOptions};

use crate::knowledge::document::{Document, Kind};
use crate::passage::Place;

/// `None` for a scan.
pub fn read(bytes: &[u8]) -> Result<Option<Document>> {
    let corrupt = || t!("document.corrupt");
    let options = ParseOptions::new().lenient().sequential().with_resources(false);
    let parsed = match unpdf::parse_bytes_with_options(bytes, options) {
        Err(Error::Encrypted | Error::InvalidPassword) => bail!(t!("document.encrypted")),
        other => other.with_context(corrupt)?,
    };
    ensure!(!parsed.pages.is_empty(), corrupt());
    let backend = RawBackend::load_bytes(bytes).with_context(corrupt)?;
    let mut pages: Vec<Vec<Printed>> = Vec::new();
    let mut watermarks = BTreeSet::new();
    for page in &parsed.pages {
        pages.push(page::read(page, &backend, &mut watermarks)?);
    }
    // A cover has no text either, but many such pages are scans.
    let page_count = parsed.metadata.page_count as usize;
    let blank_count = pages.iter().filter(|page| page.is_empty()).count();
    let scanned_count = if blank_count > 2.max(page_count / 5) { blank_count } else { 0 };
    let margins = furniture::remove(&mut pages);
    let mut blocks = flow::blocks(pages);
    blocks.extend(
        margins
            .into_iter()
            .chain(watermarks)
            .map(|margin| Kind::Margin(margin).at(Place::default())),
    );
    let text: String = blocks.iter().map(|block| block.kind.plain()).collect();
    let letter_count = text.chars().filter(|c| c.is_alphabetic()).count();
    let unreadable_count = text.matches(char::REPLACEMENT_CHARACTER).count();
    // A scan has no text, or only a stamp or page number on each page.
    if letter_count < 2 * page_count || unreadable_count >= letter_count {
        return Ok(None);
    }
    let lost_count = scanned_count + page_count.saturating_sub(parsed.pages.len());
    let warning = (unreadable_count > 0 || lost_count > 0)
        .then(|| t!("document.partly_read", characters = unreadable_count, pages = lost_count));
    Ok(Some(Document { blocks, warning, lacks_pages: lost_count > 0 }))
}
