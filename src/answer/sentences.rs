//! Chooses the sentence or two, or the list of steps, that a question asks for.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use super::words::Words;
use crate::knowledge::{Part, only_counts};
use crate::text;

/// A sentence that trails the best by less than this may well be the one that was wanted.
const NEAR: f32 = 1.8;
const MAX_SENTENCES: usize = 3;
const MAX_LISTED_LINES: usize = 12;
/// A shorter answer is given the sentence after it too, which usually qualifies it.
const SHORT_CHARS: usize = 36;
/// A clause up to this many columns is given whole, so that no condition or exception is lost.
const WHOLE_WIDTH: usize = 300;
/// Sentences that are only near the best are added while the answer stays within this.
const MAX_NEAR_CHARS: usize = 300;

pub struct Wanted<'a> {
    pub folded_question: &'a str,
    /// The best part with the kind of fact that is asked for, such as a price or a number.
    pub of_kind: Option<usize>,
    /// Whether the user has had some of these parts, and so wants a detail.
    pub is_follow_up: bool,
    /// Whether the question is the entry's heading, which is answered from the top.
    pub is_heading: bool,
}

/// Positions among `parts`, of which `ranked` gives the usable ones with their scores, best first.
pub fn choose(
    parts: &[Part],
    ranked: &[(usize, f32)],
    wanted: &Wanted,
    words: &Words,
) -> BTreeSet<usize> {
    let Wanted { folded_question, of_kind, is_follow_up, is_heading } = *wanted;
    let Some(&(best, best_score)) = ranked.first() else { return BTreeSet::new() };
    let is_usable = |at: &usize| ranked.iter().any(|(usable, _)| usable == at);
    let is_step = |at: usize| parts.get(at).is_some_and(|part| part.is_step);
    let ends_in_colon = |at: usize| parts[at].text.ends_with([':', '：']);
    let is_fallback = |at: usize| {
        parts.get(at).is_some_and(|part| words.fallback.are_in(&text::fold(&part.text)))
    };
    // Advice that goes on with "if it still fails" is given from its start, one step at a time.
    let first = (0..=best).rev().find(|at| !is_fallback(*at)).filter(is_usable).unwrap_or(best);
    if (is_fallback(best) || is_fallback(best + 1)) && !words.fallback.are_in(folded_question) {
        let start =
            (first.saturating_sub(1)..=first).find(|at| parts[*at].opens_line).unwrap_or(first);
        return (start..=first).filter(is_usable).collect();
    }
    if !is_follow_up && parts.iter().map(|part| part.text.width()).sum::<usize>() <= WHOLE_WIDTH {
        return (0..parts.len()).filter(is_usable).collect();
    }
    let opening = (is_heading && !is_follow_up).then_some(0);
    let mut chosen = BTreeSet::from_iter([best].into_iter().chain(of_kind).chain(opening));
    for (at, score) in ranked[1..].iter().take(MAX_SENTENCES - 1) {
        let texts = || chosen.iter().chain([at]).map(|at| parts[*at].text.as_str());
        let is_near = best_score - score < NEAR
            && texts().map(text::char_count).sum::<usize>() <= MAX_NEAR_CHARS;
        // While the answer is short, one sentence too many costs less than one too few.
        let has_room =
            !is_follow_up && !is_step(*at) && texts().map(str::width).sum::<usize>() <= WHOLE_WIDTH;
        chosen.extend((is_near || has_room).then_some(*at));
    }
    for at in chosen.clone() {
        let leans_back = |at: usize| {
            parts.get(at).is_some_and(|part| {
                !part.is_step && words.leans_back.are_in(&text::fold(&part.text))
            })
        };
        chosen.extend(at.checked_sub(1).filter(|_| leans_back(at)));
        chosen.extend((at == best && leans_back(at + 1)).then_some(at + 1));
    }
    if chosen.len() == 1
        && text::char_count(&parts[best].text) < SHORT_CHARS
        && !is_step(best)
        && !is_step(best + 1)
    {
        chosen.insert(best + 1);
    }
    chosen.retain(is_usable);
    for at in chosen.clone() {
        // One step is enough only for a question about a detail of it.
        let wants_all = words.asks_how.are_in(folded_question)
            || ranked.get(1).is_none_or(|(_, second)| best_score - second < 1.5 * NEAR);
        if is_step(at) && wants_all
            || is_step(at + 1) && !is_step(at) && (ends_in_colon(at) || at == best)
        {
            let first = (0..=at).rev().take_while(|at| is_step(*at)).last().unwrap_or(at + 1);
            chosen.extend(first.checked_sub(1).filter(|above| ends_in_colon(*above)));
            chosen.extend((first..).take_while(|at| is_step(*at)));
        } else if ends_in_colon(at) {
            chosen.extend(
                (at + 1..parts.len()).take(MAX_LISTED_LINES).take_while(|at| parts[*at].opens_line),
            );
        }
        // An item of a list says nothing without the words that introduce the list.
        let is_item = |at: &usize| parts[*at].is_step || is_numbered(&parts[*at].text);
        let stem = (0..=at).rev().find(|at| !is_item(at));
        chosen.extend(stem.filter(|stem| ends_in_colon(*stem)));
    }
    chosen
}

fn is_numbered(sentence: &str) -> bool {
    regex!(r"^[(（]([一二三四五六七八九十]{1,3}|[0-9]{1,2}|[a-z])[)）]").is_match(sentence)
}

/// Whether a sentence only leads up to what follows it.
pub fn announces(sentence: &str, words: &Words) -> bool {
    sentence.ends_with([':', '：']) || words.points_down.are_in(&text::fold(sentence))
}

/// What follows the last sentence told, up to the step after next. Empty if that is another matter.
pub fn next_to_try<'a>(parts: &'a [Part], told: &[String], words: &Words) -> &'a [Part] {
    let is_fallback = |part: &Part| words.fallback.are_in(&text::fold(&part.text));
    let Some(last) = parts.iter().rposition(|part| told.contains(&part.text)) else { return &[] };
    let rest = &parts[last + 1..];
    let line = &rest[..rest
        .iter()
        .position(|part| part.opens_line && !is_fallback(part) && !part.is_step)
        .unwrap_or(rest.len())];
    let mut fallbacks = (0..line.len()).filter(|at| is_fallback(&line[*at]));
    match (fallbacks.next(), fallbacks.next()) {
        (Some(_), next) => &line[..next.unwrap_or(line.len())],
        (None, _)
            if line.first().is_some_and(|part| words.advises.are_in(&text::fold(&part.text))) =>
        {
            line
        }
        (None, _) => &[],
    }
}

pub fn joined<'a>(parts: impl Iterator<Item = &'a Part>) -> String {
    let (mut text, mut follows_step) = (String::new(), false);
    for part in parts {
        let is_unfinished = !text.ends_with(['。', '！', '？', '；', '.', '!', '?', '”', '）']);
        if !text.is_empty()
            && (part.is_step || follows_step || is_unfinished || only_counts(&part.text))
        {
            text.push('\n');
        } else if text.ends_with(|c: char| c.is_ascii()) {
            text.push(' ');
        }
        text += &part.text;
        follows_step = part.is_step;
    }
    text
}
