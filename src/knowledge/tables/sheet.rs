//! Finds the tables on a sheet, one below another or side by side.

use std::ops::Range;

use super::headers::{self, Piece, is_name, names_roles, stands_alone};
use crate::knowledge::columns::Columns;
use crate::knowledge::grid::{Origin, Row, Table};
use crate::settings::ColumnRole as Role;

pub fn pieces(mut table: Table, columns: &Columns) -> Vec<Piece> {
    table.rows.retain(|row| row.filled_count() > 0);
    blank_private_cells(&mut table.rows, columns);
    if table.origin == Origin::Data {
        let is_faq = table.rows.first().is_some_and(|header| names_roles(header, columns));
        let names = |header: &Row| header.cells.iter().map(|cell| cell.text.clone()).collect();
        let piece = is_faq.then(|| Piece::Rows {
            titles: Vec::new(),
            names: names(&table.rows.remove(0)),
            rows: table.rows,
        });
        return Vec::from_iter(piece);
    }
    if table.origin != Origin::Sheet {
        return headers::read(table.rows, table.origin, columns);
    }
    let tables =
        stacked(table.rows, columns).into_iter().flat_map(|rows| side_by_side(rows, columns));
    tables.flat_map(|rows| headers::read(rows, Origin::Sheet, columns)).collect()
}

/// Goes by position alone, so that no wrong guess about a header can let a private cell through.
/// Only the header of another titled table ends a private column.
fn blank_private_cells(rows: &mut [Row], columns: &Columns) {
    let mut private: Vec<usize> = Vec::new();
    let mut since_header = 0;
    // A row that has only lost its private cell is no title.
    let was_alone: Vec<bool> = rows.iter().map(stands_alone).collect();
    for at in 0..rows.len() {
        let (above, [row, below @ ..]) = rows.split_at_mut(at) else { continue };
        let is_apart = above.last().is_none_or(|above| {
            stands_alone(above) || row.place.line != above.place.line.map(|line| line + 1)
        });
        let is_titled = at > 0 && was_alone[at - 1];
        let last_wide = || above.iter().rfind(|above| !stands_alone(above));
        if is_titled
            && !was_alone[at]
            && last_wide().is_some_and(|above| is_new_header(row, above, below.first(), columns))
        {
            private.clear();
        }
        since_header = if is_apart { 0 } else { since_header + 1 };
        let may_be_header =
            since_header < 3 && row.distinct().len() > 1 && row.distinct().into_iter().all(is_name);
        for (column, cell) in row
            .cells
            .iter_mut()
            .enumerate()
            .filter(|(_, cell)| !cell.joins_left || is_name(&cell.text))
        {
            if may_be_header && column > 0 && columns.role_of(&cell.text) == Role::Private {
                private.push(column);
            } else if private.contains(&column) && !cell.joins_left {
                cell.text.clear();
            }
        }
    }
}

/// An empty row alone starts no table: people leave them anywhere.
fn stacked(rows: Vec<Row>, columns: &Columns) -> Vec<Vec<Row>> {
    let mut starts = Vec::new();
    let mut last_wide: Option<usize> = None;
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !stands_alone(row)) {
        let Some(above) = last_wide.replace(at) else { continue };
        let is_apart =
            at > above + 1 || row.place.line != rows[above].place.line.map(|line| line + 1);
        let has_body = || {
            rows[starts.last().copied().unwrap_or(0)..above]
                .iter()
                .any(|row| row.distinct().len() > 1)
        };
        if is_apart && has_body() && is_new_header(row, &rows[above], rows.get(at + 1), columns) {
            // Only the nearest lone cell is its title; the others are notes on the table above.
            starts.push(if at > above + 1 { at - 1 } else { at });
        }
    }
    let mut rest = rows;
    let mut tables: Vec<Vec<Row>> =
        starts.into_iter().rev().map(|start| rest.split_off(start)).collect();
    tables.push(rest);
    tables.reverse();
    tables
}

fn is_new_header(row: &Row, above: &Row, below: Option<&Row>, columns: &Columns) -> bool {
    let Some(below) = below.filter(|_| row.distinct().len() > 1) else { return false };
    let is_figure =
        |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || "¥￥$".contains(c));
    let is_datum = |cell: &str| is_figure(cell) || !is_name(cell);
    let width = |row: &Row| row.cells.iter().rposition(|cell| !cell.text.is_empty());
    let data_count = |other: &Row| {
        (0..other.cells.len())
            .filter(|at| is_datum(other.text(*at)) && !row.text(*at).is_empty())
            .count()
    };
    let is_reshaped = width(row) != width(above) && width(row) == width(below);
    names_roles(row, columns)
        || !row.distinct().into_iter().any(is_datum)
            && (data_count(below) > 0 && (data_count(above) > 0 || is_reshaped)
                || is_reshaped && row.filled_count() > above.filled_count())
}

fn side_by_side(rows: Vec<Row>, columns: &Columns) -> Vec<Vec<Row>> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_used = |column: &usize| {
        rows.iter().any(|row| {
            row.cells.get(*column).is_some_and(|cell| !cell.text.is_empty() && !cell.joins_left)
        })
    };
    let used: Vec<usize> = (0..width).filter(is_used).collect();
    let mut bands: Vec<Range<usize>> =
        used.chunk_by(|a, b| a + 1 == *b).map(|band| band[0]..band[band.len() - 1] + 1).collect();
    let cut = |band: &Range<usize>| -> Vec<Row> {
        let part = |row: &Row| Row {
            place: row.place,
            cells: row.cells.iter().take(band.end).skip(band.start).cloned().collect(),
        };
        rows.iter().map(part).filter(|row| row.filled_count() > 0).collect()
    };
    // An empty column may only be spacing. Two tables each start with a column of their own labels.
    let is_table = |band: &Range<usize>| {
        let mut labels = rows.iter().map(|row| row.text(band.start));
        band.len() > 1 && !labels.any(|label| label.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_one_faq = rows.iter().take(20).any(|row| names_roles(row, columns));
    if is_one_faq
        || !bands.iter().skip(1).all(is_table)
        || bands.first().is_some_and(|band| band.len() < 2)
    {
        bands = used.first().map(|first| *first..width).into_iter().collect();
    }
    bands.iter().map(cut).collect()
}
