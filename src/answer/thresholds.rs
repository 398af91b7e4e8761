//! The probabilities that divide answering from offering, and offering from declining.

use crate::rank::Ranking;
use crate::settings::Thresholds;

// What an answer needs at a small desk, at one with many wordings, and at a large one.
const FOUND_AT_SMALL_DESK: f32 = 0.5;
const FOUND_WITH_WORDINGS: f32 = 0.6;
const FOUND_AT_LARGE_DESK: f32 = 0.65;
const SMALL_DESK_ENTRIES: f32 = 250.0;
const LARGE_DESK_ENTRIES: f32 = 1000.0;
const NONE: f32 = 0.18;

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
        let density = ranking.best().map_or(0.0, |best| best.signals.wording_density);
        let raised = f32::max(
            (FOUND_AT_LARGE_DESK - FOUND_AT_SMALL_DESK) * size.clamp(0.0, 1.0),
            (FOUND_WITH_WORDINGS - FOUND_AT_SMALL_DESK) * density,
        );
        let found = own.found.unwrap_or(FOUND_AT_SMALL_DESK + raised);
        Self { found, none: own.none.unwrap_or(NONE.min(found)) }
    }

    /// Halfway between the two in log-odds. From here up, it is worth asking which scope is meant.
    pub fn midpoint(&self) -> f32 {
        let (both, neither) =
            ((self.found * self.none).sqrt(), ((1.0 - self.found) * (1.0 - self.none)).sqrt());
        both / (both + neither).max(f32::EPSILON)
    }
}
