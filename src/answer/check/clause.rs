//! One clause of a reply or of a source, read for its figures, its terms and its yes or no.

use std::collections::HashSet;
use std::ops::Range;

use super::figures::{self, Figure};
use super::words::Words;
use crate::index::analysis::{self, Term};
use crate::text::Phrases;

#[derive(Clone, Debug)]
pub struct Clause {
    /// Folded.
    pub text: String,
    pub figures: Vec<Figure>,
    /// The same with spaces in place of its figures and of the words that need no source.
    pub content: String,
    pub terms: HashSet<Term>,
    pub is_negative: bool,
    pub negation_count: usize,
    pub side: Option<Side>,
}

/// Which side of a limit a clause speaks of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Within,
    Beyond,
}

/// The clauses of folded text. A comma within a number parts nothing.
pub fn split(folded: &str, words: &Words) -> Vec<Clause> {
    let pieces = regex!(r"(?:[0-9],[0-9]{3}|[.?][a-z0-9]|[^,;。!?.\n|])+\??")
        .find_iter(folded)
        .map(|piece| piece.as_str().trim());
    pieces
        .filter(|piece| piece.contains(char::is_alphanumeric))
        .map(|piece| Clause::new(piece, words))
        .collect()
}

impl Clause {
    pub fn new(folded: &str, words: &Words) -> Self {
        // "Free" and "no charge" say the same, so the no in the second is no negation.
        let plain = words
            .strong_words()
            .chain([&words.not_negations])
            .fold(folded.to_owned(), |text, phrases| blanked(&text, phrases));
        // In 未登记的行李, the negation only says which thing is meant.
        let is_attributive = |negation: &Range<usize>| {
            regex!(r"^(未|没|非|无)\p{Han}{1,5}的\p{Han}").is_match(&plain[negation.start..])
        };
        let negations: Vec<_> =
            words.negations.find_all(&plain).filter(|negation| !is_attributive(negation)).collect();
        let last_permission = words.permissions.find_all(&blanked(&plain, &words.negations)).last();
        let is_negative = negations.last().is_some_and(|last| {
            last_permission
                .is_none_or(|permission| permission.start < last.start || folded.is_ascii())
        });

        let (figures, mut content) = (figures::stated_in(folded), folded.to_owned());
        figures
            .iter()
            .map(|figure| &figure.range)
            .chain(&negations)
            .for_each(|range| content.replace_range(range.clone(), &" ".repeat(range.len())));
        let side = [(&words.within, Side::Within), (&words.beyond, Side::Beyond)]
            .into_iter()
            .find(|(phrases, _)| phrases.are_in(folded))
            .map(|(_, side)| side);
        let terms = analysis::terms(&blanked(&content, &words.padding)).into_iter().collect();
        Self {
            text: folded.to_owned(),
            figures,
            content,
            terms,
            is_negative,
            negation_count: negations.len(),
            side,
        }
    }

    /// Where it makes an exception. 五公里以外 is the other side of a limit, and makes none.
    pub fn exception(&self, words: &Words) -> Option<Range<usize>> {
        words.exceptions.find(&self.text).filter(|_| self.side.is_none())
    }

    /// Whether it states this figure too.
    pub fn has(&self, figure: &Figure) -> bool {
        self.figures.iter().any(|own| own.value.backs(&figure.value))
    }

    pub fn is_question(&self) -> bool {
        self.text.ends_with(['?', '吗'])
    }
}

/// With spaces in place of the phrases, so that offsets still hold.
pub fn blanked(folded: &str, phrases: &Phrases) -> String {
    let mut rest = folded.to_owned();
    phrases
        .find_all(folded)
        .for_each(|range| rest.replace_range(range.clone(), &" ".repeat(range.len())));
    rest
}
