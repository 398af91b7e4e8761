//! The hidden rows and columns of a sheet, which no library that reads workbooks reports.

use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use anyhow::Result;
use office_oxide::cfb::CfbReader;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// Both are in order, and counted from 1.
#[derive(Default)]
pub struct Hidden {
    pub rows: Vec<RangeInclusive<u32>>,
    pub columns: Vec<RangeInclusive<u32>>,
}

impl Hidden {
    pub fn has_row(&self, row: u32) -> bool {
        self.rows
            .get(self.rows.partition_point(|run| *run.end() < row))
            .is_some_and(|run| run.contains(&row))
    }
}

/// `relationship` is the id by which the workbook names the sheet's part.
pub fn in_xlsx(bytes: &[u8], relationship: &str) -> Result<Hidden> {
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
            "row" if is_hidden() => hidden.rows.extend(number("r").map(|row| row..=row)),
            "col" if is_hidden() => {
                hidden.columns.extend(number("min").zip(number("max")).map(|(min, max)| min..=max))
            }
            _ => {}
        }
    })?;
    Ok(hidden)
}

/// For each worksheet, in order.
pub fn in_xls(bytes: &[u8]) -> Result<Vec<Hidden>> {
    const SHEET: u16 = 0x85;
    const ROW: u16 = 0x208;
    const COLUMNS: u16 = 0x7d;
    let mut container = CfbReader::new(Cursor::new(bytes))?;
    let stream = container.open_stream("Workbook").or_else(|_| container.open_stream("Book"))?;
    let worksheets =
        records(&stream).filter(|(kind, body)| *kind == SHEET && body.get(5) == Some(&0));
    let hidden_in = |(_, listing): (u16, &[u8])| {
        let start = word(listing, 0) | word(listing, 2) << 16;
        let mut hidden = Hidden::default();
        for (kind, body) in records(stream.get(start as usize..).unwrap_or_default()) {
            match kind {
                ROW if word(body, 12) & 0x20 != 0 => {
                    hidden.rows.push(word(body, 0) + 1..=word(body, 0) + 1)
                }
                COLUMNS if word(body, 8) & 1 != 0 => {
                    hidden.columns.push(word(body, 0) + 1..=word(body, 2) + 1)
                }
                _ => {}
            }
        }
        hidden
    };
    Ok(worksheets.map(hidden_in).collect())
}

/// The kind and body of each BIFF record, up to the one that ends a part.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    const END: u16 = 0x0a;
    std::iter::from_fn(move || {
        let kind = word(stream, 0) as u16;
        let (body, rest) = stream.get(4..)?.split_at_checked(word(stream, 2) as usize)?;
        stream = rest;
        (kind != END).then_some((kind, body))
    })
}

fn word(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |pair| u16::from_le_bytes(*pair).into())
}

pub fn each_element(bytes: &[u8], part: &str, mut visit: impl FnMut(&BytesStart)) -> Result<()> {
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

pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let written = element.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&written).ok()?.into_owned())
}
