//! What must match exactly. Models read `E07` and `E08` as nearly the same.

use std::ops::RangeInclusive;

use super::matches::{Match, Rule};
use super::{groups, rows};
use crate::index::{Candidates, IndexedPart, KeywordIndex, Request, Selection, Snapshot, analysis};
use crate::knowledge::Shape;
use crate::knowledge::catalog::{Catalog, Words};
use crate::passage::TAUGHT_FILE;
use crate::text;

/// The probability of an entry that is worth offering, and not worth giving as the answer.
const ONLY_CLOSE: f32 = 0.27;
const NEARLY_SURE: f32 = 0.9;
/// The share of the query's terms above which a wording counts as saying all that the query says.
const WHOLE_SHARE: f32 = 0.95;
/// The share above which an entry counts as covering the query, if only by a heading or a synonym.
const MENTIONED_SHARE: f32 = 0.79;
/// A rival that trails by less than this is as likely to be meant.
const NARROW_LEAD: f32 = 1.0;
/// From this share up, the words that no passage has are the point of a question.
const UNKNOWN_SHARE: f32 = 0.3;
/// The judge gives less to a word's opposite, and more to most of its synonyms.
const SURE_LOGIT: f32 = 2.0;

/// Puts exact matches first and wrong codes last, and returns the rule that then holds for the best.
pub fn apply(
    matches: &mut [Match],
    found: &Candidates,
    request: &Request,
    snapshot: &Snapshot,
) -> Option<Rule> {
    if let Selection::UnknownKey(key) = &found.selection {
        return Some(Rule::UnknownName(key.clone()));
    }
    let codes = Codes::in_question(&found.query.content, &snapshot.library.scope_words);
    let folded = text::fold(&request.in_full());
    let is_missed =
        |each: &Match| codes.are_missed_by(each) || rows::is_for_another(&each.entry, &folded);
    matches.sort_by_cached_key(is_missed);
    let is_same_wording = request.context.is_empty()
        && promote_same_wording(matches, [&request.question, &found.query.text]);
    let (best, catalog) = (matches.first()?, snapshot.catalog());
    // An unknown model may be told what holds for all, and never what holds for another.
    let unknown_scope = found.scope.unknown.as_ref().filter(|unknown| {
        let own = groups::scopes_of(best, &catalog);
        unknown.like.is_none_or(|like| own.iter().any(|own| catalog.are_alike(*own, like)))
    });
    let is_code_alone =
        found.query.is_code_alone && codes.asked.iter().any(|(_, is_error)| *is_error);
    match unknown_scope {
        Some(unknown) => Some(Rule::UnknownName(unknown.name.clone())),
        _ if found.selection == Selection::Identified => Some(Rule::Identified),
        _ if best.parts.is_empty() || rows::asks_for_unseen(&best.entry, &folded) => {
            Some(Rule::RuledOut)
        }
        _ if is_same_wording => Some(Rule::SameWording),
        _ if codes.are_missed_by(best) && codes.have_unknown_error(&snapshot.keywords()) => {
            Some(Rule::RuledOut)
        }
        _ if is_missed(best) => Some(Rule::OtherCode),
        _ if is_ambiguous(matches) || leaves_row_open(matches, &catalog) => Some(Rule::Ambiguous),
        _ if swaps_a_word(best, &found.query.text) => Some(Rule::OtherWord),
        _ if names_one(matches, is_code_alone) => Some(Rule::Named),
        _ => (best.signals.coverage >= MENTIONED_SHARE).then_some(Rule::Mentioned),
    }
}

/// The probabilities that the best match may have under a rule.
pub fn bounds(rule: &Rule) -> RangeInclusive<f32> {
    match rule {
        Rule::Identified | Rule::SameWording => 1.0..=1.0,
        Rule::UnknownName(_) | Rule::RuledOut => 0.0..=0.0,
        Rule::OtherCode => 0.0..=ONLY_CLOSE,
        Rule::Ambiguous | Rule::OtherWord => ONLY_CLOSE..=ONLY_CLOSE,
        Rule::Named => NEARLY_SURE..=1.0,
        Rule::Mentioned => ONLY_CLOSE..=1.0,
    }
}

/// Puts first the candidates that have the very question among their wordings, and says if any do.
fn promote_same_wording(candidates: &mut [Match], questions: [&str; 2]) -> bool {
    let asked = questions.map(text::identity);
    let is_asked = |wording: &str| asked.contains(&text::identity(wording));
    let standing = |candidate: &Match| {
        let entry = &candidate.entry;
        // A prepared wording is a model's guess, which no one has checked.
        let is_listed = entry.shape == Shape::Question
            && entry.wordings.iter().any(|wording| is_asked(wording));
        let is_taught = entry.taught.iter().any(|wording| is_asked(wording))
            || is_listed && entry.passage.file == TAUGHT_FILE;
        (!is_taught, !is_listed)
    };
    // The same question may stand once with an answer and once without.
    candidates.sort_by_cached_key(|each| {
        let own = standing(each);
        (own, own != (true, true) && each.parts.is_empty())
    });
    let Some((best, others)) = candidates.split_first_mut() else { return false };
    let own = standing(best);
    // Two entries with one wording and different answers leave the choice open.
    let is_alone = others
        .iter()
        .all(|other| other.group == best.group || standing(other) != own || other.parts.is_empty());
    if own != (true, true) {
        best.score = others.iter().map(|other| other.score).fold(best.score, f32::max);
    }
    own != (true, true) && is_alone
}

/// Whether the question leaves out what tells the best entry's wording from a rival's.
fn is_ambiguous(ranked: &[Match]) -> bool {
    let [best, others @ ..] = ranked else { return false };
    let holds_question = |candidate: &Match| candidate.signals.wording_coverage >= WHOLE_SHARE;
    let is_rival = |other: &&Match| {
        other.group != best.group
            && best.score - other.score < NARROW_LEAD
            && other.entry.lead() != best.entry.lead()
    };
    holds_question(best) && others.iter().filter(is_rival).any(holds_question)
}

/// Whether the question names a column, and fits two rows that differ in it. Rows that are scopes
/// are asked about as such.
fn leaves_row_open(ranked: &[Match], catalog: &Catalog) -> bool {
    let [best, others @ ..] = ranked else { return false };
    let asked_cell = |each: &Match| {
        let named = each.parts.iter().find(|cell| cell.name_echo >= WHOLE_SHARE);
        named.filter(|_| each.signals.coverage >= WHOLE_SHARE).map(|cell| cell.part.text.clone())
    };
    let Some(own) = asked_cell(best) else { return false };
    let rivals = others.iter().filter(|other| best.score - other.score < NARROW_LEAD);
    groups::scopes_of(best, catalog).is_empty()
        && rivals.filter_map(asked_cell).any(|other| other != own)
}

/// Whether the question is a wording with one Chinese word replaced by a word that the documents
/// lack. The models read a word and its opposite as nearly the same.
fn swaps_a_word(best: &Match, question: &str) -> bool {
    let letters = |text: &str| text::bare(text).chars().collect::<Vec<_>>();
    let is_word = |own: &[char]| matches!(own.len(), 1 | 2) && own.iter().all(|c| text::is_han(*c));
    let is_swapped = |wording: &str| {
        let (asked, written) = (letters(question), letters(wording));
        let (mut asked, mut written, length) = (&asked[..], &written[..], asked.len());
        while let ([a, a_rest @ ..], [b, b_rest @ ..]) = (asked, written)
            && a == b
        {
            (asked, written) = (a_rest, b_rest);
        }
        while let ([a_rest @ .., a], [b_rest @ .., b]) = (asked, written)
            && a == b
        {
            (asked, written) = (a_rest, b_rest);
        }
        is_word(asked) && is_word(written) && length > 2 * asked.len()
    };
    best.signals.unknown_share >= UNKNOWN_SHARE
        && best.stages.rerank.is_none_or(|judged| judged.score < SURE_LOGIT)
        && best.entry.all_wordings().any(is_swapped)
}

/// The judge reads such a question poorly: it is a word or two, and the entry is steps or cells.
fn names_one(ranked: &[Match], is_code_alone: bool) -> bool {
    let [best, others @ ..] = ranked else { return false };
    let is_named = |Match { signals, .. }: &Match| {
        is_code_alone && signals.code_in_title > 0.0
            || signals.coverage.min(signals.row_echo).min(signals.column_echo) >= WHOLE_SHARE
    };
    is_named(best) && !others.iter().any(|other| other.group != best.group && is_named(other))
}

struct Codes {
    /// Each with whether it is the code of an error.
    asked: Vec<(String, bool)>,
    /// Each number that names a thing, such as `2.5g` or `3号楼`, with what follows it.
    sizes: Vec<(String, String)>,
}

impl Codes {
    fn in_question(folded: &str, words: &Words) -> Self {
        let is_error =
            |code: &str| words.error_prefixes.iter().any(|prefix| prefix == letters(code));
        let mut asked: Vec<_> = analysis::codes(folded)
            .into_iter()
            .map(|code| (is_error(&code), code))
            .map(|(is_error, code)| (code, is_error))
            .collect();
        let numbered =
            regex!("(?:错误|报错|故障|代码|[错故]..?码|error|code)[ :#]*([0-9]{2,6})(?-u:\\b)")
                .captures_iter(folded);
        asked.extend(numbered.map(|parts| (parts[1].to_owned(), true)));
        Self { asked, sizes: sizes_in(folded) }
    }

    /// Whether the question gives a code that this entry lacks, or in place of which it has another.
    fn are_missed_by(&self, candidate: &Match) -> bool {
        if self.asked.is_empty() && self.sizes.is_empty() {
            return false;
        }
        let entry = &candidate.entry;
        let folded =
            text::fold(&format!("{} {}", entry.passage.headings.join(" "), entry.searched_text()));
        let (held, terms) = (analysis::codes(&folded), analysis::terms(&folded));
        let holds = |code: &str| terms.iter().any(|term| term.text() == code);
        let has_rival = |code: &str| held.iter().any(|other| letters(other) == letters(code));
        let errors = || self.asked.iter().filter(|(_, is_error)| *is_error);
        let is_other_size = |size: &(String, String)| {
            let titled = sizes_in(&text::fold(entry.lead().unwrap_or(entry.passage.title())));
            entry.shape != Shape::Band
                && titled.iter().any(|(_, unit)| *unit == size.1)
                && !sizes_in(&folded).contains(size)
        };
        self.sizes.iter().any(is_other_size)
            || errors().next().is_some() && !errors().any(|(code, _)| holds(code))
            || self
                .asked
                .iter()
                .any(|(code, is_error)| !is_error && !holds(code) && has_rival(code))
    }

    fn have_unknown_error(&self, index: &KeywordIndex) -> bool {
        self.asked
            .iter()
            .any(|(code, is_error)| *is_error && index.passages_with(IndexedPart::Text, code) == 0)
    }
}

fn letters(code: &str) -> &str {
    code.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn sizes_in(folded: &str) -> Vec<(String, String)> {
    let sizes = regex!(r"([0-9]+(?:\.[0-9]+)?) ?(?:([gmt])b?(?-u:\b)|(号楼|号线|栋))")
        .captures_iter(folded);
    sizes
        .map(|parts| {
            let (_, [number, unit]) = parts.extract();
            (number.to_owned(), unit.to_owned())
        })
        .collect()
}
