//! Groups the blocks of one section into the runs that belong together.

use super::cut::Sizes;
use crate::knowledge::document::{BULLET, Block, Kind};
use crate::knowledge::typed;
use crate::text;

/// A longer list that nothing announces is taken for separate entries.
const MAX_UNANNOUNCED_STEPS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Prose,
    /// Steps or code, with the words that announce them.
    Whole,
    Table,
    Entry {
        numbering: Option<Numbering>,
        asks: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbering {
    /// The punctuation after the number, which tells a list from the lists inside it.
    style: char,
    number: u32,
}

pub struct Unit<'a> {
    pub sort: Sort,
    pub blocks: &'a [Block],
    char_count: usize,
    /// The latest step of a list inside it.
    inner: Option<Numbering>,
}

pub fn sort_of(block: &Block) -> Sort {
    match &block.kind {
        Kind::Table(_) => Sort::Table,
        Kind::Code { .. } => Sort::Whole,
        Kind::Item { marker, depth: 0, text } if marker != BULLET => {
            let digits = regex!("([0-9]{1,4})([^0-9]?)$").captures(marker);
            let numbering = digits.and_then(|parts| {
                Some(Numbering { number: parts[1].parse().ok()?, style: parts[2].chars().next()? })
            });
            let is_article =
                marker.ends_with(['条', '條']) || regex!(r"^[0-9]+\.[0-9]").is_match(marker);
            match numbering.filter(|_| !is_article) {
                None if !is_article && !typed::asks(text) => Sort::Prose,
                numbering => Sort::Entry { numbering, asks: typed::asks(text) },
            }
        }
        Kind::Paragraph(text) if typed::asks(text) => Sort::Entry { numbering: None, asks: true },
        Kind::Paragraph(text) if name_before_dash(text).is_some() => {
            Sort::Entry { numbering: None, asks: false }
        }
        _ => Sort::Prose,
    }
}

/// The name in a paragraph such as `NAME —— several sentences about it`, which no other's may be mixed with.
pub fn name_before_dash(paragraph: &str) -> Option<&str> {
    let (_, [name]) = regex!(r"^([^。，,：:；？?—\n]{2,20}?) ?—— ?[^。]+。[^。]+。")
        .captures(paragraph)?
        .extract();
    Some(name)
}

/// Whether a section's numbered items are the steps of one job, and not each an entry.
pub fn are_steps(blocks: &[Block], sizes: Sizes) -> bool {
    let numbers = blocks.iter().filter_map(|block| match sort_of(block) {
        Sort::Entry { numbering, asks } => {
            Some(numbering.filter(|_| !asks).map(|step| step.number))
        }
        _ => None,
    });
    let numbers: Vec<Option<u32>> = numbers.collect();
    let mut before = blocks.iter().take_while(|block| sort_of(block) == Sort::Prose);
    let is_announced = before.any(|block| block.kind.plain().ends_with([':', '：']));
    let is_short =
        numbers.len() <= MAX_UNANNOUNCED_STEPS && char_count(blocks) <= 2 * sizes.passage_chars;
    numbers.len() > 1
        && (1..).zip(&numbers).all(|(expected, number)| *number == Some(expected))
        && (is_short || is_announced && char_count(blocks) <= sizes.whole_chars())
}

pub fn units(blocks: &[Block], sizes: Sizes) -> Vec<Unit<'_>> {
    let (mut units, mut start): (Vec<Unit>, usize) = (Vec::new(), 0);
    for (at, block) in blocks.iter().enumerate() {
        let (sort, char_count) = (sort_of(block), char_count(&blocks[at..=at]));
        let step = if let Sort::Entry { numbering, asks: false } = sort { numbering } else { None };
        match units.last_mut().filter(|open| open.takes(block, step, char_count, sizes)) {
            Some(open) => {
                (open.inner, open.blocks) = (step.or(open.inner), &blocks[start..=at]);
                open.char_count += char_count;
                if open.sort == Sort::Prose && sort != Sort::Prose {
                    open.sort = Sort::Whole;
                }
            }
            None => {
                start = at;
                units.push(Unit { sort, blocks: &blocks[at..=at], char_count, inner: None });
            }
        }
    }
    units
}

impl Unit<'_> {
    fn takes(
        &self,
        block: &Block,
        step: Option<Numbering>,
        char_count: usize,
        sizes: Sizes,
    ) -> bool {
        let joined = self.char_count + char_count;
        let (fits, fits_whole) = (joined <= sizes.passage_chars, joined <= sizes.whole_chars());
        let announces = self.blocks.last().is_some_and(|last| {
            self.sort != Sort::Table && last.kind.plain().trim_end().ends_with([':', '：'])
        });
        if let Some(step) = step {
            let is_next = self
                .inner
                .is_some_and(|last| last.style == step.style && last.number + 1 == step.number);
            return fits_whole
                && match self.sort {
                    Sort::Entry { numbering: Some(outer), asks } => {
                        is_next
                            || step.number == 1 && (asks || announces || outer.style != step.style)
                    }
                    Sort::Entry { numbering: None, .. } => true,
                    Sort::Prose | Sort::Whole => is_next || announces,
                    Sort::Table => false,
                };
        }
        let is_subordinate = matches!(block.kind, Kind::Item { .. });
        match (self.sort, sort_of(block)) {
            (Sort::Entry { asks, .. }, Sort::Prose | Sort::Whole) => {
                fits || fits_whole && (asks || is_subordinate)
            }
            (Sort::Prose, Sort::Whole) => fits || announces && self.blocks.len() == 1 && fits_whole,
            (Sort::Whole, Sort::Prose) => {
                self.inner.is_some() && (fits || is_subordinate && fits_whole)
            }
            (Sort::Prose, Sort::Prose) => fits,
            _ => false,
        }
    }
}

pub fn char_count(blocks: &[Block]) -> usize {
    let of = |block: &Block| match &block.kind {
        Kind::Table(_) => 0,
        other => text::char_count(&other.markdown()) + 1,
    };
    blocks.iter().map(of).sum()
}

/// Blocks that stood on adjacent lines still do, and so do the items of a list.
pub fn markdown(blocks: &[Block]) -> String {
    let mut written = String::new();
    let mut above: Option<(&Block, u32)> = None;
    for block in blocks {
        let own = block.kind.markdown();
        if let Some((above, line_count)) = above {
            let is_item = |block: &Block| matches!(block.kind, Kind::Item { .. });
            let is_adjacent = match block.place.line {
                Some(_) => above.place.lines_down(line_count) == block.place,
                None => is_item(above) && is_item(block),
            };
            written += if is_adjacent { "\n" } else { "\n\n" };
        }
        above = Some((block, own.lines().count() as u32));
        written += &own;
    }
    written
}
