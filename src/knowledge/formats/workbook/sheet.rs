//! One sheet, whichever format it was saved in.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;
use jiff::civil::Date;

use crate::knowledge::document::{Kind, UNSEEN};
use crate::knowledge::grid::{self, Cell, Origin, Row, Table};
use crate::passage::Place;
use crate::text;

/// A row and a column, each from 0.
pub type Position = (u32, u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Shown,
    /// A figure keeps all its digits, and a date is year first.
    Stored,
}

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    cells: BTreeMap<Position, Cell>,
    /// The first and last corner of each merged range.
    pub merged: Vec<(Position, Position)>,
    /// In order. A row that a filter has put out of sight is not hidden.
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    pub text_boxes: Vec<String>,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// `day` is the date behind a cell that shows one.
    pub fn set(&mut self, position: Position, shown: &str, day: Option<Date>) {
        // WPS stores a picture in a cell as this formula.
        let shown = if shown.contains("DISPIMG(") { UNSEEN } else { shown.trim() };
        if !shown.is_empty() {
            let text = text::unix_newlines(&shown.replace("_x000D_", "")).into_owned();
            self.cells.insert(position, Cell { text, day, ..Cell::default() });
        }
    }

    pub fn link(&mut self, position: Position, url: &str) {
        if let Some(cell) = self.cells.get_mut(&position) {
            text::add_link(&mut cell.text, url);
        }
    }

    /// A picture that lies on an empty cell stands in for its text.
    pub fn add_picture(&mut self, position: Position) {
        if !self.cells.contains_key(&position) {
            self.set(position, UNSEEN, None);
        }
    }

    /// Its name as a heading, its cells, and its text boxes. Nothing if it is empty.
    pub fn into_blocks(mut self) -> Result<Vec<Kind>> {
        self.repeat_merged_cells()?;
        let shown: Vec<u32> = (0..self.width())
            .filter(|column| !self.hidden_columns.iter().any(|hidden| hidden.contains(column)))
            .collect();
        let hidden = &self.hidden_rows;
        let is_hidden = |row: &u32| {
            let passed = hidden.partition_point(|run| run.end() < row);
            hidden.get(passed).is_some_and(|run| run.contains(row))
        };
        let cells = self.cells.into_iter().filter(|((row, _), _)| !is_hidden(row));
        let placed = cells.filter_map(|((row, column), cell)| {
            Some((row, shown.binary_search(&column).ok()?, cell))
        });
        let table = table_of(placed, grid::check_cell_count)?;
        let table = (!table.rows.is_empty()).then_some(Kind::Table(table));
        let body: Vec<Kind> =
            table.into_iter().chain(self.text_boxes.into_iter().map(Kind::Paragraph)).collect();
        let heading = (!body.is_empty()).then_some(Kind::Heading { level: 1, text: self.name });
        Ok(heading.into_iter().chain(body).collect())
    }

    /// Every row is as wide as the sheet, and what is hidden still counts.
    pub fn into_stored_table(self) -> Result<(String, Table)> {
        let width = self.width() as usize;
        grid::check_width(width)?;
        let placed =
            self.cells.into_iter().map(|((row, column), cell)| (row, column as usize, cell));
        let mut table = table_of(placed, |_| Ok(()))?;
        table.rows.iter_mut().for_each(|row| row.cells.resize(width, Cell::default()));
        Ok((self.name, table))
    }

    fn width(&self) -> u32 {
        self.cells.keys().map(|(_, column)| column.saturating_add(1)).max().unwrap_or(0)
    }

    fn repeat_merged_cells(&mut self) -> Result<()> {
        let last_row = self.cells.keys().next_back().map_or(0, |(row, _)| *row);
        let (last_column, mut written_count) = (self.width().saturating_sub(1), self.cells.len());
        for (first, last) in &self.merged {
            let Some(own) = self.cells.get(first).cloned() else { continue };
            let (rows, columns) =
                (first.0..=last.0.min(last_row), first.1..=last.1.min(last_column));
            written_count += rows.clone().count() * columns.clone().count();
            grid::check_cell_count(written_count)?;
            for (row, column) in rows.flat_map(|row| columns.clone().map(move |at| (row, at))) {
                let (joins_above, joins_left) = (row > first.0, column > first.1);
                self.cells.insert((row, column), Cell { joins_above, joins_left, ..own.clone() });
            }
        }
        Ok(())
    }
}

/// The cells come in reading order, each after its row and its column.
fn table_of(
    cells: impl Iterator<Item = (u32, usize, Cell)>,
    check_count: impl Fn(usize) -> Result<()>,
) -> Result<Table> {
    let (mut rows, mut cell_count): (Vec<Row>, usize) = (Vec::new(), 0);
    for (row, column, cell) in cells {
        let place = Place::line(row.saturating_add(1));
        if rows.last().is_none_or(|last| last.place != place) {
            rows.push(Row::of(place, []));
        }
        if let Some(Row { cells, .. }) = rows.last_mut() {
            cell_count += column + 1 - cells.len();
            check_count(cell_count)?;
            cells.resize(column, Cell::default());
            cells.push(cell);
        }
    }
    Ok(Table { rows, origin: Origin::Sheet })
}
