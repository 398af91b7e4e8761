//! What a question says about scope and edition.

use super::contents::Catalog;
use super::names::{self, ScopeId};
use super::words::Words;
use crate::text::{self, words};

/// Whether the folder's own text could have a phrase.
pub type IsMentioned<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScopeReading {
    /// Those that it names, and of other kinds those that were in use before.
    pub scopes: Vec<ScopeId>,
    pub names_scope: bool,
    pub unknown: Option<Unknown>,
    /// The year of an edition that it names.
    pub year: Option<i16>,
    /// The question without those names, normalised.
    pub rest: String,
}

/// A model, a place or a document that the folder does not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub name: String,
    /// A scope that it might be taken for. `None` for a document that any other might be taken for.
    pub like: Option<ScopeId>,
    /// Whether it holds through the conversation, as a document of a known kind does.
    pub stays: bool,
}

impl Unknown {
    pub(super) fn document(title: &str, like: Option<ScopeId>) -> Self {
        Self { name: title.to_owned(), like, stays: like.is_some() }
    }
}

impl Catalog {
    pub fn read(
        &self,
        question: &str,
        in_use: &[String],
        words: &Words,
        is_mentioned: IsMentioned,
    ) -> ScopeReading {
        let mut reading = self.read_names(question, in_use, words);
        let text = text::normalize(question);
        if let Some(missing) = self.missing_document(&text, &reading, in_use, words, is_mentioned) {
            reading.scopes.retain(|id| missing.like.is_none_or(|like| !self.are_alike(*id, like)));
            reading.unknown = Some(missing);
        }
        reading
    }

    pub(super) fn read_names(
        &self,
        question: &str,
        in_use: &[String],
        words: &Words,
    ) -> ScopeReading {
        let mut text = text::normalize(question);
        let unknown = self.take_unknown_model(&mut text, words);
        let lower = text.to_ascii_lowercase();
        let (denied, named): (Vec<_>, Vec<_>) =
            self.spellings.find_all(&lower).into_iter().partition(|(at, _)| {
                words
                    .not_this
                    .find_all(&lower[..at.start])
                    .any(|cue| !lower[..cue.start].ends_with('是') && !lower[cue].contains(','))
            });
        let mut scopes: Vec<ScopeId> = Vec::new();
        for (_, id) in named {
            scopes.extend((!scopes.contains(&id)).then_some(id));
        }
        let unknown = unknown
            .or_else(|| self.unknown_place(&text, words))
            .filter(|(_, like)| scopes.iter().all(|id| !self.are_alike(*id, *like)));
        let names_scope = !scopes.is_empty() || !denied.is_empty() || unknown.is_some();
        let replaced: Vec<ScopeId> =
            scopes.iter().copied().chain(unknown.as_ref().map(|(_, like)| *like)).collect();
        let earlier = in_use
            .iter()
            .filter_map(|name| self.scopes.iter().position(|scope| scope.name == *name));
        scopes.extend(earlier.filter(|id| {
            denied.iter().all(|(_, not)| not != id)
                && replaced.iter().all(|new| !self.are_alike(*new, *id))
        }));

        let mut rest = self.spellings.without_names(&text);
        let years =
            regex!(r"(?-u:\b)(20[0-9]{2})(?-u:\b)(?:年?版?的?)|(?-u:\b)([0-9]{2})(?:年版?|版)的?")
                .captures_iter(&rest);
        let mut years = years.filter_map(|parts| {
            Some((
                parts.get_match().range(),
                text::year_number(parts.get(1).or(parts.get(2))?.as_str())? as i16,
            ))
        });
        let year = years.find(|(_, year)| self.has_edition_of(*year));
        if let Some((at, _)) = &year {
            rest.replace_range(at.clone(), "");
        }
        let unknown = unknown.map(|(name, like)| Unknown { name, like: Some(like), stays: false });
        ScopeReading { scopes, names_scope, unknown, year: year.map(|(_, year)| year), rest }
    }

    fn take_unknown_model(&self, text: &mut String, words: &Words) -> Option<(String, ScopeId)> {
        let shape = |name: &str| {
            let bare = text::bare(name);
            (
                bare.chars().take_while(char::is_ascii_alphabetic).collect::<String>(),
                bare.chars().filter(char::is_ascii_digit).count(),
            )
        };
        let known = || {
            (0..self.scopes.len())
                .filter(|id| !names::models(&self.scopes[*id].name, words).is_empty())
        };
        let (at, like) = names::models(text, words).into_iter().find_map(|at| {
            let (letters, digit_count) = shape(&text[at.clone()]);
            // With other letters, `A4` is more likely paper than a model.
            let is_like = |id: &ScopeId| match shape(&self.scopes[*id].name) {
                (own, _) if own == letters => true,
                (own, own_count) => {
                    own.len() == letters.len()
                        && own_count == digit_count
                        && !(letters == "a" && digit_count == 1)
                }
            };
            let is_known = self.spellings.0.contains_key(&text::bare(&text[at.clone()]));
            Some((at, known().find(is_like).filter(|_| !is_known)?))
        })?;
        Some((text.drain(at).collect(), like))
    }

    fn unknown_place(&self, text: &str, words: &Words) -> Option<(String, ScopeId)> {
        let rest = self.spellings.without_names(text);
        let stem = |id: &ScopeId| {
            let bare = text::bare(&self.scopes[*id].name);
            names::without_ending(&bare, words).map_or(bare.clone(), |(stem, _)| stem.to_owned())
        };
        let like = (0..self.scopes.len()).find(|id| names::is_place(&stem(id)))?;
        let mut places = words::words(&rest).into_iter().filter(|word| names::is_place(word.text));
        // The dictionary takes many words for places, so it must be said as one.
        let said = places.find(|word| {
            let (before, after) =
                (&rest[..word.byte_end - word.text.len()], &rest[word.byte_end..]);
            words.endings.iter().any(|ending| after.starts_with(ending.as_str()))
                || words.cities.iter().any(|city| city == word.text)
                    && !before.ends_with(['去', '到', '往'])
        });
        said.map(|word| (word.text.to_owned(), like))
    }
}
