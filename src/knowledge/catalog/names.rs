//! The names of scopes: what looks like one, and where a known one stands in a text.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::words::Words;
use crate::text::{self, words};

pub const MAX_NAME_UNITS: usize = 16;

/// Its place in the list of scopes.
pub type ScopeId = usize;

/// A model, a city, a branch or a plan.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Scope {
    pub name: String,
    /// Equal for scopes that exclude each other.
    pub kind: usize,
    /// Whether it is a document that is a scope only because others have the same clauses.
    #[serde(default)]
    pub is_document: bool,
}

/// From each spelling, without spaces or hyphens, to its scope.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Spellings(pub HashMap<String, ScopeId>);

impl Spellings {
    /// Of names that start at one place, the longest. `lower` is normalised and in lower case.
    pub fn find_all(&self, lower: &str) -> Vec<(Range<usize>, ScopeId)> {
        let units: Vec<Range<usize>> =
            if self.0.is_empty() { Vec::new() } else { units(lower).collect() };
        let (mut found, mut start) = (Vec::new(), 0);
        while start < units.len() {
            let (mut spelling, mut longest) = (String::new(), None);
            for (at, unit) in units.iter().enumerate().skip(start).take(MAX_NAME_UNITS) {
                if at > start
                    && !lower[units[at - 1].end..unit.start]
                        .trim_matches([' ', '-', '_'])
                        .is_empty()
                {
                    break;
                }
                spelling += &lower[unit.clone()];
                longest = self.0.get(&spelling).map(|id| (at, *id)).or(longest);
            }
            // `a7` is not named in `a7s`, nor in `2a7`.
            let longest = longest.filter(|(end, _)| {
                let (before, name, after) = (
                    &lower[..units[start].start],
                    &lower[units[start].start..units[*end].end],
                    &lower[units[*end].end..],
                );
                let is_joined = |c: char| c.is_ascii_alphanumeric();
                !(name.starts_with(is_joined) && before.ends_with(is_joined)
                    || name.ends_with(is_joined)
                        && regex!("^[a-z](?-u:\\b)|^[0-9]").is_match(after))
            });
            found.extend(longest.map(|(end, id)| (units[start].start..units[end].end, id)));
            start = longest.map_or(start, |(end, _)| end) + 1;
        }
        found
    }

    pub fn named_in(&self, text: &str) -> Vec<ScopeId> {
        let found = if self.0.is_empty() { Vec::new() } else { self.find_all(&text::fold(text)) };
        let mut ids: Vec<ScopeId> = found.into_iter().map(|(_, id)| id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Normalised, and without the names or the 的 after them.
    pub fn without_names(&self, text: &str) -> String {
        let mut rest = text::normalize(text);
        for (range, _) in self.find_all(&rest.to_ascii_lowercase()).into_iter().rev() {
            let end =
                range.end + if rest[range.end..].starts_with('的') { '的'.len_utf8() } else { 0 };
            rest.replace_range(range.start..end, "");
        }
        text::one_line(&rest)
    }
}

/// Runs of letters, runs of digits, and single Chinese characters.
pub fn units(text: &str) -> impl Iterator<Item = Range<usize>> {
    regex!(r"[A-Za-z]+|[0-9]+|[\p{L}\p{N}]").find_iter(text).map(|unit| unit.range())
}

/// The model numbers in a text, each with any variant after it.
pub fn models(text: &str, words: &Words) -> Vec<Range<usize>> {
    let (lower, mut found) = (text.to_ascii_lowercase().replace('_', " "), Vec::new());
    for parts in regex!(r"(?-u:\b)([a-z]{1,5})-?([0-9]{1,4})([a-z]*)(?-u:\b)").captures_iter(&lower)
    {
        let is_listed = |list: &[String], word: &str| list.iter().any(|listed| listed == word);
        let is_year = regex!("^20[1-3][0-9]$").is_match(&parts[2]);
        // Few documents reach a tenth version, and many products are called V10.
        let is_product = &parts[1] == "v"
            && parts[2].len() > 1
            && !parts[2].starts_with('0')
            && !regex!(r"^\.[0-9]|^ ?版").is_match(&lower[parts.get_match().end()..]);
        let is_other = is_listed(&words.error_prefixes, &parts[1])
            || is_listed(&words.other_prefixes, &parts[1]) && !is_product;
        if is_year
            || is_other
            || parts[3].len() > 2
                && !words.variants.iter().any(|variant| parts[3].starts_with(variant))
        {
            continue;
        }
        let mut range = parts.get_match().range();
        while let Some(next) = regex!("^[ -]([a-z]+)")
            .captures(&lower[range.end..])
            .filter(|next| is_listed(&words.variants, &next[1]))
        {
            range.end += next[0].len();
        }
        found.push(range);
    }
    found
}

/// The name without its ending, if it has one, and whether that alone would still mean it.
pub fn without_ending<'a>(bare: &'a str, words: &Words) -> Option<(&'a str, bool)> {
    let endings = words
        .endings
        .iter()
        .map(|ending| (ending, true))
        .chain(words.needed_endings.iter().map(|ending| (ending, false)));
    let stems = endings
        .filter_map(|(ending, is_enough)| Some((bare.strip_suffix(ending.as_str())?, is_enough)));
    stems.filter(|(stem, _)| text::char_count(stem) > 1).min_by_key(|(stem, _)| stem.len())
}

/// Whether the whole of a cell or heading could be a scope's name.
pub fn looks_like_one(name: &str, words: &Words) -> bool {
    let bare = text::bare(name);
    let is_model = || matches!(&models(name, words)[..], [only] if only.end == name.len() && text::char_count(&name[..only.start]) <= 8);
    let has_ending =
        || without_ending(&bare, words).is_some() && !bare.contains(|c: char| c.is_ascii_digit());
    units(name).count() <= 8 && (is_model() || has_ending() || is_place(&bare))
}

pub fn is_a_service(heading: &str, words: &Words) -> bool {
    let starts_with_place = || (2..=4).any(|count| is_place(text::first_chars(heading, count)));
    words.service_endings.are_in(&text::fold(heading)) && !starts_with_place()
}

pub fn is_place(bare: &str) -> bool {
    (2..=4).contains(&text::char_count(bare))
        && bare.chars().all(text::is_han)
        && words::is_place(bare)
}
