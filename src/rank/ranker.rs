//! Measures a question's candidates, orders them, reranks the leaders and estimates who is right.

use std::time::Instant;

use anyhow::Result;

use super::coverage::Coverage;
use super::fit::{Fit, Fits, Stages};
use super::matches::{Match, Ranking};
use super::signals::Signals;
use super::{exact, groups, measure, regression};
use crate::audience::Viewer;
use crate::index::{Method, Query, Request, Selection, Snapshot};
use crate::models;
use crate::passage::{Placing, timed};
use crate::settings::resources::Resources;

/// The reranker seldom lifts a match that trails by more than this.
const RERANKED_MARGIN: f32 = 4.0;
/// The judge reads this many matches at a time. It is fixed, so that no answer depends on the cores.
const ROUND: usize = 2;
/// After the first round, it reads on only while some match trails by less than this...
const LATER_MARGIN: f32 = 2.0;
/// ...and would take the lead with this logit.
const GOOD_LOGIT: f32 = 2.0;
/// A logit is divided by this, to be of one size with the other signals.
const LOGIT_SCALE: f32 = 5.0;

pub struct Ranker {
    fits: Fits,
}

impl Ranker {
    pub fn load(resources: &Resources) -> Result<Self> {
        Ok(Self { fits: Fits::load(resources)? })
    }

    /// Finds the request's candidates and ranks them.
    pub fn rank(&self, snapshot: &Snapshot, request: &Request) -> Result<Ranking> {
        let started = Instant::now();
        let mut found = snapshot.find(request)?;
        let (keywords, catalog) = (snapshot.keywords(), snapshot.catalog());
        let (query, query_vector) =
            (&found.query, found.query_vector.as_deref().unwrap_or_default());

        let coverage = Coverage::new(query, &keywords, found.query_vector.is_some());
        let mut matches: Vec<Match> = found.list.drain(..).map(Match::from).collect();
        matches.iter_mut().for_each(|each| each.measure(query, &coverage, query_vector, &catalog));
        measure::fill_in_cosines(&mut matches);
        measure::add_setting(&mut matches, request, keywords.entry_count());
        groups::relate(&mut matches, &catalog, &found.scope);
        regression::add_signals(&mut matches, &query.text, query_vector);

        let mut stages = match (request.method, &found.query_vector) {
            (Method::Vector, _) => Stages::Vector,
            (_, Some(_)) => Stages::Hybrid,
            (_, None) => Stages::Keyword,
        };
        self.fits.of(stages).rank(&mut matches);
        for (rank, each) in (1..).zip(&mut matches).filter(|_| stages == Stages::Hybrid) {
            each.stages.fused = Some(Placing { rank, score: each.score });
        }
        let mut reranked = Vec::new();
        if request.method == Method::Rerank && found.selection == Selection::Searched {
            match timed(&mut found.timings.rerank, || {
                self.rerank(snapshot, query, &mut matches, stages)
            }) {
                Ok(done) => (reranked, stages) = done,
                Err(error) => found.warnings.push(models::no_reranker(&error)),
            }
        }

        let rule = exact::apply(&mut matches, &found, request, snapshot);
        self.fits.estimate(stages, &mut matches, rule.as_ref().map_or(0.0..=1.0, exact::bounds));
        found.timings.total = started.elapsed().as_secs_f64() * 1000.0;
        Ok(Ranking {
            matches,
            rule,
            catalog,
            reranked,
            entry_count: keywords.entry_count(),
            model_query: found.query.expanded(),
            synonyms: found.query.manual_terms,
            scope: found.scope,
            timings: found.timings,
            warnings: found.warnings,
        })
    }

    /// Returns the texts that it read, and the stages whose fit can judge the result.
    fn rerank(
        &self,
        snapshot: &Snapshot,
        query: &Query,
        ranked: &mut [Match],
        before: Stages,
    ) -> Result<(Vec<String>, Stages)> {
        let Some((reranker, best)) = snapshot.library.models.reranker().zip(ranked.first()) else {
            return Ok((Vec::new(), before));
        };
        let near = ranked.iter().take_while(|other| best.score - other.score < RERANKED_MARGIN);
        // Across languages no keyword helps, so the right entry stands further down.
        let is_across = best.signals.other_language > 0.0;
        let most =
            snapshot.library.retrieval.rerank_candidates.div_ceil(if is_across { 1 } else { 2 });
        let count = near.take(most).count();
        let after = if before == Stages::Hybrid { Stages::Rerank } else { Stages::KeywordRerank };
        let fit = self.fits.of(after);
        let excerpts = |matches: &[Match], are_private_read| {
            matches.iter().map(|each| each.excerpt(are_private_read)).collect::<Vec<_>>()
        };

        // Only the default model's logits are known well enough to stop early by.
        let round = if reranker.is_default && !is_across { ROUND } else { count };
        let (question, mut logits) = (query.expanded(), Vec::new());
        for matches in ranked[..count].chunks(round) {
            logits.extend(reranker.score(&question, &excerpts(matches, !reranker.is_hosted()))?);
            if is_settled(&ranked[..count], &logits, fit) {
                break;
            }
        }
        let is_private_shown = !reranker.is_hosted() && snapshot.viewer == Viewer::Staff;
        let shown = excerpts(&ranked[..logits.len()], is_private_shown);
        add_logits(ranked, &logits);
        fit.rank(ranked);
        // The fit knows the scale of no other model's scores.
        Ok((shown, if reranker.is_default { after } else { before }))
    }
}

/// Whether reading on is unlikely to change the best match. `logits` are those of the first matches.
fn is_settled(ranked: &[Match], logits: &[f32], fit: &Fit) -> bool {
    let score = |each: &Match, logit: f32| {
        fit.score(&Signals { rerank: logit / LOGIT_SCALE, ..each.signals })
    };
    let (read, unread) = ranked.split_at(logits.len());
    let scores = read.iter().zip(logits).map(|(each, logit)| score(each, *logit));
    let best = scores.fold(f32::MIN, f32::max);
    unread.first().is_none_or(|next| ranked[0].score - next.score > LATER_MARGIN)
        || unread.iter().all(|each| score(each, GOOD_LOGIT) < best)
}

/// Those that the reranker did not read are taken to score a little below all that it did.
fn add_logits(candidates: &mut [Match], logits: &[f32]) {
    let unread = logits.iter().copied().fold(f32::INFINITY, f32::min) - 1.0;
    for (at, candidate) in candidates.iter_mut().enumerate() {
        let placed = |logit: &f32| Placing {
            rank: 1 + logits.iter().filter(|other| *other > logit).count(),
            score: *logit,
        };
        candidate.stages.rerank = logits.get(at).map(placed);
        candidate.signals.rerank = logits.get(at).copied().unwrap_or(unread) / LOGIT_SCALE;
    }
}
