//! Rows of text from delimited files and workbooks, each with its line number.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::Result;
use calamine::{Data, Reader};

pub const WORKBOOK_EXTENSIONS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// From 1: the line of a text file, or the row of a sheet.
    pub line: u32,
    pub cells: Vec<String>,
}

impl Row {
    pub fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
}

/// The rows that hold anything, split at whichever usual separator the text uses.
pub fn delimited_rows(text: &str) -> impl Iterator<Item = Row> {
    // The separator that cuts the most rows into the same, largest number of cells.
    let regularity = |separator: &u8| {
        let mut rows_by_width: HashMap<usize, usize> = HashMap::new();
        for row in split_rows(text, *separator).take(100) {
            *rows_by_width.entry(row.cells.len()).or_default() += 1;
        }
        let wide = rows_by_width.into_iter().filter(|(width, _)| *width > 1);
        wide.map(|(width, rows)| rows * rows * width).max()
    };
    split_rows(text, b"|;\t,".iter().copied().max_by_key(regularity).unwrap_or(b','))
}

fn split_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Reading valid UTF-8 from memory with flexible widths cannot fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(|record| {
        // A record's position is before any empty lines that lead up to it.
        let line = record.position().map_or(0, |at| {
            let after = text.bytes().skip(at.byte() as usize);
            at.line() as u32 + after.take_while(|byte| *byte == b'\n').count() as u32
        });
        Row { line, cells: record.iter().map(unpadded).collect() }
    });
    rows.filter(|row| row.filled_cells() > 0)
}

/// After `, ` the reader takes a cell's quotes for part of its text.
fn unpadded(cell: &str) -> String {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed).to_owned()
}

pub fn workbook_sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name)?;
        let first_line = range.start().map_or(1, |(row, _)| row + 1);
        let rows = (first_line..).zip(range.rows());
        let rows =
            rows.map(|(line, cells)| Row { line, cells: cells.iter().map(cell_text).collect() });
        sheets.push(Sheet { name, rows: rows.filter(|row| row.filled_cells() > 0).collect() });
    }
    Ok(sheets)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::DateTime(value) if value.is_datetime() => match value.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (_, _, _, hour, minute, ..) if value.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
        other => other.to_string().trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_usual_separator_gives_the_same_rows_and_true_line_numbers() {
        for separator in [",", ";", "\t", ", "] {
            let text = "标题\n\na,b,c\n\n,,\n\"1\",x | y,\"3\"\n4,z | w,6".replace(',', separator);
            let rows: Vec<_> = delimited_rows(&text).map(|r| (r.line, r.cells.join("/"))).collect();
            let expected = [(1, "标题"), (3, "a/b/c"), (6, "1/x | y/3"), (7, "4/z | w/6")];
            assert_eq!(rows, expected.map(|(line, cells)| (line, cells.to_owned())));
        }
    }
}
