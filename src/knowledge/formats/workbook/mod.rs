//! Spreadsheets. One reader serves documents, which want a cell as it is shown, and records, which
//! want it as it is stored.

mod biff;
mod number;
mod ods;
mod runs;
mod sheet;
mod xls;
mod xlsx;

use anyhow::{Context, Result};
use sheet::{Reading, Sheet};

use super::{delimited, disguised, package};
use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::Table;
use crate::passage::Place;

pub fn read(bytes: &[u8]) -> Result<Vec<Block>> {
    if !disguised::is_office_file(bytes) {
        return as_text(bytes);
    }
    let mut blocks = Vec::new();
    for sheet in visible_sheets(bytes, Reading::Shown)? {
        blocks.extend(sheet.into_blocks()?.into_iter().map(|kind| kind.at(Place::default())));
    }
    Ok(blocks)
}

/// Each visible sheet after its name, with figures that have not been rounded.
pub fn stored_tables(bytes: &[u8]) -> Result<Vec<(String, Table)>> {
    if !disguised::is_office_file(bytes) {
        let tables = as_text(bytes)?.into_iter().filter_map(|block| match block.kind {
            Kind::Table(table) => Some(table),
            _ => None,
        });
        return Ok((1..).zip(tables).map(|(number, table)| (number.to_string(), table)).collect());
    }
    visible_sheets(bytes, Reading::Stored)?.into_iter().map(Sheet::into_stored_table).collect()
}

fn as_text(bytes: &[u8]) -> Result<Vec<Block>> {
    let separated =
        || Ok(vec![Kind::Table(delimited::table(&super::decode(bytes)?)?).at(Place::line(1))]);
    disguised::page(bytes)?.map_or_else(separated, Ok)
}

fn visible_sheets(bytes: &[u8], reading: Reading) -> Result<Vec<Sheet>> {
    package::check(bytes)?;
    let sheets = match () {
        _ if bytes.get(30..38) == Some(b"mimetype") => return ods::read(bytes, reading),
        _ if bytes.starts_with(b"PK") => xlsx::read(bytes, reading),
        _ => xls::read(bytes, reading),
    };
    sheets.with_context(|| t!("document.corrupt"))
}
