//! Cuts text by size, in time that grows with its length.

use std::ops::Range;

use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub passage_chars: usize,
    pub overlap_chars: usize,
}

impl Sizes {
    /// Past this, even something that belongs together is cut: no model would read all of it.
    pub(super) fn whole_chars(self) -> usize {
        4 * self.passage_chars
    }
}

/// Ranges of at most `max_chars`. Each repeats those last sentences of the one before that fit in
/// `overlap_chars`.
pub fn cut(text: &str, max_chars: usize, overlap_chars: usize) -> Vec<Range<usize>> {
    let sentences = text::sentences(text).into_iter();
    let pieces: Vec<Range<usize>> =
        sentences.flat_map(|sentence| fitted(text, sentence, max_chars)).collect();
    let fits = |first: usize, last: usize, limit: usize| {
        text[pieces[first].start..pieces[last].end].chars().nth(limit).is_none()
    };
    let (mut ranges, mut first) = (Vec::new(), 0);
    while first < pieces.len() {
        let last = (first + 1..pieces.len())
            .take_while(|last| fits(first, *last, max_chars))
            .last()
            .unwrap_or(first);
        ranges.push(pieces[first].start..pieces[last].end);
        let is_repeated = |from: &usize| {
            last + 1 < pieces.len()
                && fits(*from, last, overlap_chars)
                && fits(*from, last + 1, max_chars)
        };
        first = (first + 1..=last).rev().take_while(is_repeated).last().unwrap_or(last + 1);
    }
    ranges
}

/// A sentence that is too long by itself is cut at a line end, a comma or a space, if it has one.
fn fitted(text: &str, mut rest: Range<usize>, max_chars: usize) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let head = text::first_chars(&text[rest.clone()], max_chars);
        let after = |marks: &[char]| {
            let (at, mark) = head.rmatch_indices(marks).next()?;
            Some(at + mark.len()).filter(|end| 2 * end > head.len() && head.len() < rest.len())
        };
        let length =
            after(&['\n']).or_else(|| after(&['，', '；', '、', ' '])).unwrap_or(head.len());
        pieces.push(rest.start..rest.start + length);
        rest.start += length;
    }
    pieces
}
