//! CSV and its kin.

use anyhow::Result;

use crate::knowledge::grid::{self, Origin, Row, Table};
use crate::passage::Place;
use crate::text;

const SNIFFED_CHARS: usize = 20_000;
pub const SEPARATORS: [char; 4] = [',', '\t', ';', '|'];

pub fn table(text: &str) -> Result<Table> {
    // Counted first, so that a table past the limit is refused before it takes any memory.
    let (mut reader, mut record, mut cell_count) = (reader(text), csv::ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record)? {
        cell_count += record.len();
        grid::check_cell_count(cell_count)?;
    }
    Ok(Table { rows: rows(text).collect(), origin: Origin::Sheet })
}

fn reader(text: &str) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator(text) as u8).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes())
}

/// The rows that hold anything, each with its line.
pub fn rows(text: &str) -> impl Iterator<Item = Row> {
    // Reading valid UTF-8 from memory with flexible widths cannot fail.
    let records = reader(text).into_records().flatten();
    let rows = records.map(|record| {
        // A record's position is before any empty lines that lead up to it.
        let line = record.position().map_or(0, |at| {
            let after = text.as_bytes()[at.byte() as usize..].iter();
            at.line() as u32 + after.take_while(|byte| **byte == b'\n').count() as u32
        });
        Row::of(Place::line(line), record.iter().map(unpadded))
    });
    // Excel's hint about the separator is no row.
    rows.filter(|row| row.filled_count() > 0 && !row.text(0).starts_with("sep="))
}

/// On uneven rows the sniffer may name a separator that the text lacks: one column is always even.
fn separator(text: &str) -> char {
    let start = text::first_chars(text, SNIFFED_CHARS);
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(start.as_bytes());
    let sniffed = sniffed.ok().map(|found| char::from(found.dialect.delimiter));
    let mut likely =
        sniffed.into_iter().filter(|found| SEPARATORS.contains(found)).chain([',', '\t']);
    likely.find(|separator| start.contains(*separator)).unwrap_or(',')
}

/// After `, ` the reader takes a cell's quotes for part of its text. An apostrophe keeps a
/// spreadsheet from reading a cell as a formula, and is no part of it either.
fn unpadded(cell: &str) -> String {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed);
    text.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(text)
        .to_owned()
}
