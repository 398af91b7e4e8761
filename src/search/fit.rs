//! The fitted weights that turn signals into a rank and into a probability of being right.
//!
//! `scripts/fit.py` writes them, and `docs/measurements.md` says on what.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::candidate::{Candidate, Signals};
use crate::passage::Confidence;
use crate::settings::Thresholds;
use crate::settings::resources::{self, Resources};

/// `evidence` is a line through a desk's bar at `FOUND_EVIDENCE` and this point, so thresholds
/// written for it keep their meaning.
const NONE: (f32, f32) = (0.18, -9.0);
const FOUND_EVIDENCE: f32 = -0.7;
/// The probability that an answer needs at a small desk, at one with many wordings, and at a large one.
const BARS: [f32; 3] = [0.5, 0.6, 0.65];
const SMALL_DESK_ENTRIES: f32 = 250.0;
const LARGE_DESK_ENTRIES: f32 = 1000.0;
const MAX_LEAD: f32 = 5.0;

/// Which stages ran. Each has its own fit.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Stages {
    Keyword,
    Vector,
    Hybrid,
    Rerank,
    KeywordRerank,
}

#[derive(Deserialize)]
pub struct Fits(HashMap<Stages, Fit>);

#[derive(Default, Deserialize)]
pub struct Fit {
    rank: Weights,
    confidence: Weights,
}

/// For each signal, its weight, and what is added to that where entries have many wordings.
#[derive(Default, Deserialize)]
struct Weights(HashMap<String, (f32, f32)>);

impl Weights {
    fn apply(&self, signals: &Signals) -> f32 {
        let richness = signals.get("richness").copied().unwrap_or(0.0);
        let weighed = signals.iter().filter_map(|(name, value)| {
            self.0.get(*name).map(|(plain, rich)| (plain + richness * rich) * value)
        });
        weighed.sum()
    }
}

impl Fits {
    pub fn load(resources: &Resources) -> Result<Self> {
        serde_json::from_str(&resources.text(resources::FIT)?)
            .with_context(|| resources.invalid(resources::FIT))
    }

    pub fn of(&self, stages: Stages) -> Result<&Fit> {
        self.0.get(&stages).with_context(|| t!("config.invalid", path = resources::FIT))
    }
}

impl Fit {
    /// Best first. Ties break by place, so that no order depends on which was indexed first.
    pub fn rank(&self, candidates: &mut [Candidate]) {
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.score = self.rank.apply(&candidate.signals));
        candidates.sort_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| a.entry.passage.cmp(&b.entry.passage))
        });
    }

    /// The log-odds that the first of these ranked candidates is right.
    pub fn log_odds(&self, candidates: &[Candidate]) -> Option<f32> {
        let (best, others) = candidates.split_first()?;
        let rivals = || {
            others
                .iter()
                .filter(|other| other.group != best.group)
                .map(|rival| best.score - rival.score)
        };
        let mut signals = best.signals.clone();
        signals.extend([
            ("constant", 1.0),
            ("lead", rivals().fold(MAX_LEAD, f32::min).max(0.0)),
            ("share", 1.0 / (1.0 + rivals().map(|lead| (-lead).exp()).sum::<f32>())),
        ]);
        Some(self.confidence.apply(&signals))
    }
}

/// The more texts there are, the likelier it is that one of them only looks like the answer.
pub fn bar(entry_count: u64, best: &Candidate) -> f32 {
    let [small, worded, large] = BARS;
    let size =
        (entry_count as f32 / SMALL_DESK_ENTRIES).log(LARGE_DESK_ENTRIES / SMALL_DESK_ENTRIES);
    let richness = best.signals.get("richness").copied().unwrap_or(0.0);
    small + f32::max((large - small) * size.clamp(0.0, 1.0), (worded - small) * richness)
}

pub fn evidence(log_odds: f32, bar: f32) -> f32 {
    let logit = |probability: f32| (probability / (1.0 - probability)).ln();
    let slope = (FOUND_EVIDENCE - NONE.1) / (logit(bar) - logit(NONE.0));
    FOUND_EVIDENCE + (log_odds - logit(bar)) * slope
}

pub fn level(evidence: Option<f32>, thresholds: Thresholds) -> Confidence {
    match evidence {
        Some(evidence) if evidence >= thresholds.found => Confidence::Found,
        Some(evidence) if evidence >= thresholds.none => Confidence::Uncertain,
        _ => Confidence::None,
    }
}
