//! The probabilities that divide answering from offering, and offering from declining.

use crate::rank::Ranking;
use crate::settings::Thresholds;

/// What an answer needs at a small desk and at a large one, and how many entries each has.
const FOUND: Bar = Bar { least: 0.65, most: 0.76, small_desk: 130.0, large_desk: 230.0 };
/// Without the judge few probabilities are high, and a small desk would answer almost nothing.
const FOUND_WITHOUT_JUDGE: Bar =
    Bar { least: 0.5, most: 0.73, small_desk: 250.0, large_desk: 500.0 };
/// Among many wordings two fits must agree, which is a bar in itself.
const FOUND_AMONG_WORDINGS: f32 = 0.62;
/// Among many wordings, a word or two in common is often chance.
const FOUND_BY_WORDINGS_ALONE: f32 = 0.6;
const NONE: f32 = 0.12;
const NONE_WITHOUT_JUDGE: f32 = 0.18;

struct Bar {
    least: f32,
    most: f32,
    small_desk: f32,
    large_desk: f32,
}

pub struct Cutoffs {
    pub found: f32,
    pub none: f32,
}

impl Cutoffs {
    /// What the user has set, and else what suits the desk. The more texts there are, the likelier it
    /// is that one of them only looks like the answer.
    pub fn for_ranking(ranking: &Ranking, own: Thresholds) -> Self {
        let density = ranking.best().map_or(0.0, |best| best.signals.wording_density);
        let towards =
            |bar: Bar, dense: f32| Bar { least: bar.least + (dense - bar.least) * density, ..bar };
        let (bar, none) = match ranking.best() {
            _ if ranking.reranked.is_empty() => {
                (towards(FOUND_WITHOUT_JUDGE, FOUND_BY_WORDINGS_ALONE), NONE_WITHOUT_JUDGE)
            }
            // Prepared wordings are as many more texts, and no person has checked them.
            Some(best) if !best.entry.prepared.is_empty() => {
                (Bar { least: FOUND.most, ..FOUND }, NONE)
            }
            _ => (towards(FOUND, FOUND_AMONG_WORDINGS), NONE),
        };
        let size =
            (ranking.entry_count as f32 / bar.small_desk).log(bar.large_desk / bar.small_desk);
        let found = own.found.unwrap_or(bar.least + (bar.most - bar.least) * size.clamp(0.0, 1.0));
        Self { found, none: own.none.unwrap_or(none.min(found)) }
    }

    /// Halfway between the two in log-odds. From here up, it is worth asking which scope is meant.
    pub fn midpoint(&self) -> f32 {
        let (both, neither) =
            ((self.found * self.none).sqrt(), ((1.0 - self.found) * (1.0 - self.none)).sqrt());
        both / (both + neither).max(f32::EPSILON)
    }
}
