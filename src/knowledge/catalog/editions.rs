//! Editions of one document, and which of them is in force.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::names;
use super::outline::Outline;
use super::words::Words;
use crate::settings::Inferences;
use crate::text::{self, day};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Edition {
    pub file: String,
    pub year: Option<i16>,
    version: Vec<u32>,
    first_day: Option<Date>,
    last_day: Option<Date>,
    standing: Standing,
}

/// What its name, or the desk, says of it.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
enum Standing {
    Withdrawn,
    Unmarked,
    Current,
}

/// The editions of one document. A withdrawn file may be alone in its family.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Family(pub Vec<Edition>);

impl Family {
    /// Several, if they rank alike: one text may have been saved in two formats.
    pub fn in_force(&self, today: Date) -> Vec<&Edition> {
        let is_alive = |edition: &&Edition| match edition.standing {
            Standing::Unmarked => edition.last_day.is_none_or(|last| today <= last),
            marked => marked == Standing::Current,
        };
        let rank = |edition: &Edition| {
            let has_begun = edition.first_day.is_none_or(|first| first <= today);
            (edition.standing, has_begun, edition.first_day, edition.version.clone())
        };
        let best = self.0.iter().filter(is_alive).map(rank).max();
        self.0.iter().filter(is_alive).filter(|edition| Some(rank(edition)) == best).collect()
    }
}

pub fn families(outlines: &[Outline], words: &Words, corrections: &Inferences) -> Vec<Family> {
    let mut by_name: BTreeMap<String, Vec<&Outline>> = BTreeMap::new();
    for outline in outlines.iter().filter(|outline| !corrections.in_force.contains(&outline.file)) {
        by_name.entry(family_name(&outline.stem, words)).or_default().push(outline);
    }
    let mut families = Vec::new();
    for namesakes in by_name.into_values() {
        let edition =
            |outline: &&Outline| edition(outline, namesakes.len() > 1, words, corrections);
        let mut editions: Vec<Edition> = namesakes.iter().map(edition).collect();
        // Minutes and reports also differ only by date, and each of those stands.
        let says_so = editions
            .iter()
            .any(|edition| edition.standing != Standing::Unmarked || edition.last_day.is_some());
        let is_marked = editions
            .iter()
            .all(|edition| edition.first_day.is_some() || !edition.version.is_empty());
        let is_occasional = words.occasions.are_in(&text::fold(namesakes[0].name()))
            && editions.iter().all(|edition| edition.version.is_empty());
        let are_alike =
            || namesakes.len() <= 12 && namesakes.windows(2).all(|pair| pair[0].resembles(pair[1]));
        if editions.len() > 1 && (says_so || is_marked && !is_occasional && are_alike()) {
            families.push(Family(editions));
        } else {
            editions.retain(|edition| {
                edition.standing == Standing::Withdrawn || edition.last_day.is_some()
            });
            families.extend(editions.into_iter().map(|edition| Family(vec![edition])));
        }
    }
    families
}

/// A path without whatever tells one edition from another.
pub fn family_name(stem: &str, words: &Words) -> String {
    let folded = text::fold(stem).replace('_', " ");
    let undated = regex!(r"20[0-9]{2}(?:[-.年 ]?[0-9]{1,2}(?:[-.月 ]?[0-9]{1,2}日?|月)?)?|(?-u:\b)v[0-9]+(?:\.[0-9]+)*|第.{1,2}版").replace_all(&folded, " ");
    let lists = [&words.withdrawn, &words.current, &words.edition_words];
    let name = lists.iter().fold(undated.into_owned(), |name, list| list.replace(&name, " "));
    // The number in `X2050` is no year.
    let models: String = names::models(&folded, words).into_iter().map(|at| &folded[at]).collect();
    text::bare(&(name + &models))
}

fn edition(
    outline: &Outline,
    has_namesake: bool,
    words: &Words,
    corrections: &Inferences,
) -> Edition {
    let names = text::fold(&format!("{} / {}", outline.title, outline.stem)).replace('_', " ");
    let clauses = || {
        regex!("[^,。;\n]+(, 20[0-9]{2})?")
            .find_iter(&outline.opening)
            .map(|clause| clause.as_str())
    };
    let ended = clauses().filter(|clause| {
        words.ends.are_in(&regex!("[0-9]+").replace_all(clause, "1"))
            && !regex!("20[0-9]{2}年?版|原|旧").is_match(clause)
    });
    let begun = clauses().filter(|clause| words.starts.are_in(clause)).find_map(day::written);
    let named = day::written(&names);
    let version =
        regex!(r"(?-u:\b)v([0-9]+(?:\.[0-9]+)*)|第(.{1,2})版").captures(&names).map(|parts| {
            let written = parts.get(1).or(parts.get(2)).map_or("", |written| written.as_str());
            written
                .split('.')
                .filter_map(|number| Some(text::small_number(number)? as u32))
                .collect()
        });
    // "发票作废流程" is about withdrawing, and is not withdrawn: a mark stands apart, or at the end.
    let is_marked = |list: &text::Phrases| {
        list.find_all(&names).any(|at| {
            let is_word = |c: char| c.is_alphanumeric() && !"已版".contains(c);
            let runs_on = names[at.end..].trim_start().starts_with(char::is_alphabetic);
            let stands_apart = !names[..at.start].ends_with(is_word) && !runs_on;
            let is_plain = names[..at.start].ends_with('已') || names[at].ends_with('版');
            // With no namesake, "账号已停用怎么办" is a question.
            stands_apart || is_plain && (has_namesake || !runs_on)
        })
    };
    Edition {
        file: outline.file.clone(),
        year: named.or(begun).map(|(first, _)| first.year()),
        version: version.unwrap_or_default(),
        first_day: begun.or(named).map(|(first, _)| first),
        last_day: ended.into_iter().find_map(day::written).map(|(_, last)| last),
        standing: match () {
            _ if corrections.superseded.contains(&outline.file) || is_marked(&words.withdrawn) => {
                Standing::Withdrawn
            }
            _ if is_marked(&words.current) => Standing::Current,
            _ => Standing::Unmarked,
        },
    }
}
