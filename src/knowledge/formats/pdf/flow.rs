//! Joins printed lines into headings and paragraphs, and tables across pages.

use std::collections::BTreeMap;

use super::page::{Line, Printed};
use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::{Row, Table};
use crate::knowledge::typed;
use crate::passage::Place;
use crate::text;

const MAX_HEADING_CHARS: usize = 80;

pub fn blocks(pages: Vec<Vec<Printed>>) -> Vec<Block> {
    let sizes = heading_sizes(&pages);
    let mut blocks: Vec<Block> = Vec::new();
    let mut above: Option<Line> = None;
    for item in pages.into_iter().flatten() {
        let line = match item {
            Printed::Line(line) => line,
            Printed::Table(table) => {
                let place = table.rows.first().map(|row| row.place).unwrap_or_default();
                match blocks.last_mut().map(|block| &mut block.kind) {
                    // The same columns at the top of the next page. A repeated header is dropped later.
                    Some(Kind::Table(open))
                        if open.width() == table.width()
                            && open.rows.last().is_some_and(|last| last.place != place) =>
                    {
                        continue_table(open, table)
                    }
                    _ => blocks.push(Kind::Table(table).at(place)),
                }
                above = None;
                continue;
            }
        };
        if is_contents_line(&line.text) {
            above = None;
            continue;
        }
        let kind = kind_of(&line, &sizes);
        match (blocks.last_mut().map(|block| &mut block.kind), &kind, &above) {
            (Some(Kind::Paragraph(text)), Kind::Paragraph(_), Some(above))
                if wraps(above, &line) =>
            {
                join(text, &line.text)
            }
            (
                Some(Kind::Heading { level, text }),
                Kind::Heading { level: own, .. },
                Some(above),
            ) if level == own && above.is_full => join(text, &line.text),
            _ => blocks.push(kind.at(Place { page: Some(line.page), ..Place::default() })),
        }
        above = Some(line);
    }
    for block in &mut blocks {
        if let Kind::Paragraph(text) = &mut block.kind {
            *text = text::close_gaps(text);
        }
    }
    blocks
}

/// A first row with no label and few cells is the rest of one that the page break cut.
fn continue_table(open: &mut Table, mut next: Table) {
    let is_header =
        |row: &Row| open.rows.first().is_some_and(|header| header.distinct() == row.distinct());
    let start = next.rows.iter().take_while(|row| is_header(row)).count();
    let is_rest = |row: &Row| row.text(0).is_empty() && 2 * row.filled_count() <= row.cells.len();
    if let Some(last) = open.rows.last_mut().filter(|_| next.rows.get(start).is_some_and(is_rest)) {
        for (cell, rest) in last.cells.iter_mut().zip(next.rows.remove(start).cells) {
            join(&mut cell.text, &rest.text);
        }
    }
    open.rows.extend(next.rows);
}

/// In half points: the sizes that are larger than most of the text, largest first.
fn heading_sizes(pages: &[Vec<Printed>]) -> Vec<i32> {
    let mut char_counts: BTreeMap<i32, usize> = BTreeMap::new();
    for item in pages.iter().flatten() {
        if let Printed::Line(Line { text, shape: Some(shape), .. }) = item {
            *char_counts.entry(half_points(shape.size)).or_default() += text::char_count(text);
        }
    }
    let body = char_counts.iter().max_by_key(|(_, count)| **count).map_or(0, |(size, _)| *size);
    char_counts.into_keys().rev().take_while(|size| *size * 100 >= body * 110).collect()
}

fn half_points(size: f32) -> i32 {
    (size * 2.0).round() as i32
}

fn kind_of(line: &Line, sizes: &[i32]) -> Kind {
    let is_short = text::char_count(&line.text) <= MAX_HEADING_CHARS
        && !line.text.ends_with(['。', '，', ',', '；']);
    let Some(shape) = line.shape.filter(|_| is_short && line.text.contains(char::is_alphabetic))
    else {
        return Kind::Paragraph(line.text.clone());
    };
    match sizes.iter().position(|size| *size == half_points(shape.size)) {
        Some(rank) => Kind::Heading { level: 1 + rank.min(5) as u8, text: line.text.clone() },
        None if shape.is_bold && !line.is_full => Kind::Paragraph(format!("**{}**", line.text)),
        None => Kind::Paragraph(line.text.clone()),
    }
}

fn wraps(above: &Line, line: &Line) -> bool {
    let opens_its_own =
        typed::list_item(&line.text).is_some() || typed::heading(&line.text).is_some();
    let ends_sentence = above.text.ends_with(['。', '！', '？', '：', '.', '!', '?', ':', '*']);
    let is_cut_short = above.text.ends_with(['，', '、', ',', '（'])
        || line.text.starts_with(['，', '。', '、', '）']);
    let is_long = above.is_full || above.shape.is_none() && text::char_count(&above.text) > 20;
    !opens_its_own
        && typed::heading(&above.text).is_none()
        && !ends_sentence
        && (is_cut_short || is_long)
}

/// An address or a command that was wrapped at its own punctuation gets no space.
fn join(text: &mut String, next: &str) {
    let is_inside_word = regex!(r"[\w.:/][-/_]$|://\S*[.=?&]$")
        .is_match(text.rsplit(' ').next().unwrap_or_default());
    let is_spaced = |c: char| c.is_ascii() || c.is_alphabetic() && !text::is_han(c);
    if text.ends_with(is_spaced) && next.starts_with(is_spaced) && !is_inside_word {
        text.push(' ');
    }
    text.push_str(next);
}

/// A line of a table of contents would match every question that its chapter answers.
fn is_contents_line(text: &str) -> bool {
    regex!(r"([.·…] ?){6,}\s*[\w-]{1,6}$").is_match(text)
}
