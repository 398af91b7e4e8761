//! Tables by their ruled lines, which alone say where a wrapped or merged cell ends.

use std::collections::BTreeMap;

use unpdf::parser::TextSpan;

use super::rules::{Rule, TOLERANCE};
use super::tables::cleaned;
use crate::knowledge::grid::{Cell, Row, Table};
use crate::passage::Place;
use crate::text;

/// With no upright lines, fewer than this may only frame a table whose rows they do not part.
const MIN_ROW_RULES: usize = 4;
/// In ems. A narrower gap is a space between words.
const MIN_GUTTER: f32 = 0.7;
/// Of a table's width. No cell is this wide.
const PROSE_SHARE: f32 = 0.85;

pub struct Ruled {
    pub table: Table,
    /// Its upper edge.
    pub top: f32,
}

/// Takes the text of each table out of `spans`.
pub fn take_tables(rules: &[Rule], spans: &mut Vec<TextSpan>, place: Place) -> Vec<Ruled> {
    let mut tables = Vec::new();
    for frame in frames(rules, spans) {
        let Some(grid) = Grid::of(&frame, spans) else { continue };
        if let Some(table) = grid.fill(spans, place) {
            spans.retain(|span| grid.position_of(span).is_none());
            tables.push(Ruled { table, top: grid.ys[0] });
        }
    }
    tables
}

/// The sets of lines that cross each other, and then the stacks of horizontal ones that end alike.
fn frames(rules: &[Rule], spans: &[TextSpan]) -> Vec<Vec<Rule>> {
    let cross =
        |a: &Rule, b: &Rule| a.is_horizontal != b.is_horizontal && a.covers(b.at) && b.covers(a.at);
    let (crossing, lone): (Vec<_>, Vec<_>) =
        connected(rules.to_vec(), cross).into_iter().partition(|set| set.len() > 1);
    let lone = lone.into_iter().flatten().filter(|rule| rule.is_horizontal).collect();
    let stacks = connected(lone, |a, b| (a.to - b.to).abs() <= 2.0 * TOLERANCE);
    let mut frames = crossing;
    for mut stack in stacks {
        stack.sort_by(|a, b| a.at.total_cmp(&b.at));
        let runs = stack.chunk_by(|lower, upper| !has_prose_between(lower, upper, spans));
        frames.extend(runs.filter(|run| run.len() >= MIN_ROW_RULES).map(<[Rule]>::to_vec));
    }
    frames
}

/// Whether a line of text runs across nearly all the width, with no gutter in it.
fn has_prose_between(lower: &Rule, upper: &Rule, spans: &[TextSpan]) -> bool {
    let mut between: Vec<&TextSpan> =
        spans.iter().filter(|span| (lower.at..upper.at).contains(&span.y)).collect();
    between.sort_by(|a, b| a.y.round().total_cmp(&b.y.round()).then(a.x.total_cmp(&b.x)));
    let mut runs =
        between.chunk_by(|a, b| a.y.round() == b.y.round() && b.x - right_of(a) <= a.font_size);
    let width = lower.to - lower.from.min(upper.from);
    runs.any(|run| right_of(run[run.len() - 1]) - run[0].x > PROSE_SHARE * width)
}

fn connected(mut rest: Vec<Rule>, are_linked: impl Fn(&Rule, &Rule) -> bool) -> Vec<Vec<Rule>> {
    let mut sets = Vec::new();
    while let Some(first) = rest.pop() {
        let (mut set, mut next) = (vec![first], 0);
        while let Some(own) = set.get(next).copied() {
            set.extend(rest.extract_if(.., |other| are_linked(&own, other)));
            next += 1;
        }
        sets.push(set);
    }
    sets
}

struct Grid<'a> {
    rules: &'a [Rule],
    /// The edges of its columns from the left, and of its rows from the top.
    xs: Vec<f32>,
    ys: Vec<f32>,
    has_uprights: bool,
}

impl<'a> Grid<'a> {
    fn of(rules: &'a [Rule], spans: &[TextSpan]) -> Option<Self> {
        let (across, upright): (Vec<&Rule>, Vec<&Rule>) =
            rules.iter().partition(|rule| rule.is_horizontal);
        let left = across.iter().map(|rule| rule.from).reduce(f32::min)?;
        let right = across.iter().map(|rule| rule.to).reduce(f32::max)?;
        // A row that a page break cuts may lack its outer line.
        let ends = upright.iter().flat_map(|rule| [rule.from, rule.to]);
        let ends = [ends.clone().reduce(f32::min), ends.reduce(f32::max)].into_iter().flatten();
        let mut ys = distinct(across.iter().map(|rule| rule.at).chain(ends));
        ys.reverse();
        let xs = distinct(upright.iter().map(|rule| rule.at).chain([left, right]));
        let mut grid = Self { rules, xs, ys, has_uprights: !upright.is_empty() };
        if !grid.has_uprights {
            grid.xs = distinct(grid.gutters(spans).into_iter().chain([left, right]));
        }
        let (column_count, row_count) = (grid.xs.len() - 1, grid.ys.len() - 1);
        (column_count > 1 && row_count > 0 && column_count * row_count > 2).then_some(grid)
    }

    /// The middle of each upright strip that no text below the header touches.
    fn gutters(&self, spans: &[TextSpan]) -> Vec<f32> {
        let mut body: Vec<&TextSpan> = spans
            .iter()
            .filter(|span| self.position_of(span).is_some_and(|(row, _)| row > 0))
            .collect();
        body.sort_by(|a, b| a.x.total_cmp(&b.x));
        let (mut gutters, mut reach) = (Vec::new(), f32::INFINITY);
        for (at, span) in body.into_iter().enumerate() {
            gutters.extend(
                (span.x - reach > MIN_GUTTER * span.font_size).then(|| reach.midpoint(span.x)),
            );
            reach = if at == 0 { right_of(span) } else { reach.max(right_of(span)) };
        }
        gutters
    }

    fn position_of(&self, span: &TextSpan) -> Option<(usize, usize)> {
        let (x, y) = (span.x.midpoint(right_of(span)), span.y + span.font_size / 3.0);
        let row = self.ys.windows(2).position(|edges| (edges[1]..edges[0]).contains(&y))?;
        Some((row, self.xs.windows(2).position(|edges| (edges[0]..edges[1]).contains(&x))?))
    }

    fn is_ruled(&self, is_horizontal: bool, at: f32, along: &[f32]) -> bool {
        self.rules.iter().any(|rule| {
            rule.is_horizontal == is_horizontal
                && (rule.at - at).abs() <= 2.0 * TOLERANCE
                && rule.covers(along[0].midpoint(along[1]))
        })
    }

    /// The first position of the merged cell that covers this one.
    fn origin(&self, (mut row, mut column): (usize, usize)) -> (usize, usize) {
        while column > 0
            && self.has_uprights
            && !self.is_ruled(false, self.xs[column], &self.ys[row..])
        {
            column -= 1;
        }
        while row > 0 && !self.is_ruled(true, self.ys[row], &self.xs[column..]) {
            row -= 1;
        }
        (row, column)
    }

    /// `None` if the text does not keep to the lines, as in a diagram or a ruled list.
    fn fill(&self, spans: &[TextSpan], place: Place) -> Option<Table> {
        let mut held: BTreeMap<(usize, usize), Vec<&TextSpan>> = BTreeMap::new();
        for (span, (row, column)) in
            spans.iter().filter_map(|span| Some((span, self.position_of(span)?)))
        {
            let inside = span.x + span.font_size..right_of(span) - span.font_size;
            if self
                .xs
                .iter()
                .any(|x| inside.contains(x) && self.is_ruled(false, *x, &self.ys[row..]))
            {
                return None;
            }
            held.entry(self.origin((row, column))).or_default().push(span);
        }
        let lines: BTreeMap<_, Vec<String>> =
            held.into_iter().map(|(at, own)| (at, lines_of(own))).collect();
        let (row_count, column_count) = (self.ys.len() - 1, self.xs.len() - 1);
        let in_row = |row| lines.range((row, 0)..(row + 1, 0)).map(|(_, own)| own.len());
        // Lines that part whole groups of rows, or the sections of a page, make no cells.
        let holds_rows = |row| in_row(row).count() > 1 && in_row(row).all(|count| count > 2);
        let wide_count = (0..row_count).filter(|row| in_row(*row).count() > 1).count();
        let is_continued = row_count == 1 && column_count > 2 && !lines.is_empty();
        if !is_continued && 2 * wide_count < row_count
            || !self.has_uprights && (0..row_count).any(holds_rows)
        {
            return None;
        }
        let cell = |row, column| {
            let origin = self.origin((row, column));
            let text = lines.get(&origin).map(|own| unwrapped(own)).unwrap_or_default();
            Cell { text, joins_above: origin.0 < row, joins_left: origin.1 < column, day: None }
        };
        let row = |row| Row {
            place,
            cells: (0..column_count).map(|column| cell(row, column)).collect(),
            mark: None,
        };
        Some(Table { rows: (0..row_count).map(row).collect(), ..Table::default() })
    }
}

fn right_of(span: &TextSpan) -> f32 {
    span.x + span.ink_width.unwrap_or(span.width)
}

fn distinct(places: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut places: Vec<f32> = places.collect();
    places.sort_by(f32::total_cmp);
    places.dedup_by(|later, kept| *later - *kept <= 2.0 * TOLERANCE);
    places
}

fn lines_of(mut spans: Vec<&TextSpan>) -> Vec<String> {
    spans.sort_by(|a, b| b.y.total_cmp(&a.y));
    let lines = spans.chunk_by(|a, b| a.y - b.y < a.font_size.max(b.font_size) / 2.0);
    let text_of = |line: &[&TextSpan]| {
        let spans = line.iter().filter(|span| !span.is_struck).map(|span| (*span).clone());
        cleaned(&unpdf::parser::TextLine::from_spans(spans.collect()).text())
    };
    lines.map(text_of).filter(|line| !line.is_empty()).collect()
}

/// A narrow cell breaks a number, a code or an address anywhere, and that gets no space.
fn unwrapped(lines: &[String]) -> String {
    let is_one_word = lines.iter().all(|line| line.is_ascii() && !line.contains(' '))
        && lines.iter().any(|line| line.contains('@') || line.contains("://"))
        || matches!(lines, [first, last] if last.len() < first.len() && regex!("^[A-Z]*[0-9]+$").is_match(first) && regex!("^[0-9]+$").is_match(last));
    if is_one_word {
        return lines.concat();
    }
    text::close_gaps(&text::unwrapped(&lines.join("\n"))).replace(" • ", "\n• ")
}
