//! Tells a mark such as 内部资料 or "staff only" from an ordinary use of the same words.

use super::words::Words;
use crate::knowledge::entry::without_number;
use crate::text;

/// A longer line says something of its own.
const MAX_NOTICE_CHARS: usize = 80;

/// How far a notice on a line of its own says that it reaches.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Reach {
    Unsaid,
    WhatFollows,
    WholeFile,
}

impl Words {
    /// For a title, a heading or a running header.
    pub fn marks_heading(&self, heading: &str) -> bool {
        let folded = text::fold(without_number(heading));
        let is_mark = |piece: &str| {
            self.marks.are_all_of(piece)
                || (self.warnings.are_in(piece) || self.headings.are_all_of(piece))
                    && !self.ordinary.are_in(piece)
        };
        // A question may ask about what is internal. Only its brackets can mark it.
        match folded.rfind('?') {
            Some(end) => {
                let bracketed = regex!(r"[(\[【]([^)\]】]*)").captures_iter(&folded[..end]);
                let mut apart = bracketed
                    .filter_map(|parts| parts.get(1))
                    .map(|inside| inside.as_str())
                    .chain([&folded[end..]]);
                apart.any(|apart| pieces(apart).any(is_mark))
            }
            // Alone, "Staff" or 保密 heads a section about that subject.
            None if pieces(&folded).count() == 1 && self.marks.are_all_of(&folded) => {
                self.names.are_in(&folded)
            }
            None => pieces(&folded).any(is_mark),
        }
    }

    /// For a file, a folder or a sheet, whose few words say less by chance than a heading's.
    pub(super) fn marks_name(&self, name: &str) -> bool {
        let spaced = regex!("([a-z])([A-Z])").replace_all(name, "$1 $2").replace('_', " ");
        let folded = text::fold(&spaced);
        self.marks_heading(name)
            || self.marks_heading(&spaced.replace('-', " "))
            || self.marks.are_all_of(&folded)
            || self.names.are_in(&self.ordinary.replace(&folded.replace('-', " "), " "))
    }

    /// `None` unless the line is nothing but a notice that something is internal.
    pub(super) fn notice(&self, line: &str) -> Option<Reach> {
        if line.chars().nth(MAX_NOTICE_CHARS).is_some() || line.ends_with(['?', '？']) {
            return None;
        }
        let folded = text::fold(line);
        let (mut is_marked, mut reach) = (false, Reach::Unsaid);
        for piece in pieces(&folded) {
            let lists = [&self.asides, &self.warnings, &self.marks];
            let rest = lists.iter().fold(piece.to_owned(), |rest, list| list.replace(&rest, " "));
            is_marked |= rest != piece;
            for (list, said) in
                [(&self.what_follows, Reach::WhatFollows), (&self.whole_file, Reach::WholeFile)]
            {
                reach = if list.are_in(&rest) { said } else { reach };
            }
            let rest = self.what_follows.replace(&self.whole_file.replace(&rest, " "), " ");
            self.notice_padding.make_up(&rest).then_some(())?;
        }
        is_marked.then_some(reach)
    }

    /// Whether the text says outright that something is not for customers.
    pub(super) fn is_warning(&self, text: &str) -> bool {
        let folded = text::fold(text);
        self.asides.are_in(&folded)
            || self.warnings.are_in(&folded) && self.names.are_in(&folded)
            || pieces(&folded).count() > 1
    }

    /// Whether the text is one bare word such as "internal", which may also be an ordinary value.
    pub(super) fn is_bare_mark(&self, text: &str) -> bool {
        self.marks.are_all_of(&text::fold(text))
    }
}

/// The parts of a folded text that stand apart. Between English words, a space or hyphen parts nothing.
fn pieces(folded: &str) -> impl Iterator<Item = &str> {
    let pieces = regex!(r"[a-z][a-z0-9]*(?:[ '-][a-z][a-z0-9]*)*|[\p{L}\p{N}]+");
    pieces.find_iter(folded).map(|piece| piece.as_str())
}
