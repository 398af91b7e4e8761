//! Merges the keyword and vector rankings by score. Merging by rank lets the weaker list drag the
//! stronger one down.

use std::collections::BTreeMap;

use super::store::PassageId;
use crate::passage::{Placing, Stages};

// For the best keyword score, a cosine and a logit. On the measured questions, moving any of these
// by a third changed hit@3 by 0.03 at most.
const KEYWORD_WEIGHT: f32 = 4.0;
const VECTOR_WEIGHT: f32 = 8.0;
const RERANK_WEIGHT: f32 = 0.3;

/// The least share of a full match that counts as a perfect keyword score.
const KEYWORD_FLOOR: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub id: PassageId,
    pub score: f32,
    pub stages: Stages,
}

/// Both lists are best first, and so is the result. `full_match` is the BM25 score of a passage
/// that has every term of the question once.
pub fn fuse(
    keyword: &[(PassageId, f32)],
    full_match: f32,
    vector: &[(PassageId, f32)],
) -> Vec<Candidate> {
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
    let candidates = stages.into_iter().map(|(id, stages)| {
        let score_in = |stage: Option<Placing>| stage.map_or(0.0, |placing| placing.score);
        let score = KEYWORD_WEIGHT * score_in(stages.keyword) / scale
            + VECTOR_WEIGHT * score_in(stages.vector);
        Candidate { id, score, stages }
    });
    let mut candidates: Vec<Candidate> = candidates.collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    if !keyword.is_empty() && !vector.is_empty() {
        for (rank, candidate) in (1..).zip(&mut candidates) {
            candidate.stages.fused = Some(Placing { rank, score: candidate.score });
        }
    }
    candidates
}

/// Blends in the reranker's logits, one for each of the leading candidates. Alone, the reranker
/// does badly on long, rambling questions.
pub fn blend(candidates: &mut [Candidate], logits: &[f32]) {
    for (candidate, logit) in candidates.iter_mut().zip(logits) {
        let rank = 1 + logits.iter().filter(|other| *other > logit).count();
        candidate.stages.rerank = Some(Placing { rank, score: *logit });
        candidate.score += RERANK_WEIGHT * logit;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(candidates: &[Candidate]) -> Vec<PassageId> {
        candidates.iter().map(|candidate| candidate.id).collect()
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
}
