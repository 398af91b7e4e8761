//! Spreadsheets, as their user sees them.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{Data, Reader};
use office_oxide::xls::XlsDocument;
use office_oxide::xlsx::{CellRef, SheetState, XlsxDocument};

use super::hidden::{self, Hidden};
use super::open_sheet::{self, Position};
use super::package;
use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::{self, Cell, Origin, Row, Table};
use crate::passage::Place;
use crate::text;

#[derive(Default)]
struct Sheet {
    name: String,
    cells: BTreeMap<Position, String>,
    /// The first and last corner of each merged range.
    merged: Vec<(Position, Position)>,
    hidden: Hidden,
}

pub fn read(bytes: Vec<u8>) -> Result<Vec<Block>> {
    package::check(&bytes)?;
    let mut blocks = Vec::new();
    let sheets = displayed_sheets(&bytes).with_context(|| t!("document.corrupt"))?.into_iter();
    let tables: Vec<(String, Table)> =
        sheets.map(|sheet| Ok((sheet.name.clone(), sheet.into_table()?))).collect::<Result<_>>()?;
    for (name, table) in tables.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
        let sheet = [Kind::Heading { level: 1, text: name }, Kind::Table(table)];
        blocks.extend(sheet.map(|kind| kind.at(Place::default())));
    }
    Ok(blocks)
}

fn displayed_sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    match () {
        _ if bytes.get(30..38) == Some(b"mimetype") => ods(bytes),
        _ if bytes.starts_with(b"PK") => xlsx(bytes),
        _ => xls(bytes),
    }
}

fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = XlsxDocument::from_reader(Cursor::new(bytes))?;
    workbook.ensure_styles();
    let dates = workbook.date_style_indices();
    let mut sheets = Vec::new();
    for worksheet in workbook.worksheets.iter().filter(|sheet| sheet.state == SheetState::Visible) {
        let mut sheet = Sheet { name: worksheet.name.clone(), ..Sheet::default() };
        for cell in worksheet.rows.iter().flat_map(|row| &row.cells) {
            let mut shown = String::new();
            workbook.write_cell_value_fast(cell, &mut shown, &dates);
            sheet.set((cell.reference.row, cell.reference.col), &shown);
        }
        let corner = |name| CellRef::parse(name).map(|cell| (cell.row, cell.col));
        let ranges = worksheet.merged_cells.iter().filter_map(|range| range.split_once(':'));
        sheet.merged = ranges.filter_map(|(first, last)| corner(first).zip(corner(last))).collect();
        if let Some(listed) =
            workbook.workbook.sheets.iter().find(|listed| listed.name == sheet.name)
        {
            sheet.hidden = hidden::in_xlsx(bytes, &listed.rel_id)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn xls(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let workbook = XlsDocument::from_reader(Cursor::new(bytes))?;
    let hidden = hidden::in_xls(bytes)?.into_iter().chain(std::iter::repeat_with(Hidden::default));
    let sheets = workbook.sheets.iter().zip(hidden).filter(|(sheet, _)| !sheet.hidden).map(
        |(old, hidden)| {
            let mut sheet = Sheet { name: old.name.clone(), hidden, ..Sheet::default() };
            for (row, cells) in old.rows.iter().enumerate() {
                for column in 0..cells.len() {
                    sheet.set(
                        (row as u32, column as u32),
                        &old.display_text(row, column).unwrap_or_default(),
                    );
                }
            }
            let corners = old.merged_cells.iter().map(|&(top, bottom, left, right)| {
                ((top.into(), left.into()), (bottom.into(), right.into()))
            });
            Sheet { merged: corners.collect(), ..sheet }
        },
    );
    Ok(sheets.collect())
}

fn ods(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let (mut workbook, mut layouts) =
        (calamine::Ods::new(Cursor::new(bytes))?, open_sheet::layouts(bytes)?);
    let mut sheets = Vec::new();
    for listed in workbook.sheets_metadata().to_vec() {
        if listed.visible == calamine::SheetVisible::Visible {
            let range = workbook.worksheet_range(&listed.name)?;
            let (top, left) = range.start().unwrap_or_default();
            let layout = layouts.remove(&listed.name).unwrap_or_default();
            let mut sheet = Sheet { name: listed.name, ..Sheet::default() };
            for (row, column, cell) in range.used_cells() {
                let position = (top + row as u32, left + column as u32);
                sheet.set(position, &raw_text(cell, layout.is_percentage(position)));
            }
            sheets.push(Sheet { hidden: layout.hidden, merged: layout.merged, ..sheet });
        }
    }
    Ok(sheets)
}

impl Sheet {
    fn set(&mut self, position: Position, shown: &str) {
        let shown = regex!(r"^(\d{4}-\d\d-\d\d)[T ]00:00:00$").replace(shown.trim(), "$1");
        if !shown.is_empty() {
            self.cells
                .insert(position, text::unix_newlines(&shown.replace("_x000D_", "")).into_owned());
        }
    }

    fn into_table(self) -> Result<Table> {
        let last_row = self.cells.keys().next_back().map_or(0, |(row, _)| *row);
        let last_column = self.cells.keys().map(|(_, column)| *column).max().unwrap_or(0);
        let mut cells: BTreeMap<Position, Cell> = self
            .cells
            .into_iter()
            .map(|(position, text)| (position, Cell { text, ..Cell::default() }))
            .collect();
        let mut written_count = cells.len();
        for (first, last) in self.merged {
            let Some(Cell { text, .. }) = cells.get(&first).cloned() else { continue };
            let (rows, columns) =
                (first.0..=last.0.min(last_row), first.1..=last.1.min(last_column));
            written_count += rows.clone().count() * columns.clone().count();
            grid::check_cell_count(written_count)?;
            for (row, column) in
                rows.flat_map(|row| columns.clone().map(move |column| (row, column)))
            {
                cells.insert(
                    (row, column),
                    Cell {
                        text: text.clone(),
                        joins_left: column > first.1,
                        joins_above: row > first.0,
                    },
                );
            }
        }
        let is_shown =
            |column: &u32| !self.hidden.columns.iter().any(|hidden| hidden.contains(&(column + 1)));
        let shown: Vec<u32> = (0..=last_column).filter(is_shown).collect();
        let (mut rows, mut cell_count): (Vec<Row>, usize) = (Vec::new(), 0);
        for ((row, column), cell) in
            cells.into_iter().filter(|((row, _), _)| !self.hidden.has_row(row + 1))
        {
            let Ok(at) = shown.binary_search(&column) else { continue };
            if rows.last().is_none_or(|last| last.place.line != Some(row + 1)) {
                rows.push(Row::of(Place::line(row + 1), []));
            }
            if let Some(Row { cells, .. }) = rows.last_mut() {
                cell_count += at + 1 - cells.len();
                grid::check_cell_count(cell_count)?;
                cells.resize(at, Cell::default());
                cells.push(cell);
            }
        }
        Ok(Table { rows, origin: Origin::Sheet })
    }
}

/// Each visible sheet with its values as stored, for figures that must not be rounded.
pub fn raw_sheets(bytes: &[u8]) -> Result<Vec<(String, Table)>> {
    package::check(bytes)?;
    let corrupt = || t!("document.corrupt");
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).with_context(corrupt)?;
    let (mut sheets, mut shown) = (Vec::new(), None);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible == calamine::SheetVisible::Visible {
            let range = workbook.worksheet_range(&sheet.name).with_context(corrupt)?;
            let first_line = range.start().map_or(1, |(row, _)| row + 1);
            let first_column = range.start().map_or(0, |(_, column)| column);
            // A percentage is stored as a fraction, and only its format tells.
            let is_fraction =
                |cell: &Data| matches!(cell, Data::Float(value) if value.fract() != 0.0);
            if shown.is_none() && range.used_cells().any(|(.., cell)| is_fraction(cell)) {
                shown = Some(displayed_sheets(bytes).unwrap_or_default());
            }
            let displayed = shown.iter().flatten().find(|other: &&Sheet| other.name == sheet.name);
            let text_at = |position: Position, cell: &Data| {
                let shown = displayed.and_then(|sheet| sheet.cells.get(&position));
                raw_text(cell, shown.is_some_and(|shown| shown.ends_with('%')))
            };
            let rows = (first_line..).zip(range.rows()).map(|(line, cells)| {
                Row::of(
                    Place::line(line),
                    (first_column..)
                        .zip(cells)
                        .map(|(column, cell)| text_at((line - 1, column), cell)),
                )
            });
            let rows = rows.filter(|row| row.filled_count() > 0).collect();
            sheets.push((sheet.name, Table { rows, origin: Origin::Sheet }));
        }
    }
    Ok(sheets)
}

fn raw_text(cell: &Data, is_percentage: bool) -> String {
    match cell {
        Data::Float(value) if is_percentage => format!("{}%", (value * 1e8).round() / 1e6),
        Data::DateTime(value) if value.is_datetime() => match value.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (_, _, _, hour, minute, ..) if value.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
        other => other.to_string().trim().to_owned(),
    }
}
