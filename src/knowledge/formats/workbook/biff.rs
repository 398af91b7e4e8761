//! The records of an XLS file that the library does not report: formats, fonts, text boxes and what is hidden.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::number::NumberFormat;
use super::sheet::Position;
use crate::knowledge::formats::styled::{Script, Style};

// The kinds of record, as [MS-XLS] names them.
const BOF: u16 = 0x809;
const EOF: u16 = 0x0a;
const DATE_1904: u16 = 0x22;
const FONT: u16 = 0x31;
const CONTINUE: u16 = 0x3c;
const OBJ: u16 = 0x5d;
const COL_INFO: u16 = 0x7d;
const BOUND_SHEET: u16 = 0x85;
const FILTER_MODE: u16 = 0x9b;
const AUTO_FILTER: u16 = 0x9e;
const XF: u16 = 0xe0;
const SST: u16 = 0xfc;
const LABEL_SST: u16 = 0xfd;
const TXO: u16 = 0x1b6;
const ROW: u16 = 0x208;
const FORMAT: u16 = 0x41e;
const BIFF_8: u32 = 0x600;
const COMMENT_OBJECT: u32 = 0x19;

/// Where each run of a string starts, in UTF-16 units, and its font.
type Runs = [(usize, u32)];

#[derive(Default)]
pub struct Globals {
    sheet_starts: Vec<usize>,
    fonts: Vec<Style>,
    /// By a cell's XF index. Empty for the formats before Excel 97.
    looks: Vec<(NumberFormat, Style)>,
    /// By the index of a shared string.
    runs: HashMap<u32, Box<Runs>>,
}

#[derive(Default)]
pub struct Layout<'a> {
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    pub text_boxes: Vec<String>,
    pub runs: HashMap<Position, &'a Runs>,
}

impl Globals {
    pub fn read(stream: &[u8]) -> Self {
        let all: Vec<(u16, &[u8])> = records(stream).collect();
        let is_recent = all.first().is_some_and(|(_, body)| word(body, 0) == BIFF_8);
        let (mut globals, mut codes, mut is_from_1904) = (Self::default(), HashMap::new(), false);
        for (at, (kind, body)) in all.iter().copied().enumerate() {
            match kind {
                // Kind 6 is a module of macros, which is no sheet.
                BOUND_SHEET if body.get(5) != Some(&6) => {
                    globals.sheet_starts.push(long(body, 0) as usize)
                }
                _ if !is_recent => {}
                DATE_1904 => is_from_1904 = word(body, 0) == 1,
                FORMAT => _ = codes.insert(word(body, 0), string(body, 4, word(body, 2))),
                FONT => globals.fonts.push(Style {
                    is_struck: word(body, 2) & 8 != 0,
                    script: [Script::Baseline, Script::Raised, Script::Lowered]
                        [word(body, 8).min(2) as usize],
                    font: string(body, 15, word(body, 14) & 0xff),
                }),
                XF => {
                    let (id, font) = (word(body, 2), globals.font(word(body, 0)).cloned());
                    let format =
                        NumberFormat::new(id, codes.get(&id).map(String::as_str), is_from_1904);
                    globals.looks.push((format, font.unwrap_or_default()));
                }
                SST => {
                    let more = all[at + 1..].iter().take_while(|(kind, _)| *kind == CONTINUE);
                    let mut strings = Strings {
                        rest: body.get(8..).unwrap_or_default(),
                        more: more.map(|(_, body)| *body),
                    };
                    let each =
                        (0..long(body, 4)).map_while(|index| Some((index, strings.next_runs()?)));
                    globals.runs = each.filter(|(_, runs)| !runs.is_empty()).collect();
                }
                _ => {}
            }
        }
        globals
    }

    pub fn look(&self, index: u16) -> Option<&(NumberFormat, Style)> {
        self.looks.get(usize::from(index))
    }

    /// No font has the index 4.
    fn font(&self, index: u32) -> Option<&Style> {
        self.fonts.get((index - u32::from(index > 4)) as usize)
    }

    /// `style` is the cell's, which holds up to the first run.
    pub fn show(&self, text: &str, style: &Style, runs: Option<&Runs>) -> String {
        let Some(runs) = runs else { return style.show(text) };
        let units: Vec<u16> = text.encode_utf16().collect();
        let styles = runs.iter().map(|(start, font)| (*start, self.font(*font).unwrap_or(style)));
        let ends = runs.iter().map(|(start, _)| *start).chain([units.len()]);
        let piece = |((start, style), end): ((usize, &Style), usize)| {
            style.show(&String::from_utf16_lossy(units.get(start..end).unwrap_or_default()))
        };
        [(0, style)].into_iter().chain(styles).zip(ends).map(piece).collect()
    }

    pub fn layout(&self, stream: &[u8], sheet: usize) -> Layout<'_> {
        let own = self.sheet_starts.get(sheet).and_then(|start| stream.get(*start..));
        let (mut layout, mut is_filtered, mut is_comment, mut unread) =
            (Layout::default(), false, false, 0);
        for (kind, body) in records(own.unwrap_or_default()) {
            match kind {
                ROW if word(body, 12) & 0x20 != 0 => {
                    layout.hidden_rows.push(word(body, 0)..=word(body, 0))
                }
                COL_INFO if word(body, 8) & 1 != 0 => {
                    layout.hidden_columns.push(word(body, 0)..=word(body, 2))
                }
                FILTER_MODE | AUTO_FILTER => is_filtered = true,
                LABEL_SST => {
                    let runs = self.runs.get(&long(body, 6));
                    layout.runs.extend(runs.map(|runs| ((word(body, 0), word(body, 2)), &**runs)));
                }
                OBJ => is_comment = word(body, 4) == COMMENT_OBJECT,
                TXO if !is_comment => unread = word(body, 10),
                CONTINUE if unread > 0 => {
                    layout.text_boxes.push(string(body, 0, std::mem::take(&mut unread)))
                }
                _ => {}
            }
        }
        layout.hidden_rows.retain(|_| !is_filtered);
        layout
    }
}

/// The table of shared strings, which goes on from one record to the next.
struct Strings<'a, More> {
    rest: &'a [u8],
    more: More,
}

impl<'a, More: Iterator<Item = &'a [u8]>> Strings<'a, More> {
    fn next_runs(&mut self) -> Option<Box<Runs>> {
        let (mut length, flags) = (self.number(2)? as usize, self.number(1)?);
        let run_count = if flags & 8 != 0 { self.number(2)? } else { 0 };
        let phonetic_bytes = if flags & 4 != 0 { self.number(4)? } else { 0 };
        let mut width = 1 + (flags & 1) as usize;
        // Where a record ends inside the characters, the next says again how wide they are.
        while self.rest.len() < length * width {
            length -= self.rest.len() / width;
            self.rest = &[];
            width = 1 + (self.number(1)? & 1) as usize;
        }
        self.rest = &self.rest[length * width..];
        let runs =
            (0..run_count).map(|_| Some((self.number(2)? as usize, self.number(2)?))).collect();
        (0..phonetic_bytes).try_for_each(|_| self.number(1).map(drop))?;
        runs
    }

    fn number(&mut self, byte_count: u32) -> Option<u32> {
        (0..byte_count).try_fold(0, |number, at| {
            while self.rest.is_empty() {
                self.rest = self.more.next()?;
            }
            Some(number | u32::from(*self.rest.split_off_first()?) << (8 * at))
        })
    }
}

/// The kind and body of each record of one part, with those of any chart inside it.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = word(stream, 0) as u16;
        let (body, rest) = stream.get(4..)?.split_at_checked(word(stream, 2) as usize)?;
        stream = rest;
        depth += i32::from(kind == BOF) - i32::from(kind == EOF);
        (depth > 0).then_some((kind, body))
    })
}

/// A byte that says whether the characters are wide, and then so many of them.
fn string(bytes: &[u8], at: usize, length: u32) -> String {
    let Some((flags, rest)) = bytes.get(at..).and_then(<[u8]>::split_first) else {
        return String::new();
    };
    let units = rest.chunks_exact(1 + usize::from(flags & 1)).take(length as usize);
    let units = units.map(|unit| u16::from_le_bytes([unit[0], unit.get(1).copied().unwrap_or(0)]));
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

fn word(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |pair| u16::from_le_bytes(*pair).into())
}

fn long(bytes: &[u8], at: usize) -> u32 {
    word(bytes, at) | word(bytes, at + 2) << 16
}
