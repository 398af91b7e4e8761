//! The matches that go to a chat model with a question. It chooses better than a ranking does.

use std::collections::HashSet;

use anyhow::Result;

use crate::index::{Request, Snapshot};
use crate::knowledge::catalog::ScopeId;
use crate::rank::{Match, Ranker, Ranking};
use crate::text;

/// The right entry is nearly always among this many.
const MAX_PASSAGES: usize = 16;
/// An internal entry makes the whole reply one for staff, so it goes only if it is at least this likely.
const INTERNAL_PROBABILITY: f32 = 0.1;
const MAX_COMPARED_SCOPES: usize = 8;
const PASSAGES_PER_SCOPE: usize = 2;

/// The best that fit within a budget of characters, and always one. For a question that `compares`,
/// each scope's best come first. No provider gets a row about a person.
pub fn briefing(
    snapshot: &Snapshot,
    ranker: &Ranker,
    ranking: &Ranking,
    compares: bool,
    budget_chars: usize,
) -> Result<Vec<Match>> {
    let mut by_scope: Vec<(usize, Match)> = Vec::new();
    for scope in compared_scopes(ranking).into_iter().filter(|_| compares).take(MAX_COMPARED_SCOPES)
    {
        let request =
            Request { scope: ranking.catalog.names(&[scope]), ..Request::new(&ranking.scope.rest) };
        if request.question.contains(char::is_alphanumeric) {
            by_scope.extend(
                ranker
                    .rank(snapshot, &request)?
                    .matches
                    .into_iter()
                    .take(PASSAGES_PER_SCOPE)
                    .enumerate(),
            );
        }
    }
    by_scope.sort_by_key(|(rank, _)| *rank);

    let (mut seen, mut spent) = (HashSet::new(), 0);
    let all = by_scope.into_iter().map(|(_, each)| each).chain(ranking.shown().cloned());
    let fits = |each: &Match| {
        let size = text::char_count(&each.entry.passage.numbered(1));
        let fits = spent == 0 || spent + size <= budget_chars;
        spent += if fits { size } else { 0 };
        fits
    };
    let may_go = |each: &Match| {
        each.entry
            .passage
            .restriction
            .is_none_or(|own| !own.is_about_a_person() && each.probability >= INTERNAL_PROBABILITY)
    };
    Ok(all
        .filter(|each| may_go(each) && seen.insert(each.id))
        .filter(fits)
        .take(MAX_PASSAGES)
        .collect())
}

/// Those that the question names, if it names several, and else all of the kind that its matches have.
fn compared_scopes(ranking: &Ranking) -> Vec<ScopeId> {
    let (catalog, named) = (&ranking.catalog, &ranking.scope.scopes);
    let Some(like) = ranking.matches.iter().find_map(|each| catalog.labels(each.id).first()) else {
        return Vec::new();
    };
    let alike = (0..catalog.scopes.len()).filter(|scope| catalog.are_alike(*scope, *like));
    let own: Vec<ScopeId> = alike.clone().filter(|scope| named.contains(scope)).collect();
    if own.len() > 1 { own } else { alike.collect() }
}
