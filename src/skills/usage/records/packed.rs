//! The packed form: six columns, with several entries in a cell.

use std::collections::btree_map::Entry;

use anyhow::{Result, bail, ensure};

use super::cell::DottedMonths;
use super::store::{Record, Records};
use crate::knowledge::Row;
use crate::skills::usage::item;
use crate::skills::usage::rules::ColumnNames;
use crate::text::month::Month;
use crate::text::{self, locale};
use crate::user::UserId;

/// The position of each column, in the order of [`ColumnNames::in_order`].
pub struct Packed([usize; 6], DottedMonths);

impl Packed {
    /// The header's position, and its columns. One that lacks a single column was meant as this form.
    pub fn find(rows: &[Row], names: &ColumnNames) -> Result<Option<(usize, Self)>> {
        for (at, row) in rows.iter().enumerate() {
            let cells: Vec<String> = row.cells.iter().map(|cell| text::bare(&cell.text)).collect();
            let position = |names: &[String]| {
                names
                    .iter()
                    .find_map(|name| cells.iter().position(|cell| *cell == text::bare(name)))
            };
            let missing: Vec<_> =
                names.in_order().into_iter().filter(|names| position(names).is_none()).collect();
            match missing[..] {
                [] => {
                    let columns = names.in_order().map(|names| position(names).unwrap_or(0));
                    let months = DottedMonths::of(rows.iter().map(|row| row.text(columns[1])));
                    return Ok(Some((at, Self(columns, months))));
                }
                [one] => bail!(no_header(&[one])),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn fits(&self, row: &Row) -> bool {
        self.0.iter().all(|at| *at < row.cells.len())
    }

    pub fn add(&self, row: &Row, records: &mut Records) -> Result<()> {
        let [user, month, cells @ ..] = self.0.map(|at| row.text(at));
        let [features, metrics, consumables, comparison] =
            cells.map(|cell| text::unix_newlines(cell).replace("\\r", "").replace("\\n", "\n"));
        let (user, month): (_, Month) = (UserId::from_cell(user)?, self.1.restore(month)?.parse()?);
        let record = Record {
            features: pieces(&features, &['|', '｜', '\n']),
            metrics: item::items(&metrics).into(),
            consumables: item::items(&consumables).into(),
            comparison: pieces(&comparison, &['\n']),
            last_day: None,
        };
        match records.by_user.entry(user).or_default().entry(month) {
            Entry::Vacant(free) => drop(free.insert((row.place.line.unwrap_or_default(), record))),
            Entry::Occupied(taken) => {
                let (first_line, first) = taken.get();
                ensure!(*first == record, t!("records.conflict", month = month, line = first_line));
            }
        }
        Ok(())
    }
}

/// Each column is given by all its names.
pub fn no_header(missing: &[&[String]]) -> String {
    let columns = missing.iter().map(|names| names[..names.len().min(2)].join("/"));
    t!("records.no_header", columns = locale::list(columns))
}

fn pieces(cell: &str, separators: &[char]) -> Box<[String]> {
    cell.split(separators)
        .map(str::trim)
        .filter(|piece| !piece.is_empty())
        .map(str::to_owned)
        .collect()
}
