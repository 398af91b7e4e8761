//! The fitted weights that turn signals into a rank and into a probability of being right.
//!
//! `scripts/fit.py` writes them, and `docs/architecture.md` says on what.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::matches::Match;
use super::signals::{Signals, Weight};
use crate::settings::resources::{self, Resources};

/// The lead of a match that has no rival.
const MAX_LEAD: f32 = 5.0;
/// That of five wordings for each entry.
const LISTED_DENSITY: f32 = 0.5;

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

    /// Gives the first of these ranked matches its fitted probability, within the bounds. The others
    /// get theirs in the ratio of the ranking's softmax.
    pub fn estimate(&self, stages: Stages, matches: &mut [Match], bounds: RangeInclusive<f32>) {
        let [best, others @ ..] = &*matches else { return };
        let mut log_odds = self.of(stages).log_odds(best, others);
        // A desk's own wordings say what an entry is for, and the judge reads only one of them. So
        // where it lists several, the fit without the judge counts for half.
        let is_listed =
            best.signals.wording_density >= LISTED_DENSITY && best.entry.prepared.is_empty();
        if stages == Stages::Rerank && is_listed {
            log_odds = log_odds.midpoint(self.hybrid.log_odds(best, others));
        }
        let fitted = 1.0 / (1.0 + (-log_odds).exp());
        let (probability, top_score) = (fitted.clamp(*bounds.start(), *bounds.end()), best.score);
        for each in matches {
            each.probability = probability * (each.score - top_score).min(0.0).exp();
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

    /// That the best match is right.
    fn log_odds(&self, best: &Match, others: &[Match]) -> f32 {
        let rivals = others.iter().filter(|other| other.group != best.group);
        let leads = rivals.map(|rival| self.score(&best.signals) - self.score(&rival.signals));
        let signals = Signals {
            constant: 1.0,
            lead: leads.clone().fold(MAX_LEAD, f32::min).max(0.0),
            share: 1.0 / (1.0 + leads.map(|lead| (-lead).exp()).sum::<f32>()),
            ..best.signals
        };
        signals.weighted_sum(&self.confidence)
    }
}
