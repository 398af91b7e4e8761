//! Blanks private cells by position alone, so that no wrong guess about a header lets one through.

use super::headers::{is_name, is_new_header, names_roles, stands_alone};
use crate::knowledge::columns::Columns;
use crate::knowledge::formats::delimited::SEPARATORS;
use crate::knowledge::grid::Row;
use crate::settings::ColumnRole as Role;
use crate::text;

/// A header may stand this many rows into a table, under titles and another half of itself.
const HEADER_ROWS: usize = 3;

/// Blanks what stands under a private name, up to another titled table, and returns those names.
pub fn blank_columns(rows: &mut [Row], columns: &Columns) -> Vec<String> {
    let (mut names, mut private): (Vec<String>, Vec<usize>) = Default::default();
    let (mut since_header, mut header_width, mut is_in_faq) = (0, 0, false);
    // A row that has only lost its private cell is no title.
    let was_alone: Vec<bool> = rows.iter().map(stands_alone).collect();
    let follows_gap: Vec<bool> = (0..rows.len())
        .map(|at| at == 0 || rows[at].place.line != rows[at - 1].place.line.map(|line| line + 1))
        .collect();
    for at in 0..rows.len() {
        let (above, [row, below @ ..]) = rows.split_at_mut(at) else { continue };
        if was_alone[at] && is_unsplit_header(row.text(0), below, columns) {
            below.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| cell.text.clear());
            names.push(text::one_line(row.text(0)));
            break;
        }
        let is_titled = at > 0 && was_alone[at - 1] && !was_alone[at];
        let last_wide = || above.iter().rfind(|above| !stands_alone(above));
        // A lone cell may also name a section of the same table.
        let is_reshaped = row.width() != header_width
            && below.first().is_some_and(|next| next.width() == row.width());
        if is_titled
            && (follows_gap[at - 1] || is_reshaped || names_roles(row, columns))
            && last_wide().is_some_and(|above| is_new_header(row, above, below.first(), columns))
        {
            private.clear();
        }
        let is_apart = follows_gap[at] || is_titled;
        since_header = if is_apart { 0 } else { since_header + 1 };
        is_in_faq &= !is_apart;
        // Under an FAQ's header, or one of two columns, a cell that says `保密` is an answer.
        let is_data = is_in_faq
            || !is_apart
                && row.width() == 2
                && above.last().is_some_and(|above| above.distinct().len() == 2);
        let may_be_header = since_header < HEADER_ROWS
            && !is_data
            && row.distinct().len() > 1
            && row.distinct().into_iter().all(is_name);
        is_in_faq |= names_roles(row, columns) && !row.cells.iter().any(|cell| cell.joins_left);
        let (width, mut is_blanked) = (row.width(), false);
        for (column, cell) in row.cells.iter_mut().enumerate() {
            if may_be_header && column > 0 && columns.role_of(&cell.text) == Role::Private {
                private.push(column);
                names.push(text::one_line(&cell.text));
                (header_width, is_blanked) = (width, false);
                continue;
            }
            // A merged cell is private if it starts in a private column.
            is_blanked = if cell.joins_left { is_blanked } else { private.contains(&column) };
            if is_blanked {
                cell.text.clear();
            }
        }
    }
    names
}

/// CSV that was pasted into one column, or split at the wrong separator, has no positions to go by.
/// If it names a private column, all of it is private.
fn is_unsplit_header(lone_cell: &str, below: &[Row], columns: &Columns) -> bool {
    let names_private = |separator: &char| {
        let names: Vec<&str> = lone_cell.split(*separator).collect();
        below.first().is_some_and(|next| next.text(0).contains(*separator))
            && is_name(names[0])
            && names[1..].iter().any(|name| columns.is_private_label(name))
            // Two clauses above a real table are a note.
            && (names.len() > 2 || below.iter().all(stands_alone))
    };
    SEPARATORS.iter().any(names_private)
}
