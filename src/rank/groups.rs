//! Which matches are no rivals of each other, and which are meant for the scope in use.

use super::matches::Match;
use crate::knowledge::catalog::{Catalog, ScopeId, ScopeReading};
use crate::text::{self, Pairs};

/// Two entries are one in other words if their questions and their answers are this alike.
const ALIKE_QUESTIONS: f32 = 0.7;
const ALIKE_ANSWERS: f32 = 0.5;
/// A scope that was named earlier says less about this question than one that it names.
const EARLIER_SCOPE_WEIGHT: f32 = 0.6;

/// Its labels, and the scopes that have a column in its row.
pub fn scopes_of(candidate: &Match, catalog: &Catalog) -> Vec<ScopeId> {
    let columns =
        candidate.entry.value_fields().flat_map(|field| catalog.spellings.named_in(&field.name));
    catalog.labels(candidate.id).iter().copied().chain(columns).collect()
}

/// Sets each one's `group`, and the signal `scoped`.
pub fn relate(candidates: &mut [Match], catalog: &Catalog, reading: &ScopeReading) {
    let answers: Vec<(Pairs, String)> = candidates
        .iter()
        .map(|candidate| text::identity(&candidate.entry.body()))
        .map(|answer| (Pairs::of(&answer), answer))
        .collect();
    for at in 0..candidates.len() {
        let (earlier, [candidate, ..]) = candidates.split_at_mut(at) else { continue };
        let twins = catalog.twins(candidate.id);
        let (own_pairs, own_answer) = &answers[at];
        let is_same = |other: &Match, (pairs, answer): &(Pairs, String)| {
            let are_asked_alike = || {
                other
                    .entry
                    .lead()
                    .zip(candidate.entry.lead())
                    .is_some_and(|(a, b)| text::likeness(a, b) > ALIKE_QUESTIONS)
            };
            twins.contains(&other.id)
                || are_of_asked_section(candidate, other)
                || answer == own_answer
                || pairs.likeness(own_pairs) > ALIKE_ANSWERS && are_asked_alike()
        };
        let same = earlier.iter().zip(&answers).find(|(other, answer)| is_same(other, answer));
        candidate.group = same.map_or(candidate.id, |(other, _)| other.group);
        let is_in_use =
            |scopes: Vec<ScopeId>| scopes.iter().any(|scope| reading.scopes.contains(scope));
        let is_scoped = !reading.scopes.is_empty()
            && (is_in_use(scopes_of(candidate, catalog))
                || is_in_use(catalog.spellings.named_in(&candidate.entry.passage.text)));
        let weight = if reading.names_scope { 1.0 } else { EARLIER_SCOPE_WEIGHT };
        candidate.signals.scoped = f32::from(is_scoped) * weight;
    }
}

fn are_of_asked_section(one: &Match, other: &Match) -> bool {
    let (a, b) = (&one.entry.passage, &other.entry.passage);
    one.is_part_of_asked
        && other.is_part_of_asked
        && (&a.file, &a.headings) == (&b.file, &b.headings)
}
