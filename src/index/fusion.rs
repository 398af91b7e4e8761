//! Merges the keyword and vector rankings by score, to choose what is worth a closer look. Merging
//! by rank lets the weaker list drag the stronger one down.

use std::collections::BTreeMap;

use super::store::PassageId;
use crate::passage::{Placing, Stages};

/// A cosine counts this many times the share of the best keyword score.
const VECTOR_WEIGHT: f32 = 2.0;
/// The least share of a full match that counts as a perfect keyword score.
const KEYWORD_FLOOR: f32 = 0.2;
/// The first of either list is put no further down than this, so that it is always looked at.
const LEADERS_LAST_PLACE: usize = 20;

pub struct Proposal {
    pub id: PassageId,
    pub stages: Stages,
    /// Its keyword score as a share of the best.
    pub keyword_share: f32,
}

/// Both lists are best first, and so is the result. `full_match` is the BM25 score of a passage
/// that has every term of the question once.
pub fn fuse(
    keyword: &[(PassageId, f32)],
    full_match: f32,
    vector: &[(PassageId, f32)],
) -> Vec<Proposal> {
    let mut stages: BTreeMap<PassageId, Stages> = BTreeMap::new();
    for (rank, (id, score)) in (1..).zip(keyword) {
        stages.entry(*id).or_default().keyword = Some(Placing { rank, score: *score });
    }
    for (rank, (id, score)) in (1..).zip(vector) {
        stages.entry(*id).or_default().vector = Some(Placing { rank, score: *score });
    }
    // A question that mostly misses, such as one in another language, has a best keyword score
    // that means little. The floor keeps that score from counting as a perfect match.
    let best = keyword.first().map_or(0.0, |(_, score)| *score);
    let scale = best.max(full_match * KEYWORD_FLOOR).max(f32::EPSILON);
    let mut proposals: Vec<Proposal> = (stages.into_iter())
        .map(|(id, stages)| Proposal {
            id,
            stages,
            keyword_share: stages.keyword.map_or(0.0, |by| by.score / scale),
        })
        .collect();
    // A passage that has no vector yet is taken to be as near as the tenth that has.
    let usual = vector.get(9).or(vector.last()).map_or(0.0, |(_, cosine)| *cosine);
    let score = |proposal: &Proposal| {
        proposal.keyword_share + VECTOR_WEIGHT * proposal.stages.vector.map_or(usual, |by| by.score)
    };
    proposals.sort_by(|a, b| score(b).total_cmp(&score(a)));
    for (leader, _) in keyword.first().into_iter().chain(vector.first()) {
        let place = proposals.iter().position(|proposal| proposal.id == *leader);
        if let Some(place) = place.filter(|place| *place > LEADERS_LAST_PLACE) {
            proposals[LEADERS_LAST_PLACE..=place].rotate_right(1);
        }
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(proposals: &[Proposal]) -> Vec<PassageId> {
        proposals.iter().map(|proposal| proposal.id).collect()
    }

    #[test]
    fn a_clear_lead_in_one_list_beats_a_narrow_one_in_the_other() {
        let fused = fuse(&[(1, 20.0), (2, 5.0)], 20.0, &[(2, 0.61), (1, 0.60), (3, 0.5)]);
        assert_eq!(order(&fused), [1, 2, 3]);
        assert_eq!(fused[0].stages.vector, Some(Placing { rank: 2, score: 0.60 }));
    }

    #[test]
    fn a_stray_keyword_match_does_not_outweigh_meaning() {
        assert_eq!(order(&fuse(&[(1, 2.0)], 100.0, &[(2, 0.7), (1, 0.4)])), [2, 1]);
    }

    #[test]
    fn the_best_keyword_match_is_looked_at_though_its_look_alikes_are_nearer_in_meaning() {
        let look_alikes = |score| (2..60).map(move |id| (id, score));
        let keyword: Vec<_> = [(1, 20.0)].into_iter().chain(look_alikes(17.0)).collect();
        let vector: Vec<_> = look_alikes(0.9).chain([(1, 0.7)]).collect();
        let fused = order(&fuse(&keyword, 20.0, &vector));
        assert_eq!((fused.len(), fused[0], fused[LEADERS_LAST_PLACE]), (59, 2, 1));
    }

    #[test]
    fn a_passage_that_is_not_embedded_yet_can_still_lead() {
        assert_eq!(order(&fuse(&[(1, 20.0), (2, 2.0)], 20.0, &[(2, 0.6), (3, 0.5)]))[0], 1);
    }
}
