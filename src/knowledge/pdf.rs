//! The text layer of a PDF, page by page.

use anyhow::{Context, Result, ensure};
use pdf_oxide::PdfDocument;

use super::document::{Extracted, Places};
use crate::text;

pub fn extract(bytes: &[u8]) -> Result<Extracted> {
    let corrupt = || t!("document.corrupt");
    let pdf = PdfDocument::from_bytes(bytes.to_vec()).with_context(corrupt)?;
    ensure!(!pdf.is_encrypted() || pdf.is_authenticated(), t!("document.encrypted"));
    let page_count = pdf.page_count().with_context(corrupt)?;
    let pages: Vec<Option<String>> =
        (0..page_count).map(|page| pdf.extract_text(page).ok()).collect();
    ensure!(pages.iter().any(Option::is_some), corrupt());
    assemble(&pages)
}

/// Joins the pages into one text, so that an entry that runs over a page break stays whole.
fn assemble(pages: &[Option<String>]) -> Result<Extracted> {
    let mut lines: Vec<String> = Vec::new();
    let mut page_starts = Vec::new();
    for page in pages {
        page_starts.push(lines.len());
        let page = text::repair_radicals(&text::unix_newlines(page.as_deref().unwrap_or_default()));
        lines.extend(page.trim().lines().map(|line| line.trim().to_owned()));
    }
    let text = lines.join("\n");

    // A scan has no text, or only a stamp or page number on each page.
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    ensure!(letters >= 2 * pages.len(), t!("document.scanned"));
    let unreadable = text.matches(char::REPLACEMENT_CHARACTER).count();
    ensure!(unreadable < letters, t!("document.garbled"));
    // A cover or a blank page has no text either, but many such pages are scans.
    let blank_pages = pages.iter().flatten().filter(|page| page.trim().is_empty()).count();
    let scanned_pages = if blank_pages > 2.max(pages.len() / 5) { blank_pages } else { 0 };
    let broken_pages = scanned_pages + pages.iter().filter(|page| page.is_none()).count();
    let warning = (unreadable > 0 || broken_pages > 0)
        .then(|| t!("document.partly_read", characters = unreadable, pages = broken_pages));
    Ok(Extracted { text, places: Places::Pages(page_starts), rows: Vec::new(), warning })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assembled(pages: &[&str]) -> Result<Extracted> {
        assemble(&pages.iter().map(|page| Some((*page).to_owned())).collect::<Vec<_>>())
    }

    #[test]
    fn lines_know_their_page_even_after_an_empty_one() {
        let document = assembled(&["第一页\n还是第一页", "", "第三⻚"]).unwrap();
        assert_eq!(document.text, "第一页\n还是第一页\n第三页");
        assert_eq!([0, 1, 2].map(|line| document.places.of(line).1), [Some(1), Some(1), Some(3)]);
    }

    #[test]
    fn missing_and_unreadable_text_is_named() {
        assert_eq!(assembled(&["1", "2"]).unwrap_err().to_string(), t!("document.scanned"));
        let garbled = format!("正文{}", "\u{fffd}".repeat(9));
        assert_eq!(assembled(&[&garbled]).unwrap_err().to_string(), t!("document.garbled"));
        let warning = assembled(&["\u{fffd}\u{fffd}\n正文可以读出"]).unwrap().warning;
        assert_eq!(warning, Some(t!("document.partly_read", characters = 2, pages = 0)));
        let mostly_scanned = assembled(&["只有这一页带着文字层", "", "", ""]).unwrap().warning;
        assert_eq!(mostly_scanned, Some(t!("document.partly_read", characters = 0, pages = 3)));
    }
}
