//! Tables for a spreadsheet program.

use anyhow::Result;

/// With the mark that Excel needs to read it as UTF-8, and with no cell that it would calculate.
pub fn csv<Row: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = Row>,
) -> Result<Vec<u8>> {
    let inert = |cell: String| {
        if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        writer.write_record(row.into_iter().map(inert))?;
    }
    Ok(writer.into_inner()?)
}
