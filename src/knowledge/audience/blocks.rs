//! Finds the marks in a document, and puts each on all the blocks that it covers.

use std::ops::Range;

use super::marks::Reach;
use super::words::Words;
use super::{remarks, rows};
use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::Origin;
use crate::knowledge::typed;
use crate::text;

const MARK_CHARS: usize = 30;

/// Sets `mark` on each block that is internal, and moves remarks for staff out of the text of the rest.
pub fn annotate(mut blocks: Vec<Block>, margins: &[String], words: &Words) -> Vec<Block> {
    let mut margins = margins.iter().flat_map(|margin| margin.lines());
    let on_file = margins.find(|line| words.marks_heading(line) || words.notice(line).is_some());
    let mut marks: Vec<_> =
        on_file.map(|mark| (0..blocks.len(), mark.to_owned())).into_iter().collect();
    for at in 0..blocks.len() {
        if marks.last().is_none_or(|(covered, _)| *covered != (0..blocks.len())) {
            marks.extend(mark_at(&blocks, at, words));
        }
    }
    for (covered, mark) in marks {
        for block in &mut blocks[covered] {
            block.mark.get_or_insert_with(|| text::excerpt(&mark, MARK_CHARS));
        }
    }
    separate_remarks(blocks, words)
}

/// The mark that this block makes, with the blocks that it covers.
fn mark_at(blocks: &[Block], at: usize, words: &Words) -> Option<(Range<usize>, String)> {
    let notice_in = |text: &str| {
        let is_value = |line: &str| {
            text.contains('\n')
                && words.is_bare_mark(line)
                && !words.names.are_in(&text::fold(line))
        };
        let mut lines = text.lines().filter(|line| {
            !is_value(line) && !words.remark_labels.are_all_of(&text::fold(line))
                || is_notice_too(line, words)
        });
        lines.find_map(|line| Some((words.notice(line)?, line.to_owned())))
    };
    let (reach, mark) = match &blocks[at].kind {
        Kind::Heading { level: typed::BOLD_LEVEL, text }
            if notice_in(text).is_some() && !words.is_bare_mark(text) =>
        {
            notice_in(text)?
        }
        Kind::Heading { text, .. } => {
            let is_sheet = matches!(blocks.get(at + 1).map(|next| &next.kind), Some(Kind::Table(table)) if table.origin == Origin::Sheet);
            let is_marked =
                if is_sheet { words.marks_name(text) } else { words.marks_heading(text) };
            // A cover slide speaks for the whole deck.
            let is_cover = at == 0 && blocks[at].place.slide.is_some();
            return is_marked.then(|| {
                (if is_cover { 0..blocks.len() } else { section(blocks, at) }, text.clone())
            });
        }
        Kind::Paragraph(text) if at == 0 && is_marked_title(text, words) => {
            (Reach::WholeFile, text.lines().next()?.to_owned())
        }
        // One word under a heading may be its answer.
        Kind::Paragraph(text)
            if words.is_bare_mark(text)
                && !is_at_top(blocks, at)
                && !words.names.are_in(&text::fold(text)) =>
        {
            return None;
        }
        Kind::Paragraph(text) => notice_in(text)?,
        Kind::Table(table) => return rows::notice_on(table, words).map(|mark| (at..at + 1, mark)),
        _ => return None,
    };
    let is_footer = at + 1 == blocks.len() && !mark.contains(['(', '（', '[', '【']);
    let heading = (0..at).rfind(|above| level_of(&blocks[*above]).is_some());
    let covered = match reach {
        // A notice that is a whole block must not take with it the passage that it ends.
        Reach::WhatFollows => {
            at + usize::from(!blocks[at].kind.plain().contains('\n'))..blocks.len()
        }
        Reach::WholeFile => 0..blocks.len(),
        Reach::Unsaid if is_footer || is_at_top(blocks, at) => 0..blocks.len(),
        Reach::Unsaid => match heading {
            Some(heading) => heading..section(blocks, heading).end.max(at + 1),
            None => 0..blocks.len(),
        },
    };
    Some((covered, mark))
}

/// "Staff only" on a line of its own is a notice. "Staff note" there only opens a remark.
fn is_notice_too(line: &str, words: &Words) -> bool {
    let folded = text::fold(line);
    let is_label = folded.trim_end_matches('*').ends_with(':')
        || words.headings.are_all_of(&folded)
        || folded.contains("备注");
    !is_label && (words.warnings.are_in(&folded) || words.names.are_in(&folded))
}

fn is_marked_title(paragraph: &str, words: &Words) -> bool {
    let first = paragraph.lines().next().unwrap_or_default();
    regex!("^[^。:：?？.]{1,40}$").is_match(first) && words.marks_heading(first)
}

/// Whether nothing but the document's title, or its cover slide, stands above it.
fn is_at_top(blocks: &[Block], at: usize) -> bool {
    let mut headings = blocks[..at].iter().filter_map(level_of);
    match (headings.next(), headings.next()) {
        (None, _) => true,
        (Some(_), None) => {
            level_of(&blocks[0]).is_some()
                && (section(blocks, 0).end == blocks.len() || blocks[0].place.slide.is_some())
        }
        _ => false,
    }
}

/// A heading with all below it, down to the next of its level.
fn section(blocks: &[Block], heading: usize) -> Range<usize> {
    let level = level_of(&blocks[heading]);
    let ends = |at: &usize| level_of(&blocks[*at]).is_some_and(|next| Some(next) <= level);
    heading..(heading + 1..blocks.len()).find(ends).unwrap_or(blocks.len())
}

fn level_of(block: &Block) -> Option<u8> {
    if let Kind::Heading { level, .. } = block.kind { Some(level) } else { None }
}

/// A block that is all remark joins the block above it.
pub fn separate_remarks(blocks: Vec<Block>, words: &Words) -> Vec<Block> {
    let (mut kept, mut runs_on): (Vec<Block>, bool) = Default::default();
    for mut block in blocks {
        let whole = block.kind.plain_if_prose();
        runs_on &= level_of(&block).is_none() && !whole.as_deref().is_some_and(typed::asks);
        let is_emptied = match &mut block.kind {
            _ if block.mark.is_some() => false,
            _ if runs_on => true,
            Kind::Paragraph(text) | Kind::Item { text, .. } => remarks::separate(text, words)
                .is_some_and(|separated| {
                    runs_on = separated.runs_on;
                    let is_emptied = !separated.public.contains(char::is_alphanumeric);
                    if !is_emptied {
                        (*text, block.remarks) = (separated.public, separated.remarks);
                    }
                    is_emptied
                }),
            _ => false,
        };
        match (kept.last_mut().filter(|above| above.mark.is_none()), whole) {
            _ if !is_emptied => kept.push(block),
            (Some(above), Some(remark)) => above.remarks.push(remark),
            _ => kept.push(Block { mark: Some(t!("ground.remark")), ..block }),
        }
    }
    kept
}
