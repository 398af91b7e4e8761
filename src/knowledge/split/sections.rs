//! Walks a document's sections, keeping track of the headings above each.

use super::cut::{Sizes, cut};
use super::units::{self, Sort, sort_of};
use super::{alternatives, unseen};
use crate::knowledge::audience::{self, Words};
use crate::knowledge::columns::Columns;
use crate::knowledge::document::{Block, Kind};
use crate::knowledge::entry::{Entry, Shape};
use crate::knowledge::findings::Findings;
use crate::knowledge::grid::Table;
use crate::knowledge::ground::Ground;
use crate::knowledge::tables::{self, Body, Piece};
use crate::knowledge::{questions, typed};
use crate::passage::Passage;
use crate::settings::ColumnRole;
use crate::text;

/// `audience` is `None` for a file that the desk has published whole.
pub fn split(
    mut blocks: Vec<Block>,
    sizes: Sizes,
    columns: &Columns,
    audience: Option<&Words>,
) -> (Vec<Entry>, Findings) {
    let mut margins = Vec::new();
    blocks.retain_mut(|block| match &mut block.kind {
        Kind::Margin(margin) => {
            margins.push(std::mem::take(margin));
            false
        }
        _ => true,
    });
    let mut blocks = typed::recognise(blocks);
    let unseen = unseen::remove(&mut blocks);
    let mut exchanges = Vec::new();
    if let Some(words) = audience {
        exchanges = audience::chat::take_exchanges(&mut blocks, words);
        blocks = audience::blocks::annotate(blocks, &margins, words);
    }
    alternatives::join(&mut blocks, sizes);
    let top_count =
        blocks.iter().filter(|block| level_of(block).is_some_and(|level| level <= 1)).count();
    let mut splitter = Splitter {
        sizes,
        columns,
        audience,
        headings: Vec::new(),
        entries: Vec::new(),
        findings: Findings { unseen, ..Findings::default() },
    };
    let sections: Vec<&[Block]> = blocks.chunk_by(|_, next| level_of(next).is_none()).collect();
    for (index, section) in sections.iter().enumerate() {
        let is_title =
            level_of(&section[0]).is_some_and(|level| level == 0 || level == 1 && top_count == 1);
        splitter.section(
            section,
            is_title,
            sections.get(index + 1).and_then(|next| level_of(&next[0])),
        );
    }
    let Splitter { mut entries, findings, .. } = splitter;
    let remarks: Vec<Entry> =
        entries.iter().filter(|entry| !entry.remarks.is_empty()).map(Entry::of_remarks).collect();
    entries.extend(remarks.into_iter().chain(exchanges));
    audience.inspect(|words| audience::prose::restrict(&mut entries, words));
    (entries, findings)
}

fn level_of(block: &Block) -> Option<u8> {
    if let Kind::Heading { level, .. } = block.kind { Some(level) } else { None }
}

struct Splitter<'a> {
    sizes: Sizes,
    columns: &'a Columns,
    audience: Option<&'a Words>,
    headings: Vec<(u8, String)>,
    entries: Vec<Entry>,
    findings: Findings,
}

impl Splitter<'_> {
    /// A heading, unless this is the top of the file, and the blocks up to the next one.
    fn section(&mut self, blocks: &[Block], is_title: bool, next_level: Option<u8>) {
        let Kind::Heading { level, text: title } = &blocks[0].kind else {
            return self.body(blocks);
        };
        self.headings.retain(|(outer, _)| outer < level);
        let body = &blocks[1..];
        let introduces_subsections =
            body.is_empty() && next_level.is_some_and(|next| next > *level);
        let is_one = !introduces_subsections
            && (body.is_empty() || self.is_one_passage(blocks, title, is_title));
        if is_one {
            let shape =
                if typed::asks(title) && !body.is_empty() { Shape::Question } else { Shape::Prose };
            self.push(blocks, self.sizes.whole_chars(), Some(title.clone()), shape);
        }
        self.headings.push((*level, title.clone()));
        if !is_one {
            self.push_remarks(&blocks[0]);
            self.body(body);
        }
    }

    fn is_one_passage(&self, section: &[Block], title: &str, is_title: bool) -> bool {
        let body = &section[1..];
        let holds = |wanted: fn(Sort) -> bool| body.iter().any(|block| wanted(sort_of(block)));
        if holds(|sort| matches!(sort, Sort::Table | Sort::Entry { asks: true, .. })) {
            return false;
        }
        if typed::asks(title) {
            return units::char_count(section) <= self.sizes.whole_chars();
        }
        // A list under a section's heading is the steps of one job. Under the document's title,
        // each item is an entry of its own, and so is an article of a regulation anywhere.
        if holds(|sort| matches!(sort, Sort::Entry { numbering: None, .. }))
            || is_title && holds(|sort| matches!(sort, Sort::Entry { .. }))
        {
            return false;
        }
        units::char_count(section) <= self.sizes.passage_chars || units::are_steps(body, self.sizes)
    }

    fn body(&mut self, blocks: &[Block]) {
        let (passage_chars, whole_chars) = (self.sizes.passage_chars, self.sizes.whole_chars());
        let mut caption: Option<String> = None;
        let mut units = units::units(blocks, self.sizes).into_iter().peekable();
        while let Some(unit) = units.next() {
            let is_caption = matches!(unit.blocks, [only] if caption_in(only) == Some(only.kind.plain()))
                && units.peek().is_some_and(|next| next.sort == Sort::Table);
            match (unit.sort, &unit.blocks[0].kind) {
                _ if is_caption => self.push_remarks(&unit.blocks[0]),
                (_, Kind::Table(table)) => {
                    let first = self.entries.len();
                    let by_caption = self
                        .audience
                        .zip(caption.as_ref())
                        .filter(|(words, caption)| words.marks_heading(caption));
                    let mark = unit.blocks[0]
                        .mark
                        .clone()
                        .or(by_caption.map(|(_, caption)| caption.clone()));
                    self.table(table.clone(), caption.take());
                    for (entry, mark) in self.entries[first..].iter_mut().zip(mark.iter().cycle()) {
                        entry.restrict(Ground::Marked(mark.clone()));
                    }
                    self.push_remarks(&unit.blocks[0]);
                }
                (Sort::Entry { asks, .. }, Kind::Item { text, .. } | Kind::Paragraph(text)) => {
                    let is_answered = asks && (unit.blocks.len() > 1 || text.contains('\n'));
                    let is_among_answered =
                        self.entries.last().is_some_and(|last| last.shape == Shape::Question);
                    let is_open = asks
                        && !is_answered
                        && (is_among_answered || questions::question_label().is_match(text));
                    self.findings.unanswered.extend(lead_of(text, asks).filter(|_| is_open));
                    let shape = if is_answered || is_open { Shape::Question } else { Shape::Item };
                    self.push(unit.blocks, whole_chars, lead_of(text, asks), shape);
                }
                (Sort::Prose, _) => self.push(unit.blocks, passage_chars, None, Shape::Prose),
                _ => self.push(unit.blocks, whole_chars, None, Shape::Prose),
            }
            caption = unit.blocks.last().and_then(caption_in);
        }
    }

    fn table(&mut self, mut table: Table, caption: Option<String>) {
        self.audience.inspect(|words| audience::rows::mark_rows(&mut table, words));
        let mut pieces = tables::pieces(table, self.columns);
        // Only rows take the caption as a heading, and it must not be lost.
        if let Some(caption) = &caption
            && !pieces.iter().any(|piece| matches!(piece, Piece::Rows { .. }))
            && let Some(Piece::Note(_, first, _)) =
                pieces.iter_mut().find(|piece| matches!(piece, Piece::Note(..)))
        {
            *first = format!("{caption}\n{first}");
        }
        for piece in pieces {
            match piece {
                Piece::Withheld(name) => {
                    _ = self.findings.roles.insert((name, ColumnRole::Private))
                }
                Piece::Note(place, text, mark) => {
                    let mut note = vec![Block { mark, ..Kind::Paragraph(text).at(place) }];
                    if let Some(words) = self.audience {
                        note = audience::blocks::separate_remarks(note, words);
                    }
                    self.push(&note, self.sizes.passage_chars, None, Shape::Prose);
                }
                Piece::Rows { titles, names, rows } => {
                    let headings: Vec<String> =
                        self.heading_texts().chain(caption.clone()).chain(titles).collect();
                    let body = Body { names, rows, headings: &headings };
                    self.entries.extend(tables::entries(
                        body,
                        self.columns,
                        self.audience,
                        &mut self.findings,
                    ));
                }
            }
        }
    }

    /// For a block that becomes no entry itself.
    fn push_remarks(&mut self, block: &Block) {
        if !block.remarks.is_empty() {
            let passage = Passage {
                place: block.place,
                headings: self.heading_texts().collect(),
                ..Passage::default()
            };
            self.entries.push(
                Entry { passage, remarks: block.remarks.clone(), ..Entry::default() }.of_remarks(),
            );
        }
    }

    fn push(&mut self, blocks: &[Block], max_chars: usize, lead: Option<String>, shape: Shape) {
        let whole = units::markdown(blocks);
        let is_cut = whole.chars().nth(max_chars).is_some();
        let ranges = if is_cut {
            cut(&whole, max_chars, self.sizes.overlap_chars)
        } else {
            Vec::from([0..whole.len(); 1])
        };
        let mark = blocks.iter().find_map(|block| block.mark.clone());
        let mut remarks: Vec<String> =
            blocks.iter().flat_map(|block| block.remarks.clone()).collect();
        let (mut place, mut counted_bytes) = (blocks[0].place, 0);
        for range in ranges {
            place =
                place.lines_down(whole[counted_bytes..range.start].matches('\n').count() as u32);
            counted_bytes = range.start;
            let text = whole[range].trim().to_owned();
            if text.contains(char::is_alphanumeric) {
                let passage = Passage {
                    place,
                    text,
                    headings: self.heading_texts().collect(),
                    ..Passage::default()
                };
                // Only the first piece holds the question that the shape promises.
                let shape = if counted_bytes > 0 && shape == Shape::Question {
                    Shape::Prose
                } else {
                    shape
                };
                let (wordings, remarks) =
                    (Vec::from_iter(lead.clone()), std::mem::take(&mut remarks));
                let mut entry = Entry { passage, wordings, shape, remarks, ..Entry::default() };
                mark.iter().for_each(|mark| entry.restrict(Ground::Marked(mark.clone())));
                self.entries.push(with_only_answer(entry));
            }
        }
    }

    fn heading_texts(&self) -> impl Iterator<Item = String> {
        self.headings.iter().map(|(_, title)| title.clone())
    }
}

/// A numbered caption, or any short line that is no sentence.
fn caption_in(block: &Block) -> Option<String> {
    let Kind::Paragraph(text) = &block.kind else { return None };
    let line = text.lines().next_back()?.trim_matches(['*', ':', '：']);
    (text::char_count(line) <= 40
        && !line.ends_with(['。', '.', '！', '!'])
        && !line.contains("://"))
    .then(|| line.to_owned())
}

/// An entry's question, its first line in bold, or the symptom in `symptom: …; fix: …`.
fn lead_of(entry: &str, asks: bool) -> Option<String> {
    let first_line = entry.lines().next()?;
    if asks || regex!(r"^\*\*[^*]+\*\*$").is_match(first_line) {
        let unlabelled = questions::question_label().replace(first_line, "");
        return Some(unlabelled.trim_matches(['*', ' ']).to_owned());
    }
    if let Some(name) = units::name_before_dash(first_line) {
        return Some(name.to_owned());
    }
    let labelled = regex!(r"^[^：:，；]{1,6}[：:]([^；;]{2,60})[；;][^：:，；]{1,6}[：:]")
        .captures(first_line);
    labelled.map(|parts| parts[1].to_owned())
}

/// A heading or question whose whole answer is a remark is for staff, with that answer.
fn with_only_answer(mut entry: Entry) -> Entry {
    let is_only_lead = entry.lead().is_some() && !entry.passage.text.contains('\n');
    if !entry.remarks.is_empty() && (is_only_lead || entry.parts().is_empty()) {
        entry.passage.text += &format!("\n{}", std::mem::take(&mut entry.remarks).join("\n"));
        entry.shape =
            if entry.lead().is_some_and(typed::asks) { Shape::Question } else { entry.shape };
        entry.restrict(Ground::Remark);
    }
    entry
}
