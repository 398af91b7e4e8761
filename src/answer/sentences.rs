//! Chooses the sentence or two, or the list of steps, that a question asks for.

use std::collections::BTreeSet;

use super::words::Words;
use crate::knowledge::Part;
use crate::text;

/// A sentence that trails the best by less than this may well be the one that was wanted.
const NEAR: f32 = 1.8;
const MAX_SENTENCES: usize = 3;
const MAX_LISTED_LINES: usize = 12;
/// A shorter answer is given the sentence after it too, which usually qualifies it.
const SHORT_CHARS: usize = 36;

/// Positions among `parts`, of which `ranked` gives the usable ones with their scores, best first.
pub fn choose(
    parts: &[Part],
    ranked: &[(usize, f32)],
    folded_question: &str,
    words: &Words,
) -> BTreeSet<usize> {
    let Some(&(best, best_score)) = ranked.first() else { return BTreeSet::new() };
    let is_usable = |at: &usize| ranked.iter().any(|(usable, _)| usable == at);
    let is_step = |at: usize| parts.get(at).is_some_and(|part| part.is_step);
    let announces = |at: usize| parts[at].text.ends_with([':', '：']);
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
    let mut chosen = BTreeSet::from([best]);
    let near = ranked[1..].iter().take_while(|(_, score)| best_score - score < NEAR);
    chosen.extend(near.take(MAX_SENTENCES - 1).map(|(at, _)| *at));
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
            || is_step(at + 1) && !is_step(at) && (announces(at) || at == best)
        {
            let first = (0..=at).rev().take_while(|at| is_step(*at)).last().unwrap_or(at + 1);
            chosen.extend(first.checked_sub(1).filter(|above| announces(*above)));
            chosen.extend((first..).take_while(|at| is_step(*at)));
        } else if announces(at) {
            chosen.extend(
                (at + 1..parts.len()).take(MAX_LISTED_LINES).take_while(|at| parts[*at].opens_line),
            );
        }
    }
    chosen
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
        if !text.is_empty() && (part.is_step || follows_step || is_unfinished) {
            text.push('\n');
        } else if text.ends_with(|c: char| c.is_ascii()) {
            text.push(' ');
        }
        text += &part.text;
        follows_step = part.is_step;
    }
    text
}
