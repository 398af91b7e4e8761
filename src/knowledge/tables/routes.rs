//! From-and-to tables, which have the same places down the side and across the top.

use std::collections::HashSet;

use crate::knowledge::entry::{Entry, Field, Shape};
use crate::knowledge::grid::Row;
use crate::settings::ColumnRole as Role;
use crate::text;

const MIN_PLACES: usize = 3;
/// Each pair of places is an entry.
const MAX_PLACES: usize = 150;

pub fn is_one(names: &[String], rows: &[Row]) -> bool {
    let across: HashSet<&str> = names.iter().skip(1).map(String::as_str).collect();
    let shared =
        rows.iter().filter(|row| !row.text(0).is_empty() && across.contains(row.text(0))).count();
    let corner = text::fold(names.first().map_or("", String::as_str));
    let says_so = regex!(r"^(出发|起点|始发|from|origin).{0,3} ?[\\/|] ?(到达|终点|目的|to|dest)")
        .is_match(&corner);
    rows.len().max(across.len()) <= MAX_PLACES
        && (says_so || shared >= MIN_PLACES.max(rows.len().saturating_sub(1)))
}

/// An entry for each cell of each row. Where half of the table is blank, a way costs the same both ways.
pub fn split(rows: Vec<Entry>) -> Vec<Entry> {
    let mut ways: Vec<([String; 2], &Entry, &Field)> = Vec::new();
    for row in &rows {
        let Some((from, cells)) = row.fields.split_first() else { continue };
        let filled = cells
            .iter()
            .filter(|cell| cell.name != from.value && cell.value.contains(char::is_alphanumeric));
        ways.extend(filled.map(|cell| ([from.value.clone(), cell.name.clone()], row, cell)));
    }
    let known: HashSet<&[String; 2]> = ways.iter().map(|(ends, ..)| ends).collect();
    let back = |[from, to]: &[String; 2]| [to.clone(), from.clone()];
    let is_half = !known.iter().any(|ends| known.contains(&back(ends)))
        && known.iter().any(|[_, to]| known.iter().any(|[from, _]| from == to));
    let returns =
        ways.iter().filter(|_| is_half).map(|(ends, row, cell)| entry_of(back(ends), row, cell));
    ways.iter().map(|(ends, row, cell)| entry_of(ends.clone(), row, cell)).chain(returns).collect()
}

fn entry_of([from, to]: [String; 2], row: &Entry, cell: &Field) -> Entry {
    let label = if from.contains(text::is_han) {
        format!("{from}到{to}")
    } else {
        format!("{from} to {to}")
    };
    let field = |value: &str, role| Field {
        name: String::new(),
        value: value.to_owned(),
        role,
        attribute: None,
    };
    Entry {
        passage: row.passage.clone(),
        fields: vec![field(&label, Role::Label), field(&cell.value, Role::Value)],
        wordings: vec![label],
        shape: Shape::Row,
        route: Some([from, to]),
        remarks: row.remarks.clone(),
        ground: row.ground.clone(),
        ..Entry::default()
    }
}
