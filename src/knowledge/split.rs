//! Cuts a document into passages along its own structure.
//!
//! An entry, a question with its answer, a code block and a table row each stay whole. Only
//! running text is cut by size, at sentence ends where it can be.

use std::ops::Range;

use text_splitter::{ChunkConfig, TextSplitter};

use super::blocks::{self, Block, Kind, Numbering};
use super::document::{Chunk, Extracted};
use super::rows;
use crate::passage::{self, Passage};
use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub passage_chars: usize,
    pub overlap_chars: usize,
}

impl Sizes {
    /// Past this, even something that belongs together is cut: no model would read all of it.
    fn whole_chars(self) -> usize {
        4 * self.passage_chars
    }
}

pub fn split(document: &Extracted, sizes: Sizes) -> Vec<Chunk> {
    let lines: Vec<&str> = document.text.lines().collect();
    let mut splitter =
        Splitter { document, lines: &lines, sizes, headings: Vec::new(), chunks: Vec::new() };
    let mut blocks = blocks::parse(&lines);
    promote_title(&mut blocks, &lines);
    let sections: Vec<&[Block]> = blocks.chunk_by(|_, next| level_of(next).is_none()).collect();
    for (index, section) in sections.iter().enumerate() {
        let next_level = sections.get(index + 1).and_then(|next| level_of(&next[0]));
        splitter.section(section, next_level);
    }
    for row in &document.rows {
        for (_, text) in cut(&row.text, sizes.whole_chars(), sizes.overlap_chars) {
            let passage = Passage {
                line: Some(row.line),
                text,
                headings: row.headings.clone(),
                ..Passage::default()
            };
            splitter.chunks.push(Chunk { passage, lead: row.lead.clone(), stands_alone: true });
        }
    }
    splitter.chunks
}

fn level_of(block: &Block) -> Option<usize> {
    match block.kind {
        Kind::Heading { level, .. } => Some(level),
        _ => None,
    }
}

/// In plain text, a short first line above a list of entries is the title.
fn promote_title(blocks: &mut [Block], lines: &[&str]) {
    if let [first, Block { kind: Kind::Entry { .. }, .. }, ..] = blocks
        && first.kind == Kind::Paragraph
        && first.lines.len() == 1
        && regex!(r"^[^。，：:.,]{1,40}$").is_match(lines[first.lines.start])
    {
        first.kind = Kind::Heading { level: 1, title: lines[first.lines.start].trim().to_owned() };
    }
}

/// Blocks that are kept together.
struct Unit {
    kind: Kind,
    lines: Range<usize>,
}

struct Splitter<'a> {
    document: &'a Extracted,
    lines: &'a [&'a str],
    sizes: Sizes,
    headings: Vec<(usize, String)>,
    chunks: Vec<Chunk>,
}

impl Splitter<'_> {
    /// A heading, unless this is the top of the file, and the blocks up to the next one.
    fn section(&mut self, blocks: &[Block], next_level: Option<usize>) {
        let whole = blocks[0].lines.start..blocks[blocks.len() - 1].lines.end;
        let mut body = blocks;
        if let Kind::Heading { level, title } = &blocks[0].kind {
            self.headings.retain(|(outer, _)| outer < level);
            body = &blocks[1..];
            let introduces_subsections =
                body.is_empty() && next_level.is_some_and(|next| next > *level);
            if !introduces_subsections && self.is_one_passage(*level, title, body, whole.clone()) {
                self.push(
                    whole.start,
                    self.text(whole),
                    Some(title.clone()),
                    blocks::is_question(title),
                );
            } else {
                self.headings.push((*level, title.clone()));
                return self.body(body);
            }
            return self.headings.push((*level, title.clone()));
        }
        self.body(body);
    }

    fn is_one_passage(
        &self,
        level: usize,
        title: &str,
        body: &[Block],
        whole: Range<usize>,
    ) -> bool {
        let holds = |wanted: fn(&Kind) -> bool| body.iter().any(|block| wanted(&block.kind));
        if holds(|kind| matches!(kind, Kind::Table | Kind::Entry { asks: true, .. })) {
            return false;
        }
        if blocks::is_question(title) {
            return self.char_count(whole) <= self.sizes.whole_chars();
        }
        // A short list under a section heading is the steps of one job. Under the document's
        // title, each item is an entry of its own.
        let lists_entries = level == 1 && holds(|kind| matches!(kind, Kind::Entry { .. }));
        body.is_empty() || !lists_entries && self.char_count(whole) <= self.sizes.passage_chars
    }

    fn body(&mut self, blocks: &[Block]) {
        for unit in self.units(blocks) {
            let text = self.text(unit.lines.clone());
            match unit.kind {
                Kind::Table => self.table(unit.lines),
                Kind::Entry { asks, .. } => {
                    let lead = lead_of(&text, asks);
                    self.push_cut(unit.lines.start, &text, self.sizes.whole_chars(), lead, true);
                }
                Kind::Code => {
                    self.push_cut(unit.lines.start, &text, self.sizes.whole_chars(), None, false)
                }
                _ => self.push_cut(unit.lines.start, &text, self.sizes.passage_chars, None, false),
            }
        }
    }

    fn units(&self, blocks: &[Block]) -> Vec<Unit> {
        let mut units: Vec<Unit> = Vec::new();
        // The latest step of a list inside the open unit.
        let mut inner: Option<Numbering> = None;
        for block in blocks {
            let step = match block.kind {
                Kind::Entry { numbering, asks: false } => numbering,
                _ => None,
            };
            match units.last_mut() {
                Some(open) if self.continues(open, block, step, inner) => {
                    inner = step.or(inner);
                    open.lines.end = block.lines.end;
                    if open.kind == Kind::Paragraph && block.kind == Kind::Code {
                        open.kind = Kind::Code;
                    }
                }
                _ => {
                    inner = None;
                    units.push(Unit { kind: block.kind.clone(), lines: block.lines.clone() });
                }
            }
        }
        units
    }

    fn continues(
        &self,
        open: &Unit,
        block: &Block,
        step: Option<Numbering>,
        inner: Option<Numbering>,
    ) -> bool {
        let joined_chars = self.char_count(open.lines.start..block.lines.end);
        let (fits, fits_whole) =
            (joined_chars <= self.sizes.passage_chars, joined_chars <= self.sizes.whole_chars());
        let announces = self.lines[open.lines.end - 1].trim_end().ends_with([':', '：']);
        if let Some(step) = step {
            let next_inner = inner
                .is_some_and(|last| last.style == step.style && last.number + 1 == step.number);
            return match open.kind {
                Kind::Entry { numbering: Some(outer), asks } => {
                    let restarts =
                        step.number == 1 && (asks || announces || outer.style != step.style);
                    fits_whole && (next_inner || restarts)
                }
                Kind::Entry { numbering: None, .. } => fits_whole,
                Kind::Paragraph => fits && (next_inner || announces),
                _ => false,
            };
        }
        match (&open.kind, &block.kind) {
            (Kind::Entry { asks: true, .. }, Kind::Paragraph | Kind::Code) => fits_whole,
            (Kind::Entry { .. }, Kind::Paragraph | Kind::Code) => {
                fits || fits_whole && self.lines[block.lines.start].starts_with([' ', '\t', '-'])
            }
            (Kind::Paragraph, Kind::Code) => {
                fits || announces && open.lines.len() == 1 && fits_whole
            }
            (Kind::Paragraph, Kind::Paragraph) => fits,
            _ => false,
        }
    }

    fn table(&mut self, lines: Range<usize>) {
        let header = blocks::table_cells(self.lines[lines.start]);
        // If a column has no values, its name would be lost, so the header is a passage too.
        let body: Vec<_> =
            lines.clone().skip(2).map(|at| (at, blocks::table_cells(self.lines[at]))).collect();
        let labels = |column: usize| {
            body.iter().any(|(_, cells)| cells.get(column).is_some_and(|c| !c.is_empty()))
        };
        if header.iter().enumerate().any(|(column, name)| !name.is_empty() && !labels(column)) {
            self.push_cut(
                lines.start,
                &rows::with_names(&[], &header),
                self.sizes.whole_chars(),
                None,
                false,
            );
        }
        for (at, cells) in body {
            let lead = rows::question_cell(&header, &cells);
            self.push_cut(
                at,
                &rows::with_names(&header, &cells),
                self.sizes.whole_chars(),
                lead,
                false,
            );
        }
    }

    fn push_cut(
        &mut self,
        first_line: usize,
        text: &str,
        max_chars: usize,
        lead: Option<String>,
        stands_alone: bool,
    ) {
        for (line_offset, piece) in cut(text, max_chars, self.sizes.overlap_chars) {
            self.push(first_line + line_offset, piece, lead.clone(), stands_alone);
        }
    }

    fn push(&mut self, line_index: usize, text: String, lead: Option<String>, stands_alone: bool) {
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let (line, page) = self.document.places.of(line_index);
        let headings = self.headings.iter().map(|(_, title)| title.clone()).collect();
        let passage = Passage { file: String::new(), line, page, text, headings };
        self.chunks.push(Chunk { passage, lead, stands_alone });
    }

    fn text(&self, lines: Range<usize>) -> String {
        self.lines[lines].join("\n").trim().to_owned()
    }

    fn char_count(&self, lines: Range<usize>) -> usize {
        self.lines[lines]
            .iter()
            .map(|line| text::char_count(line) + 1)
            .sum::<usize>()
            .saturating_sub(1)
    }
}

/// An entry's question, or the symptom before the first semicolon of `symptom; check; fix`.
fn lead_of(entry: &str, asks: bool) -> Option<String> {
    let first_line = passage::without_marker(entry.lines().next()?).trim_matches(['*', ' ']);
    if asks {
        return Some(first_line.to_owned());
    }
    let labelled = regex!(r"^[^：:，；]{1,6}[：:]([^；;]{2,60})[；;][^：:，；]{1,6}[：:]")
        .captures(first_line);
    labelled.map(|parts| parts[1].to_owned())
}

/// Pieces of at most `max_chars`, each with the number of lines that come before it.
fn cut(text: &str, max_chars: usize, overlap_chars: usize) -> Vec<(usize, String)> {
    if text::char_count(text) <= max_chars {
        return vec![(0, text.to_owned())];
    }
    // A line break within a sentence is only wrapping, and a poor place to cut. The stand-in has
    // the same byte length, so offsets hold for the original.
    let unwrapped = match text.starts_with("```") {
        true => text.into(),
        false => regex!(r"([^\n。！？；.!?;])\n([^\n])").replace_all(text, "$1 $2"),
    };
    let config = ChunkConfig::new(max_chars)
        .with_overlap(overlap_chars)
        .unwrap_or_else(|_| ChunkConfig::new(max_chars));
    let (mut counted_bytes, mut lines_before) = (0, 0);
    let splitter = TextSplitter::new(config);
    let pieces = splitter.chunk_indices(&unwrapped).map(|(byte_offset, piece)| {
        lines_before += text[counted_bytes..byte_offset].matches('\n').count();
        counted_bytes = byte_offset;
        (lines_before, text[byte_offset..byte_offset + piece.len()].to_owned())
    });
    pieces.collect()
}

#[cfg(test)]
mod tests;
