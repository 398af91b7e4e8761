//! Mends the library's tables, which may be lists, and may have a row for each wrapped line.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;
use unpdf::Page;

use crate::knowledge::grid::{Row, Spanning, Table};
use crate::passage::Place;
use crate::text;

/// Without ruled lines, anything that lines up is taken for a table.
pub fn is_real(table: &unpdf::Table, page: &Page) -> bool {
    let texts = |row: &unpdf::TableRow| {
        row.cells.iter().map(|cell| cell.plain_text().trim().to_owned()).collect::<Vec<_>>()
    };
    let Some(header) = table.rows.first().map(texts) else { return false };
    let is_name = |cell: &String| {
        cell.contains(char::is_alphabetic)
            && text::char_count(cell) <= 30
            && !cell.contains(['。', '，', '：'])
    };
    let is_item = |row: &unpdf::TableRow| {
        texts(row).first().is_some_and(|cell| regex!(r"^([0-9]+ ?\.|•)$").is_match(cell))
    };
    let has_names = header.iter().skip(1).all(is_name)
        && header.iter().filter(|cell| is_name(cell)).count() > 1;
    !table.rows.iter().any(is_item) && (page.ruled_tables > 0 || table.rows.len() > 1 && has_names)
}

pub fn read(found: &unpdf::Table, place: Place, clean: &dyn Fn(&str) -> String) -> Result<Table> {
    let spanning = |cell: &unpdf::TableCell| Spanning {
        text: clean(&cell.plain_text()),
        rows: cell.rowspan.into(),
        columns: cell.colspan.into(),
    };
    let table = Table::from_spans(
        found.rows.iter().map(|row| (place, row.cells.iter().map(spanning).collect())).collect(),
    )?;
    let widths: Vec<Option<usize>> =
        (0..table.width()).map(|column| wrapping_width(&table, column)).collect();
    let mut rows: Vec<Row> = Vec::new();
    let mut line_above: Option<Row> = None;
    for mut row in table.rows {
        let is_wrapped = rows.len() > 1
            && line_above.as_ref().is_some_and(|above| continues(above, &row, &widths));
        line_above = Some(row.clone());
        let Some(above) = rows.last_mut() else {
            rows.push(row);
            continue;
        };
        for (upper, lower) in above.cells.iter_mut().zip(&mut row.cells) {
            if lower.joins_above {
                lower.text.clone_from(&upper.text);
            } else if is_wrapped && !lower.text.is_empty() {
                upper.text = format!("{} {}", upper.text, lower.text);
            }
        }
        rows.extend((!is_wrapped).then_some(row));
    }
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
        cell.text = text::close_gaps(&cell.text).replace(" • ", "\n• ");
    }
    Ok(Table { rows, ..Table::default() })
}

/// The usual length of a line in the column's cells that do wrap, going by gaps inside Chinese.
fn wrapping_width(table: &Table, column: usize) -> Option<usize> {
    let mut widths = Vec::new();
    for cell in table.rows.iter().map(|row| row.text(column)) {
        let mut start = 0;
        for gap in regex!(r"\p{Han} \p{Han}").find_iter(cell) {
            widths.push(cell[start..gap.end()].width().saturating_sub(3));
            start = gap.start() + gap.as_str().find(' ').unwrap_or(0) + 1;
        }
    }
    widths.sort_unstable();
    widths.get(widths.len() / 3).copied().filter(|width| *width >= 8)
}

/// Whether a row only holds the next lines of the cells above it.
fn continues(above: &Row, row: &Row, widths: &[Option<usize>]) -> bool {
    let own =
        (0..row.cells.len()).filter(|at| !row.cells[*at].joins_above && !row.text(*at).is_empty());
    let own: Vec<usize> = own.collect();
    let is_cut_off = |at: &&usize| {
        let upper = above.text(**at);
        !upper.ends_with(['。', '.'])
            && widths[**at]
                .is_some_and(|width| (width.saturating_sub(3)..=width + 5).contains(&upper.width()))
    };
    let is_fragment = widths[0].is_some()
        && row.text(0).is_empty()
        && !row.cells.first().is_some_and(|cell| cell.joins_above)
        && 2 * own.len() <= widths.len();
    is_fragment || !own.is_empty() && 3 * own.iter().filter(is_cut_off).count() >= 2 * own.len()
}

pub fn cleaned(text: &str) -> String {
    // Word's bullets are in a symbol font's private range, and ligatures are one character.
    let text = text::repair_radicals(text)
        .replace(['\u{f0b7}', '\u{f06c}', '\u{f06e}', '\u{f0a7}', '\u{f0d8}'], "•");
    let ligatures = [("ﬁ", "fi"), ("ﬂ", "fl"), ("ﬀ", "ff"), ("ﬃ", "ffi"), ("ﬄ", "ffl")];
    text::one_line(
        &ligatures.iter().fold(text, |text, (ligature, letters)| text.replace(ligature, letters)),
    )
}
