//! The probabilities that divide answering from offering, and offering from declining.

use crate::rank::Ranking;
use crate::settings::Thresholds;

// What an answer needs at a small desk, and at a large one.
const FOUND_AT_SMALL_DESK: f32 = 0.65;
const FOUND_AT_LARGE_DESK: f32 = 0.73;
/// Without the judge few probabilities are high, and a small desk would answer almost nothing.
const FOUND_WITHOUT_JUDGE: f32 = 0.5;
/// Among many wordings, a word or two in common is often chance.
const FOUND_BY_WORDINGS_ALONE: f32 = 0.6;
const SMALL_DESK_ENTRIES: f32 = 250.0;
const LARGE_DESK_ENTRIES: f32 = 500.0;
const NONE: f32 = 0.12;
const NONE_WITHOUT_JUDGE: f32 = 0.18;

pub struct Cutoffs {
    pub found: f32,
    pub none: f32,
}

impl Cutoffs {
    /// What the user has set, and else what suits the desk. The more texts there are, the likelier it
    /// is that one of them only looks like the answer.
    pub fn for_ranking(ranking: &Ranking, own: Thresholds) -> Self {
        let size = (ranking.entry_count as f32 / SMALL_DESK_ENTRIES)
            .log(LARGE_DESK_ENTRIES / SMALL_DESK_ENTRIES);
        let (least, none) = if ranking.reranked.is_empty() {
            let density = ranking.best().map_or(0.0, |best| best.signals.wording_density);
            let raised = (FOUND_BY_WORDINGS_ALONE - FOUND_WITHOUT_JUDGE) * density;
            (FOUND_WITHOUT_JUDGE + raised, NONE_WITHOUT_JUDGE)
        } else {
            (FOUND_AT_SMALL_DESK, NONE)
        };
        let found =
            own.found.unwrap_or(least + (FOUND_AT_LARGE_DESK - least) * size.clamp(0.0, 1.0));
        Self { found, none: own.none.unwrap_or(none.min(found)) }
    }

    /// Halfway between the two in log-odds. From here up, it is worth asking which scope is meant.
    pub fn midpoint(&self) -> f32 {
        let (both, neither) =
            ((self.found * self.none).sqrt(), ((1.0 - self.found) * (1.0 - self.none)).sqrt());
        both / (both + neither).max(f32::EPSILON)
    }
}
