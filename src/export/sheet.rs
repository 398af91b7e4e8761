//! Tables for a spreadsheet program.

use anyhow::Result;

use crate::text;

/// With the mark that Excel needs to read it as UTF-8, and with no cell that it would calculate.
pub fn csv<Row: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = Row>,
) -> Result<Vec<u8>> {
    let inert = |cell: String| match () {
        _ if cell.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{cell}"),
        // As a number, an id would lose its leading zeros or its last digits.
        _ if regex!("^(0[0-9]+|[0-9]{12,})$").is_match(&cell) => cell + "\t",
        _ => cell,
    };
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        writer
            .write_record(row.into_iter().map(|cell| inert(text::printable(&cell).into_owned())))?;
    }
    Ok(writer.into_inner()?)
}
