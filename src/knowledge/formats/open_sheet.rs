//! What calamine leaves out of an OpenDocument sheet: what is hidden, merged or a percentage.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;

use super::hidden::{Hidden, attribute, each_element};

/// A row and a column, each from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Layout {
    pub hidden: Hidden,
    /// The first and last corner of each merged range.
    pub merged: Vec<(Position, Position)>,
    /// Rows and columns, in reading order.
    percentages: Vec<(Range<u32>, Range<u32>)>,
}

impl Layout {
    pub fn is_percentage(&self, (row, column): Position) -> bool {
        let passed = self.percentages.partition_point(|(rows, columns)| {
            rows.end <= row || rows.start <= row && columns.end <= column
        });
        (self.percentages.get(passed))
            .is_some_and(|(rows, columns)| rows.contains(&row) && columns.contains(&column))
    }
}

/// By the sheet's name.
pub fn layouts(bytes: &[u8]) -> Result<HashMap<String, Layout>> {
    let mut sheets: Vec<(String, Layout)> = Vec::new();
    let (mut rows, mut columns) = (0..0, 0..0);
    each_element(bytes, "content.xml", |element| {
        let count = |name| attribute(element, name).and_then(|count| count.parse().ok());
        let after =
            |run: &Range<u32>, name| run.end..run.end.saturating_add(count(name).unwrap_or(1));
        let is_hidden = || attribute(element, "table:visibility").is_some_and(|is| is != "visible");
        let counted_from_one = |run: &Range<u32>| run.start.saturating_add(1)..=run.end;
        match (element.name().as_ref(), sheets.last_mut()) {
            ("table:table", _) => {
                (rows, columns) = (0..0, 0..0);
                let name = attribute(element, "table:name").unwrap_or_default();
                sheets.push((name, Layout::default()));
            }
            ("table:table-column", Some((_, layout))) => {
                columns = after(&columns, "table:number-columns-repeated");
                layout.hidden.columns.extend(is_hidden().then(|| counted_from_one(&columns)));
            }
            ("table:table-row", Some((_, layout))) => {
                (rows, columns) = (after(&rows, "table:number-rows-repeated"), 0..0);
                layout.hidden.rows.extend(is_hidden().then(|| counted_from_one(&rows)));
            }
            ("table:table-cell" | "table:covered-table-cell", Some((_, layout))) => {
                columns = after(&columns, "table:number-columns-repeated");
                if attribute(element, "office:value-type").is_some_and(|of| of == "percentage") {
                    layout.percentages.push((rows.clone(), columns.clone()));
                }
                let end =
                    |start: u32, name| start.saturating_add(count(name).unwrap_or(1).max(1) - 1);
                let first = (rows.start, columns.start);
                let last = (
                    end(first.0, "table:number-rows-spanned"),
                    end(first.1, "table:number-columns-spanned"),
                );
                layout.merged.extend((first != last).then_some((first, last)));
            }
            _ => {}
        }
    })?;
    Ok(sheets.into_iter().collect())
}
