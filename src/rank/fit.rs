//! The fitted weights that turn signals into a rank and into a probability of being right.
//!
//! `scripts/fit.py` writes them, and `docs/measurements.md` says on what.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::matches::Match;
use super::signals::{Signals, Weight};
use crate::settings::resources::{self, Resources};

/// The lead of a match that has no rival.
const MAX_LEAD: f32 = 5.0;

/// Which stages ran. Each has its own fit.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Stages {
    Keyword,
    Vector,
    Hybrid,
    Rerank,
    KeywordRerank,
}

#[derive(Deserialize)]
pub struct Fits {
    keyword: Fit,
    vector: Fit,
    hybrid: Fit,
    rerank: Fit,
    keyword_rerank: Fit,
}

#[derive(Deserialize)]
pub struct Fit {
    rank: Signals<Weight>,
    confidence: Signals<Weight>,
}

impl Fits {
    pub fn load(resources: &Resources) -> Result<Self> {
        serde_json::from_str(&resources.text(resources::FIT)?)
            .with_context(|| resources.invalid(resources::FIT))
    }

    pub fn of(&self, stages: Stages) -> &Fit {
        match stages {
            Stages::Keyword => &self.keyword,
            Stages::Vector => &self.vector,
            Stages::Hybrid => &self.hybrid,
            Stages::Rerank => &self.rerank,
            Stages::KeywordRerank => &self.keyword_rerank,
        }
    }
}

impl Fit {
    pub fn score(&self, signals: &Signals) -> f32 {
        signals.weighted_sum(&self.rank)
    }

    /// Best first. Ties break by place, so that no order depends on which was indexed first.
    pub fn rank(&self, matches: &mut [Match]) {
        matches.iter_mut().for_each(|each| each.score = self.score(&each.signals));
        matches.sort_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| a.entry.passage.cmp(&b.entry.passage))
        });
    }

    /// Gives the first of these ranked matches its fitted probability, within the bounds. The others
    /// get theirs in the ratio of the ranking's softmax.
    pub fn estimate(&self, matches: &mut [Match], bounds: RangeInclusive<f32>) {
        let Some(best) = matches.first() else { return };
        let leads = || {
            matches
                .iter()
                .filter(|other| other.group != best.group)
                .map(|rival| best.score - rival.score)
        };
        let signals = Signals {
            constant: 1.0,
            lead: leads().fold(MAX_LEAD, f32::min).max(0.0),
            share: 1.0 / (1.0 + leads().map(|lead| (-lead).exp()).sum::<f32>()),
            ..best.signals
        };
        let fitted = 1.0 / (1.0 + (-signals.weighted_sum(&self.confidence)).exp());
        let (probability, top_score) = (fitted.clamp(*bounds.start(), *bounds.end()), best.score);
        for each in matches {
            each.probability = probability * (each.score - top_score).min(0.0).exp();
        }
    }
}
