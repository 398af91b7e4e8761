//! The marks in a table: a notice above or below it, and the cells that keep one row for staff.

use super::words::Words;
use crate::knowledge::columns::header_name;
use crate::knowledge::grid::{Row, Table};
use crate::text;

/// Titles may stand above a header, but not this many rows of them.
const HEADER_ROWS: usize = 5;

/// A notice or a marked title that stands above all of a table's rows, or a notice below them.
pub fn notice_on(table: &Table, words: &Words) -> Option<String> {
    let line = |row: &Row| row.distinct().join(" ");
    let is_notice = |row: &Row| words.notice(&line(row)).is_some();
    let is_outside = |row: &&Row| row.distinct().len() < 2 || is_notice(row);
    let mut above = table.rows.iter().take_while(is_outside);
    let mut below = table.rows.iter().rev().take_while(is_outside);
    let marked = above.find(|row| is_notice(row) || words.marks_heading(&line(row)));
    marked.or_else(|| below.find(|row| is_notice(row))).map(line)
}

/// Sets `mark` on each row that a cell, or a title within the table, keeps for staff.
pub fn mark_rows(table: &mut Table, words: &Words) {
    let width = table.width();
    let named = |list: &text::Phrases| -> Vec<Option<String>> {
        let name_at = |column: usize| {
            let mut top = table
                .rows
                .iter()
                .filter(|row| row.distinct().len() > 1)
                .take(HEADER_ROWS)
                .map(|row| row.text(column));
            top.find(|cell| text::char_count(cell) <= 20 && list.are_in(&header_name(cell)))
                .map(str::to_owned)
        };
        (0..width).map(name_at).collect()
    };
    let [marking, public, internal] =
        [&words.mark_columns, &words.public_flags, &words.internal_flags].map(named);
    let mut title = None;
    for row in &mut table.rows {
        if let [lone] = row.distinct()[..] {
            title = (text::char_count(lone) <= 40 && words.marks_heading(lone))
                .then(|| lone.to_owned());
        }
        let mark_in = |column: usize| {
            let cell = row.text(column);
            let flagged = |name: &Option<String>, list: &text::Phrases| {
                name.as_ref()
                    .filter(|_| list.are_in(&text::fold(cell)) || list.are_in(cell))
                    .map(|name| format!("{name}: {cell}"))
            };
            let is_notice = || cell.contains(char::is_alphabetic) && words.notice(cell).is_some();
            let may_mark = marking[column].is_some() || public[column].is_some();
            flagged(&public[column], &words.no)
                .or_else(|| flagged(&internal[column], &words.yes))
                .or_else(|| {
                    (is_notice() && (may_mark || words.is_warning(cell))).then(|| cell.to_owned())
                })
        };
        row.mark = title.clone().or_else(|| (0..row.cells.len()).find_map(mark_in));
    }
}
