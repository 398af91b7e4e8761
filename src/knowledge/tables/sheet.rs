//! Finds the tables on a sheet, one below another or side by side.

use std::ops::Range;

use super::headers::{self, Piece, is_new_header, names_roles, stands_alone};
use super::private;
use crate::knowledge::columns::Columns;
use crate::knowledge::document::UNSEEN;
use crate::knowledge::grid::{Origin, Row, Table};

pub fn pieces(mut table: Table, columns: &Columns) -> Vec<Piece> {
    table
        .rows
        .retain(|row| row.cells.iter().any(|cell| !cell.text.is_empty() && cell.text != UNSEEN));
    let withheld = private::blank_columns(&mut table.rows, columns);
    withheld.into_iter().map(Piece::Withheld).chain(public_pieces(table, columns)).collect()
}

fn public_pieces(mut table: Table, columns: &Columns) -> Vec<Piece> {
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
            mark: row.mark.clone(),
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
