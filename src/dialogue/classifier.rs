//! Learns intents from example messages by kernel ridge regression.
//!
//! Nearest-example matching is misled by a shared topic. Regression weighs each example against
//! those of the other intents, and with a few hundred of them it trains in milliseconds.

use std::collections::HashSet;

use crate::models::ridge::Ridge;
use crate::models::vectors::dot;
use crate::text;
use crate::turn::Intent;

/// A search scores this much more than it is fitted to, and never less than the floor.
const SEARCH_LEAD: f32 = 0.1;
const SEARCH_FLOOR: f32 = 0.33;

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
        let ridge =
            Ridge::fit(features.len(), |row, column| features[row].likeness(&features[column]));
        let mut weights: Vec<(Intent, Vec<f32>)> = Vec::new();
        for (_, intent) in examples {
            if weights.iter().all(|(known, _)| known != intent) {
                weights.push((
                    intent.clone(),
                    ridge.solve(
                        examples.iter().map(|(_, other)| f32::from(other == intent)).collect(),
                    ),
                ));
            }
        }
        Self { examples: features, weights }
    }

    /// A message like no example is a search, which can at least say so.
    pub fn likeliest(&self, message: &str, vector: Vec<f32>) -> Option<Intent> {
        let message = Features::new(message, vector);
        let likenesses: Vec<f32> =
            self.examples.iter().map(|example| example.likeness(&message)).collect();
        let scores = self.weights.iter().map(|(intent, weights)| {
            let score = dot(weights, &likenesses);
            let is_search = *intent == Intent::SEARCH;
            (if is_search { SEARCH_FLOOR.max(score + SEARCH_LEAD) } else { score }, intent)
        });
        scores.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, intent)| intent.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_that_shares_only_a_particle_with_an_example_is_a_search() {
        let examples = [("我的报告", Intent::CHAT), ("滤网怎么洗", Intent::SEARCH)];
        let examples = examples.map(|(text, intent)| (text.to_owned(), intent));
        let classifier = Classifier::train(&examples, Vec::new());
        assert_eq!(classifier.likeliest("他的笔", Vec::new()), Some(Intent::SEARCH));
        assert_eq!(classifier.likeliest("我的报告呢", Vec::new()), Some(Intent::CHAT));
    }
}
