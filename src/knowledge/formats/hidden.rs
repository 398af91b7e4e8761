//! The hidden rows and columns of an XLSX sheet, which no library that reads it reports.

use std::collections::HashSet;
use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use anyhow::Result;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Both are counted from 1.
#[derive(Default)]
pub struct Hidden {
    pub rows: HashSet<u32>,
    pub columns: Vec<RangeInclusive<u32>>,
}

/// `relationship` is the id by which the workbook names the sheet's part.
pub fn in_sheet(bytes: &[u8], relationship: &str) -> Result<Hidden> {
    let mut target = None;
    each_element(bytes, "xl/_rels/workbook.xml.rels", |element| {
        if attribute(element, "Id").is_some_and(|id| id == relationship) {
            target = attribute(element, "Target");
        }
    })?;
    let target = target.unwrap_or_default();
    let part = target.strip_prefix('/').map_or(format!("xl/{target}"), str::to_owned);
    let mut hidden = Hidden::default();
    each_element(bytes, &part, |element| {
        let number = |name| attribute(element, name)?.parse().ok();
        let is_hidden =
            || attribute(element, "hidden").is_some_and(|flag| flag == "1" || flag == "true");
        match element.local_name().as_ref() {
            "row" if is_hidden() => hidden.rows.extend(number("r")),
            "col" if is_hidden() => {
                hidden.columns.extend(number("min").zip(number("max")).map(|(min, max)| min..=max))
            }
            _ => {}
        }
    })?;
    Ok(hidden)
}

fn each_element(bytes: &[u8], part: &str, mut visit: impl FnMut(&BytesStart)) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let (mut reader, mut buffer) =
        (Reader::from_reader(BufReader::new(archive.by_name(part)?)), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => visit(&element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}
