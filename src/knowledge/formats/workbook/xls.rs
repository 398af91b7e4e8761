//! XLS. The library reads the cells' values, and `biff.rs` how they look.

use std::io::Cursor;

use anyhow::Result;
use office_oxide::cfb::CfbReader;
use office_oxide::xls::{CellValue, XlsDocument};

use super::biff::{Globals, Layout};
use super::sheet::{Reading, Sheet};
use crate::knowledge::document::UNSEEN;

pub fn read(bytes: &[u8], reading: Reading) -> Result<Vec<Sheet>> {
    let workbook = XlsDocument::from_reader(Cursor::new(bytes))?;
    let mut container = CfbReader::new(Cursor::new(bytes))?;
    let stream = container.open_stream("Workbook").or_else(|_| container.open_stream("Book"))?;
    let globals = Globals::read(&stream);
    let mut sheets = Vec::new();
    for (at, stored) in workbook.sheets.iter().enumerate().filter(|(_, sheet)| !sheet.hidden) {
        let Layout { hidden_rows, hidden_columns, text_boxes, runs } = globals.layout(&stream, at);
        let mut sheet = Sheet::named(&stored.name);
        for (row, (values, styles)) in stored.rows.iter().zip(&stored.xf).enumerate() {
            for (column, (value, style)) in values.iter().zip(styles).enumerate() {
                let (position, look) = ((row as u32, column as u32), globals.look(*style));
                let (shown, day) = match (value, look) {
                    (CellValue::String(text), Some((format, style))) => {
                        let shown = globals.show(text, style, runs.get(&position).copied());
                        (format.text(shown, reading), None)
                    }
                    (_, Some((_, style))) if style.is_struck => continue,
                    (CellValue::Number(number), Some((format, _))) => {
                        format.number(*number, reading)
                    }
                    (CellValue::Error(_), _) => (UNSEEN.to_owned(), None),
                    _ => (stored.display_text(row, column).unwrap_or_default().into_owned(), None),
                };
                sheet.set(position, &shown, day);
            }
        }
        for link in stored.hyperlinks.iter().filter(|_| reading == Reading::Shown) {
            sheet.link((link.row_first.into(), link.col_first.into()), &link.target);
        }
        let corners = stored.merged_cells.iter().map(|&(top, bottom, left, right)| {
            ((top.into(), left.into()), (bottom.into(), right.into()))
        });
        (sheet.merged, sheet.text_boxes) = (corners.collect(), text_boxes);
        (sheet.hidden_rows, sheet.hidden_columns) = (hidden_rows, hidden_columns);
        sheets.push(sheet);
    }
    Ok(sheets)
}
