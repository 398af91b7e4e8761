//! A table as it is laid out, before anything is known about its header.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::passage::Place;

/// With merged cells repeated. A sheet of 100,000 rows by 20 columns fits.
pub const MAX_CELLS: usize = 2_000_000;
const MAX_COLUMNS: usize = 1000;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Table {
    pub rows: Vec<Row>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Origin {
    /// One table, which may have a title row and may lack a header.
    #[default]
    Drawn,
    /// Its format says that the first row is the header.
    Headed,
    /// Headed, and a program's own data unless it holds questions and answers.
    Data,
    /// Any number of tables, with titles and notes between them.
    Sheet,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Row {
    pub place: Place,
    pub cells: Vec<Cell>,
    /// The words by which it is marked as internal.
    #[serde(skip)]
    pub mark: Option<String>,
}

/// A merged cell is repeated in each position that it covers.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Cell {
    pub text: String,
    pub joins_left: bool,
    pub joins_above: bool,
    /// The date behind a cell that shows one, perhaps without its year.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub day: Option<Date>,
}

impl Row {
    pub fn of(place: Place, texts: impl IntoIterator<Item = String>) -> Self {
        Self {
            place,
            cells: texts.into_iter().map(|text| Cell { text, ..Cell::default() }).collect(),
            mark: None,
        }
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The cells that hold anything, a merged one only once.
    pub fn distinct(&self) -> Vec<&str> {
        let own = self.cells.iter().filter(|cell| !cell.joins_left && !cell.text.is_empty());
        own.map(|cell| cell.text.as_str()).collect()
    }

    /// Up to its last cell that holds anything.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn filled_count(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.text.is_empty()).count()
    }
}

/// A cell as HTML gives it: written once, and absent from the other positions that it covers.
pub struct Spanning {
    pub text: String,
    pub rows: usize,
    pub columns: usize,
}

impl Table {
    pub fn from_spans(rows: Vec<(Place, Vec<Spanning>)>) -> Result<Self> {
        let mut table = Self::default();
        // For each column, the cell that reaches down into it and the row that it ends before.
        let mut hanging: BTreeMap<usize, (Cell, usize)> = BTreeMap::new();
        let mut cell_count = 0;
        for (index, (place, written)) in rows.into_iter().enumerate() {
            hanging.retain(|_, (_, end)| *end > index);
            let mut placed: BTreeMap<usize, Cell> =
                hanging.iter().map(|(column, (cell, _))| (*column, cell.clone())).collect();
            let mut column = 0;
            for Spanning { text, rows, columns } in written {
                while placed.contains_key(&column) {
                    column += 1;
                }
                check_width(column + 1)?;
                for offset in 0..columns.max(1).min(MAX_COLUMNS.saturating_sub(column)) {
                    let (text, joins_left) = (text.trim().to_owned(), offset > 0);
                    let cell = Cell { text, joins_left, ..Cell::default() };
                    if rows > 1 {
                        let below = Cell { joins_above: true, ..cell.clone() };
                        hanging.insert(column + offset, (below, index.saturating_add(rows)));
                    }
                    placed.insert(column + offset, cell);
                }
            }
            let width = placed.keys().next_back().map_or(0, |last| last + 1);
            cell_count += width;
            check_cell_count(cell_count)?;
            let cells = (0..width).map(|column| placed.remove(&column).unwrap_or_default());
            table.rows.push(Row { place, cells: cells.collect(), mark: None });
        }
        Ok(table)
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }
}

pub fn check_cell_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_CELLS, t!("document.too_many_cells", limit = MAX_CELLS));
    Ok(())
}

pub fn check_width(column_count: usize) -> Result<()> {
    ensure!(column_count <= MAX_COLUMNS, t!("document.too_wide", limit = MAX_COLUMNS));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_cells_repeat_down_and_across() {
        let cell = |text: &str, rows, columns| Spanning { text: text.into(), rows, columns };
        let rows = [
            vec![cell("a", 2, 1), cell("b", 1, 2)],
            vec![cell("c", 1, 1), cell("d", usize::MAX, 1)],
            vec![cell("e", 0, 0)],
        ];
        let table = Table::from_spans(rows.map(|cells| (Place::default(), cells)).into()).unwrap();
        let texts = table.rows.iter().map(|row| [0, 1, 2].map(|column| row.text(column)).join("|"));
        assert_eq!(texts.collect::<Vec<_>>(), ["a|b|b", "a|c|d", "e||d"]);
    }
}
