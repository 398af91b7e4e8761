//! Learns intents from example messages by kernel ridge regression.
//!
//! Nearest-example matching is misled by a shared topic. Regression weighs each example against
//! those of the other intents, and with a few hundred of them it trains in milliseconds.

use std::collections::HashSet;

use crate::models::vectors::dot;
use crate::text;
use crate::turn::Intent;

/// Keeps near-duplicate examples from receiving huge opposite weights.
const RIDGE: f32 = 0.3;

pub struct Classifier {
    examples: Vec<Features>,
    /// For each intent, one weight for each example.
    weights: Vec<(Intent, Vec<f32>)>,
}

struct Features {
    /// Characters, pairs of them, and English words.
    grams: HashSet<String>,
    /// Empty when there is no embedder.
    vector: Vec<f32>,
}

impl Features {
    fn new(message: &str, vector: Vec<f32>) -> Self {
        let folded = text::fold(message);
        let tokens: Vec<&str> =
            regex!(r"[a-z]+|[\w?]").find_iter(&folded).map(|token| token.as_str()).collect();
        let grams = tokens
            .iter()
            .map(|token| (*token).to_owned())
            .chain(tokens.windows(2).map(<[&str]>::concat));
        Self { grams: grams.collect(), vector }
    }

    fn likeness(&self, other: &Self) -> f32 {
        let shared = self.grams.intersection(&other.grams).count() as f32;
        let spelling = shared / ((self.grams.len() * other.grams.len()).max(1) as f32).sqrt();
        spelling + dot(&self.vector, &other.vector).max(0.0).powi(2)
    }
}

impl Classifier {
    /// `vectors` has one embedding for each example, or none at all.
    pub fn train(examples: &[(String, Intent)], vectors: Vec<Vec<f32>>) -> Self {
        let mut vectors = vectors.into_iter();
        let features: Vec<Features> = examples
            .iter()
            .map(|(text, _)| Features::new(text, vectors.next().unwrap_or_default()))
            .collect();
        let factor = cholesky(features.len(), |row, column| {
            features[row].likeness(&features[column]) + if row == column { RIDGE } else { 0.0 }
        });
        let mut weights: Vec<(Intent, Vec<f32>)> = Vec::new();
        for (_, intent) in examples {
            if weights.iter().all(|(known, _)| known != intent) {
                weights.push((
                    intent.clone(),
                    solve(
                        &factor,
                        examples.iter().map(|(_, other)| f32::from(other == intent)).collect(),
                    ),
                ));
            }
        }
        Self { examples: features, weights }
    }

    /// A message like no example is a search, which can at least say so.
    pub fn likeliest(&self, message: &str, vector: Vec<f32>) -> Option<Intent> {
        const SEARCH_LEAD: f32 = 0.1;
        let message = Features::new(message, vector);
        let likenesses: Vec<f32> =
            self.examples.iter().map(|example| example.likeness(&message)).collect();
        let scores = self.weights.iter().map(|(intent, weights)| {
            let lead = if *intent == Intent::SEARCH { SEARCH_LEAD } else { 0.0 };
            (dot(weights, &likenesses) + lead, intent)
        });
        scores.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, intent)| intent.clone())
    }
}

/// The rows of the lower triangle `L` for which `L Lᵀ` is the given symmetric matrix.
fn cholesky(size: usize, matrix: impl Fn(usize, usize) -> f32) -> Vec<Vec<f32>> {
    let mut rows: Vec<Vec<f32>> = Vec::with_capacity(size);
    for index in 0..size {
        let mut row = Vec::with_capacity(index + 1);
        for (column, above) in rows.iter().enumerate() {
            row.push((matrix(index, column) - dot(&row, above)) / above[column]);
        }
        row.push((matrix(index, index) - dot(&row, &row)).max(RIDGE / 2.0).sqrt());
        rows.push(row);
    }
    rows
}

/// Solves `L Lᵀ x = values` by substituting forward and then back.
fn solve(factor: &[Vec<f32>], mut values: Vec<f32>) -> Vec<f32> {
    for (index, row) in factor.iter().enumerate() {
        values[index] = (values[index] - dot(&row[..index], &values)) / row[index];
    }
    for (index, row) in factor.iter().enumerate().rev() {
        values[index] /= row[index];
        let solved = values[index];
        values.iter_mut().zip(&row[..index]).for_each(|(value, entry)| *value -= entry * solved);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solver_inverts_a_known_matrix() {
        let matrix = [[4.0, 2.0, 0.0], [2.0, 5.0, 1.0], [0.0, 1.0, 3.0]];
        let solved = solve(&cholesky(3, |row, column| matrix[row][column]), vec![0.0, -5.0, 7.0]);
        assert_eq!(
            solved.iter().map(|x| (x * 1000.0).round()).collect::<Vec<_>>(),
            [1000.0, -2000.0, 3000.0]
        );
    }
}
