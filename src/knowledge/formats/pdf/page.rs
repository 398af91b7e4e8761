//! One page as printed lines and tables, in reading order.

use std::collections::BTreeSet;

use anyhow::Result;
use unpdf::parser::backend::{PdfBackend, RawBackend};
use unpdf::parser::{LayoutAnalyzer, TextLine, TextSpan};
use unpdf::{Block, Page};

use super::ruled::{self, Ruled};
use super::rules::{self, Rule};
use super::tables::{self, cleaned};
use crate::knowledge::grid::Table;
use crate::passage::Place;
use crate::text;

/// Text that runs neither across nor up the page, by this sine or more, is a watermark.
const MIN_SLANT: f32 = 0.15;

pub enum Printed {
    Line(Line),
    Table(Table),
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    pub page: u32,
    /// `None` for text that could not be traced back to the page.
    pub shape: Option<Shape>,
    /// Whether it runs to the edge of its column, as a wrapped line does.
    pub is_full: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub is_bold: bool,
}

/// Adds the words of any watermark to `watermarks`, and leaves them out of the page.
pub fn read(
    page: &Page,
    backend: &RawBackend,
    watermarks: &mut BTreeSet<String>,
) -> Result<Vec<Printed>> {
    let (analyzer, place) =
        (LayoutAnalyzer::new(backend), Place { page: Some(page.number), ..Place::default() });
    let mut spans = analyzer.extract_page_spans(page.number).unwrap_or_default();
    let is_slanted = |span: &mut TextSpan| span.direction.iter().all(|part| part.abs() > MIN_SLANT);
    let slanted: BTreeSet<String> =
        spans.extract_if(.., is_slanted).map(|span| cleaned(&span.text)).collect();
    analyzer.filter_spans_for_page(&mut spans, page.number);
    let lines_of = |spans| {
        let lines = analyzer.group_spans_into_lines_pub(spans).into_iter();
        lines.map(|line| measured(&line, page.number)).filter(|line| !line.text.is_empty())
    };

    let mut outside = spans.clone();
    let ruled =
        ruled::take_tables(&rules_on(page, backend).unwrap_or_default(), &mut outside, place);
    let found = page
        .elements
        .iter()
        .filter(|block| matches!(block, Block::Table(table) if tables::is_real(table, page)));
    let mut printed = match found.count() {
        count if ruled.len() >= count.max(1) => interleaved(lines_of(outside), ruled),
        0 if !slanted.is_empty() => lines_of(spans).map(Printed::Line).collect(),
        _ => as_found(page, place, lines_of(spans), &slanted)?,
    };
    watermarks.extend(slanted);
    mark_full_lines(&mut printed);
    Ok(printed)
}

/// `None` for a page that is shown turned, whose text is placed as it is shown.
fn rules_on(page: &Page, backend: &RawBackend) -> Option<Vec<Rule>> {
    let id = *backend.pages().get(&page.number).filter(|_| page.rotation == 0)?;
    Some(rules::rules_in(&backend.decode_content(&backend.page_content(id).ok()?).ok()?))
}

/// Each table stands before the first line that is below its top.
fn interleaved(lines: impl Iterator<Item = Line>, mut tables: Vec<Ruled>) -> Vec<Printed> {
    tables.sort_by(|a, b| b.top.total_cmp(&a.top));
    let (mut printed, mut tables) = (Vec::new(), tables.into_iter().peekable());
    for line in lines {
        while let Some(above) =
            tables.next_if(|own| line.shape.is_some_and(|shape| shape.baseline < own.top))
        {
            printed.push(Printed::Table(above.table));
        }
        printed.push(Printed::Line(line));
    }
    printed.into_iter().chain(tables.map(|own| Printed::Table(own.table))).collect()
}

/// The page as the library laid it out.
fn as_found(
    page: &Page,
    place: Place,
    lines: impl Iterator<Item = Line>,
    watermarks: &BTreeSet<String>,
) -> Result<Vec<Printed>> {
    let mut unused: Vec<(String, Line)> = lines.map(|line| (squeezed(&line.text), line)).collect();
    unused.retain(|(letters, _)| !letters.is_empty());
    let clean = |text: &str| {
        let marks = watermarks.iter().filter(|mark| text::char_count(mark) > 1);
        marks.fold(cleaned(text), |text, mark| text.replace(mark, "")).trim().to_owned()
    };
    let mut printed = Vec::new();
    for block in &page.elements {
        let paragraphs = match block {
            Block::Paragraph(paragraph) => vec![paragraph.plain_text()],
            Block::Table(table) if tables::is_real(table, page) => {
                printed.push(Printed::Table(tables::read(table, place, &clean)?));
                continue;
            }
            Block::Table(table) => {
                let row_text = |row: &unpdf::TableRow| {
                    row.cells.iter().map(|cell| cell.plain_text()).collect::<Vec<_>>().join(" ")
                };
                table.rows.iter().map(row_text).collect()
            }
            _ => continue,
        };
        printed.extend(
            paragraphs
                .iter()
                .flat_map(|text| trace(&clean(text), page.number, &mut unused))
                .map(Printed::Line),
        );
    }
    Ok(printed)
}

fn measured(line: &TextLine, page: u32) -> Line {
    let right = line.spans.iter().map(|span| {
        let estimate = || {
            span.text.chars().map(|c| if c.is_ascii() { 0.5 } else { 1.0 }).sum::<f32>()
                * span.font_size
        };
        span.x + if span.width > 0.0 { span.width } else { estimate() }
    });
    let right = right.fold(line.x, f32::max);
    let shape = Shape {
        left: line.x,
        right,
        baseline: line.y,
        size: line.font_size,
        is_bold: line.is_all_bold(),
    };
    Line { text: cleaned(&line.text()), page, shape: Some(shape), ..Line::default() }
}

/// Without spaces or bullets, which the library rewrites.
fn squeezed(text: &str) -> String {
    text.chars().filter(is_kept).collect()
}

fn is_kept(c: &char) -> bool {
    !c.is_whitespace() && !"•●▪■◆·○◦-*".contains(*c)
}

/// Finds the printed lines that a paragraph was joined from.
fn trace(paragraph: &str, page: u32, unused: &mut Vec<(String, Line)>) -> Vec<Line> {
    let (letters, mut traced_bytes) = (squeezed(paragraph), 0);
    let mut lines = Vec::new();
    // Of lines that start alike, the longest is the one.
    while let Some(at) = (0..unused.len())
        .rev()
        .filter(|at| letters[traced_bytes..].starts_with(&unused[*at].0))
        .max_by_key(|at| unused[*at].0.len())
    {
        let (own, line) = unused.remove(at);
        traced_bytes += own.len();
        lines.push(line);
    }
    let mut kept = paragraph.char_indices().filter(|(_, c)| is_kept(c));
    if let Some((rest, _)) = kept.nth(text::char_count(&letters[..traced_bytes])) {
        let text = if lines.is_empty() { paragraph } else { &paragraph[rest..] };
        lines.push(Line { text: text.to_owned(), page, ..Line::default() });
    }
    lines
}

fn mark_full_lines(printed: &mut [Printed]) {
    let mut lines: Vec<&mut Line> = printed
        .iter_mut()
        .filter_map(|item| if let Printed::Line(line) = item { Some(line) } else { None })
        .collect();
    let shapes: Vec<Shape> = lines.iter().filter_map(|line| line.shape).collect();
    for line in &mut lines {
        let Some(own) = line.shape else { continue };
        let neighbours = shapes.iter().filter(|other| {
            (other.left - own.left).abs() < 4.0 * own.size
                && (other.baseline - own.baseline).abs() < 8.0 * own.size
        });
        let edge = neighbours.map(|other| other.right).fold(own.right, f32::max);
        // Chinese wraps at any character, and English leaves room for a word.
        let slack = if line.text.is_ascii() { 7.0 } else { 3.5 } * own.size;
        line.is_full = edge - own.right < slack && own.right - own.left > 12.0 * own.size;
    }
}
