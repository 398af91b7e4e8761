//! Learns from the candidates' own wordings which of them a question is most like.
//!
//! Nearest-wording matching is misled by what all of them share. A regression weighs each wording
//! against those of the other entries. It is fitted for each question, on the candidates alone, so
//! it needs no stored model, costs the same in a sheet of any size, and knows a new wording at once.

use std::collections::HashMap;

use super::matches::Match;
use crate::models::ridge::Ridge;
use crate::models::vectors::dot;
use crate::text;

/// The fit's time grows with the cube of this.
const MAX_EXAMPLES: usize = 600;
/// An entry with fewer wordings is also represented by its sentences.
const FEW_WORDINGS: usize = 4;
const HELD_OUT_EXAMPLES: usize = 30;

struct Example<'a> {
    candidate: usize,
    text: String,
    vector: &'a [f32],
}

/// Sets `regression`, `regression_ratio` and `wording_density`.
pub fn add_signals(candidates: &mut [Match], question: &str, query_vector: &[f32]) {
    let mut counts: Vec<usize> =
        candidates.iter().map(|candidate| candidate.entry.all_wordings().count()).collect();
    counts.sort_unstable();
    let wording_density =
        ((counts.get(counts.len() / 2).copied().unwrap_or(0) as f32 - 3.0) / 4.0).clamp(0.0, 1.0);
    let examples = examples(candidates, query_vector);
    let size = examples.len();
    let spelling =
        spelling_likenesses(examples.iter().map(|example| example.text.as_str()).chain([question]));
    let vector = |at: usize| examples.get(at).map_or(query_vector, |example| example.vector);
    let likeness = |a: usize, b: usize| spelling[a][b] + dot(vector(a), vector(b)).max(0.0).powi(2);
    let ridge = Ridge::fit(size, likeness);
    let total = |weights: &[f32], candidate: usize| -> f32 {
        weights
            .iter()
            .zip(&examples)
            .filter(|(_, example)| example.candidate == candidate)
            .map(|(weight, _)| weight)
            .sum()
    };
    let weights = ridge.solve((0..size).map(|at| likeness(size, at)).collect());
    // What one of the desk's own wordings would score for its entry, had it been left out of the fit.
    let held_out = (0..size)
        .step_by(size.div_ceil(HELD_OUT_EXAMPLES).max(1))
        .filter(|_| wording_density > 0.0)
        .map(|at| {
            let column = ridge.solve((0..size).map(|other| f32::from(other == at)).collect());
            1.0 - total(&column, examples[at].candidate) / column[at]
        });
    let held_out: Vec<f32> = held_out.collect();
    let usual = (held_out.iter().sum::<f32>() / held_out.len().max(1) as f32).max(0.3);
    let scores: Vec<f32> =
        (0..candidates.len()).map(|candidate| total(&weights, candidate)).collect();
    for (candidate, score) in candidates.iter_mut().zip(scores) {
        candidate.signals.regression = score;
        candidate.signals.regression_ratio = wording_density * score / usual;
        candidate.signals.wording_density = wording_density;
    }
}

fn examples<'a>(candidates: &'a [Match], query_vector: &[f32]) -> Vec<Example<'a>> {
    let mut each: Vec<Vec<Example>> = Vec::new();
    for (at, candidate) in candidates.iter().enumerate() {
        let wording_count = candidate.entry.all_wordings().count();
        let facets = candidate
            .entry
            .facets()
            .into_iter()
            .enumerate()
            .take(if wording_count < FEW_WORDINGS { usize::MAX } else { wording_count });
        let vector = |facet: usize| candidate.vectors.get(facet).map_or(&[][..], Vec::as_slice);
        let mut own: Vec<Example> = facets
            .map(|(facet, text)| Example { candidate: at, text, vector: vector(facet) })
            .collect();
        own.sort_by(|a, b| dot(b.vector, query_vector).total_cmp(&dot(a.vector, query_vector)));
        own.truncate(if wording_count < FEW_WORDINGS { 5 } else { usize::MAX });
        each.push(own);
    }
    let fits =
        |cap: &usize| each.iter().map(|own| own.len().min(*cap)).sum::<usize>() <= MAX_EXAMPLES;
    let cap = (1..MAX_EXAMPLES).take_while(fits).last().unwrap_or(1);
    each.into_iter().flat_map(|own| own.into_iter().take(cap)).collect()
}

/// The lower triangle of the cosines between the texts' runs of characters, weighted by rarity.
fn spelling_likenesses<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Vec<f32>> {
    let (mut ids, mut holders): (HashMap<String, usize>, Vec<Vec<usize>>) = Default::default();
    let mut likenesses: Vec<Vec<f32>> = Vec::new();
    for (at, text) in texts.enumerate() {
        for run in runs(&text::fold(text::first_chars(text, 150))) {
            let id = *ids.entry(run).or_insert(holders.len());
            holders.resize(holders.len().max(id + 1), Vec::new());
            if holders[id].last() != Some(&at) {
                holders[id].push(at);
            }
        }
        likenesses.push(vec![0.0; at + 1]);
    }
    for holders in holders {
        let rarity = 1.0 + ((1 + likenesses.len()) as f32 / (1 + holders.len()) as f32).ln();
        for (position, later) in holders.iter().enumerate() {
            holders[..=position]
                .iter()
                .for_each(|earlier| likenesses[*later][*earlier] += rarity * rarity);
        }
    }
    let lengths: Vec<f32> =
        likenesses.iter().map(|row| row[row.len() - 1].sqrt().max(f32::EPSILON)).collect();
    for (row, own) in likenesses.iter_mut().zip(&lengths) {
        row.iter_mut().zip(&lengths).for_each(|(value, other)| *value /= own * other);
    }
    likenesses
}

/// One or two Chinese characters, or two to five letters with the spaces around their word.
fn runs(folded: &str) -> Vec<String> {
    let mut runs = Vec::new();
    for word in
        regex!(r"\p{Han}+|[[\p{L}\p{N}]--\p{Han}]+").find_iter(folded).map(|word| word.as_str())
    {
        let (padded, lengths) = if word.starts_with(text::is_han) {
            (word.to_owned(), 1..=2)
        } else {
            (format!(" {word} "), 2..=5)
        };
        let letters: Vec<char> = padded.chars().collect();
        runs.extend(lengths.flat_map(|length| letters.windows(length).map(String::from_iter)));
    }
    runs
}
