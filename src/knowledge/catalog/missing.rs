//! A document that a message names and the folder lacks. No other document's clause may stand in for it.

use super::contents::Catalog;
use super::kin;
use super::names::ScopeId;
use super::reading::{IsMentioned, ScopeReading, Unknown};
use super::words::Words;
use crate::text::{self, words};

/// With its ending. A shorter phrase only says what sort of thing is meant.
const MIN_TITLE_CHARS: usize = 7;
/// Before a part of a known title, this many other characters make it another title.
const MIN_OWN_CHARS: usize = 4;
/// A title that is this like a known one is that one, mistyped.
const MISTYPED: f32 = 0.6;

impl Catalog {
    /// `in_use` are the names from earlier turns, among which a missing document stays until one
    /// that exists is named.
    pub(super) fn missing_document(
        &self,
        text: &str,
        reading: &ScopeReading,
        in_use: &[String],
        words: &Words,
        is_mentioned: IsMentioned,
    ) -> Option<Unknown> {
        let is_missing = |title: &&str| !self.resembles_a_title(title) && !is_mentioned(title);
        let is_open_in = |reading: &ScopeReading, like: &ScopeId| {
            reading.scopes.iter().all(|id| !self.are_alike(*id, *like))
        };
        let is_open = |like: &ScopeId| is_open_in(reading, like);
        let quoted = regex!("《([^《》]{3,60})》")
            .captures_iter(text)
            .map(|parts| parts.extract::<1>().1[0]);
        let mut quoted = quoted.filter(is_missing).filter_map(|title| {
            let like = self.document_like(title);
            (like.is_some() || words.documents.are_in(&text::fold(title)))
                .then(|| Unknown::document(title, like))
        });
        // While a document is in use, a long phrase with its ending is more likely one of its own terms.
        let mut said = self.document_endings.iter().filter_map(|(ending, like)| {
            let is_unclaimed = |title: &&str| {
                let rest = || self.read_names(&text.replace(title, " "), in_use, words);
                is_open(like) || self.only_ends_in_a_name(title) && is_open_in(&rest(), like)
            };
            let title =
                titles_in(text, ending).into_iter().filter(is_unclaimed).find(is_missing)?;
            Some(Unknown::document(title, Some(*like)))
        });
        let earlier = in_use.iter().filter(|name| self.scopes.iter().all(|own| own.name != **name));
        let mut earlier = earlier.filter_map(|name| {
            Some(Unknown::document(name, Some(self.document_like(name).filter(is_open)?)))
        });
        quoted.next().or_else(|| said.next()).or_else(|| earlier.next())
    }

    /// The last words of a title say what sort of thing it is, and another title may share them.
    fn only_ends_in_a_name(&self, title: &str) -> bool {
        matches!(&self.spellings.find_all(&title.to_ascii_lowercase())[..],
            [(name, _)] if name.end == title.len() && text::char_count(&title[..name.start]) >= MIN_OWN_CHARS)
    }

    /// A document of one kind whose title ends as this one does.
    fn document_like(&self, title: &str) -> Option<ScopeId> {
        self.document_endings.get(&kin::ending_of(title)?).copied()
    }

    /// People shorten a title by leaving characters out, and lengthen it with its issuer.
    fn resembles_a_title(&self, said: &str) -> bool {
        let said = text::bare(said);
        self.titles.iter().any(|title| {
            let mut rest = title.chars();
            said.chars().all(|c| rest.any(|own| own == c))
                || text::char_count(title) > 2 && said.ends_with(title)
                || text::likeness(&said, title) >= MISTYPED
        })
    }
}

/// The phrases that have this ending and are built like a title: of nouns, or of words with capitals.
fn titles_in<'a>(text: &'a str, ending: &str) -> Vec<&'a str> {
    if ending.is_ascii() {
        let runs = regex!(r"[a-z,] ((?:[A-Z][\w-]+ )+([A-Za-z]+))").captures_iter(text);
        let runs = runs.map(|parts| parts.extract::<2>().1);
        return runs
            .filter(|[_, last]| last.eq_ignore_ascii_case(ending))
            .map(|[run, _]| run)
            .collect();
    }
    let phrases = if text.contains(ending) { words::noun_phrases(text) } else { Vec::new() };
    let is_title =
        |phrase: &&str| phrase.ends_with(ending) && text::char_count(phrase) >= MIN_TITLE_CHARS;
    phrases.into_iter().filter(is_title).collect()
}
