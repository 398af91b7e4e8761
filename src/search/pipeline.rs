//! One search: within scope, by keywords and vectors, measured, reranked and judged.

use std::time::Instant;

use anyhow::Result;

use super::candidate::Candidate;
use super::classify::classify;
use super::coverage::Coverage;
use super::exact::{self, CERTAIN, Codes, ONLY_CLOSE, RULED_OUT};
use super::fit::{self, Stages};
use super::fusion::Proposal;
use super::gather::{Gatherer, timed};
use super::lookup::Lookup;
use super::query::Query;
use super::request::{Findings, Method, Request};
use super::snapshot::Snapshot;
use crate::audience::Viewer;

use crate::knowledge::catalog::{Catalog, Reading};
use crate::passage::{self, Placing, Timings};
use crate::settings::Thresholds;
use crate::text::day;
use crate::{models, text, turn};

/// Of a longer question, the models and the keyword search read this much from each end.
const QUERY_END_CHARS: usize = 150;
/// The reranker seldom lifts a candidate that trails by more than this.
const RERANKED_MARGIN: f32 = 4.0;
/// Two entries are one in other words if their questions and their answers are this alike.
const ALIKE_QUESTIONS: f32 = 0.7;
const ALIKE_ANSWERS: f32 = 0.5;
/// A scope that was named earlier says less about this question than one that it names.
const EARLIER_SCOPE_WEIGHT: f32 = 0.6;

impl Snapshot {
    /// Uses whichever stages are ready: without models, this is a keyword search.
    pub fn search(&self, request: &Request) -> Result<Findings> {
        self.search_once(request).or_else(|error| {
            self.repair(error)?;
            let mut findings = self.search_once(request)?;
            findings.warnings.push(t!("index.damaged"));
            Ok(findings)
        })
    }

    fn search_once(&self, request: &Request) -> Result<Findings> {
        let started = Instant::now();
        let _ahead_of_indexing = self.library.priority.claim();
        let (question, catalog) = (trimmed(&request.question)?, self.catalog());
        let reading = self.read_scope(&question, &request.scope);
        let has_subject =
            reading.rest.contains(char::is_alphanumeric) || !request.context.is_empty();
        let mut query = Query::new(
            if has_subject { &reading.rest } else { &question },
            &request.context,
            &self.library.vocabulary,
        );
        query.kind =
            self.library.vocabulary.kind_asked_in(&text::fold(&request.kind_from)).or(query.kind);
        let text = self.text();
        let keywords = &text.keywords;
        let mut gatherer = Gatherer {
            snapshot: self,
            request,
            query: &query,
            keywords,
            timings: Timings::default(),
            warnings: Vec::new(),
        };
        let (today, k) = (day::today(), request.k.unwrap_or(self.library.retrieval.k));

        let excluded = catalog.excluded(&reading.scopes, today, reading.year);
        let (chosen, unknown_key) = match self.look_up(request, &excluded)? {
            Lookup::Nothing => (None, None),
            Lookup::Entries(ids) => (Some(ids), None),
            Lookup::Unknown(key) => (Some(Vec::new()), Some(key)),
        };
        let is_chosen = chosen.is_some();
        let meaning = gatherer.meaning()?;
        let proposals = match chosen {
            Some(ids) => ids
                .into_iter()
                .map(|id| Proposal { id, stages: passage::Stages::default(), keyword_share: 1.0 })
                .collect(),
            None => gatherer.propose(meaning.as_ref(), excluded)?,
        };
        let superseded = catalog.superseded(today, reading.year);
        let is_allowed = |file: &str| is_chosen || !superseded.contains(file);
        let mut candidates = gatherer.load(proposals, meaning.as_ref(), k, &is_allowed)?;
        let Gatherer { mut timings, mut warnings, .. } = gatherer;

        let query_vector = meaning.as_ref().map_or(&[][..], |(vector, _)| vector);
        let coverage = Coverage::new(&query, keywords, meaning.is_some());
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.measure(&query, &coverage, query_vector, &catalog));
        fill_in_cosines(&mut candidates);
        relate(&mut candidates, &catalog, &reading);
        classify(&mut candidates, &query.text, query_vector);
        let stages = match (request.method, &meaning) {
            (Method::Vector, _) => Stages::Vector,
            (_, Some(_)) => Stages::Hybrid,
            (_, None) => Stages::Keyword,
        };
        self.library.fits.of(stages)?.rank(&mut candidates);
        for (rank, candidate) in (1..).zip(&mut candidates).filter(|_| stages == Stages::Hybrid) {
            candidate.stages.fused = Some(Placing { rank, score: candidate.score });
        }

        let (mut reranked, mut judged_by) = (Vec::new(), stages);
        if request.method == Method::Rerank && !is_chosen {
            match timed(&mut timings.rerank, || self.rerank(&query, &mut candidates, stages)) {
                Ok(done) => (reranked, judged_by) = done,
                Err(error) => warnings.push(models::no_reranker(&error)),
            }
        }

        let codes = Codes::in_question(&query.content, &self.library.scope_words);
        candidates.sort_by_cached_key(|candidate| codes.are_missed_by(candidate));
        let is_same_wording = request.context.is_empty()
            && exact::promote_same_wording(&mut candidates, [&question, &query.text]);
        // An unknown model may be told what holds for all, and never what holds for another.
        let unknown_scope = reading.unknown.as_ref().filter(|(_, like)| {
            candidates.first().is_some_and(|best| {
                scopes_of(best, &catalog).iter().any(|label| catalog.are_alike(*label, *like))
            })
        });
        let unknown = unknown_key.or(unknown_scope.map(|(name, _)| name.clone()));
        let log_odds =
            self.library.fits.of(judged_by)?.log_odds(&candidates).map(|fitted| match () {
                _ if unknown.is_some() || candidates[0].parts.is_empty() && !is_chosen => {
                    fitted.min(RULED_OUT)
                }
                _ if is_chosen || is_same_wording => fitted.max(CERTAIN),
                _ if codes.are_missed_by(&candidates[0]) => fitted.min(codes.ceiling(keywords)),
                _ if exact::is_too_vague(&candidates) => ONLY_CLOSE,
                _ if exact::is_mentioned(&candidates[0]) => fitted.max(ONLY_CLOSE),
                _ => fitted,
            });
        let evidence = log_odds.map(|log_odds| {
            fit::evidence(log_odds, fit::bar(keywords.entry_count(), &candidates[0]))
        });
        timings.total = started.elapsed().as_secs_f64() * 1000.0;
        Ok(Findings {
            confidence: fit::level(evidence, self.thresholds(!reranked.is_empty())),
            probability: log_odds.map(|log_odds| 1.0 / (1.0 + (-log_odds).exp())),
            evidence,
            hits: candidates
                .iter()
                .take(if unknown.is_some() { 0 } else { k })
                .map(Candidate::hit)
                .collect(),
            scope: catalog.names(&reading.scopes),
            unknown,
            timings_ms: timings,
            reranked,
            model_query: query.expanded(),
            synonyms: query.manual_terms,
            warnings,
            candidates,
            reading,
            catalog: catalog.clone(),
        })
    }

    /// Returns the texts that it read, and the stages whose fit can judge the result.
    fn rerank(
        &self,
        query: &Query,
        ranked: &mut [Candidate],
        before: Stages,
    ) -> Result<(Vec<String>, Stages)> {
        let Some((reranker, best)) = self.library.models.reranker().zip(ranked.first()) else {
            return Ok((Vec::new(), before));
        };
        let near = ranked.iter().take_while(|other| best.score - other.score < RERANKED_MARGIN);
        // Across languages no keyword helps, so the right entry stands further down.
        let is_across = best.signals.get("other_language").is_some_and(|signal| *signal > 0.0);
        let most = self.library.retrieval.rerank_candidates.div_ceil(if is_across { 1 } else { 2 });
        let excerpts = |are_private_read| {
            near.clone()
                .take(most)
                .map(|candidate| candidate.excerpt(are_private_read))
                .collect::<Vec<_>>()
        };
        let (read, shown) = (
            excerpts(!reranker.is_hosted()),
            excerpts(!reranker.is_hosted() && self.viewer == Viewer::Staff),
        );
        add_logits(ranked, &reranker.score(&query.expanded(), &read)?);
        let after = if before == Stages::Hybrid { Stages::Rerank } else { Stages::KeywordRerank };
        self.library.fits.of(after)?.rank(ranked);
        // The fit knows the scale of no other model's scores.
        Ok((shown, if reranker.is_default { after } else { before }))
    }

    fn thresholds(&self, reranked: bool) -> Thresholds {
        let of_model = self
            .library
            .models
            .reranker()
            .filter(|_| reranked)
            .and_then(|reranker| reranker.thresholds());
        self.library.assistant.confidence.or(of_model).unwrap_or(self.library.retrieval.confidence)
    }
}

/// Its labels, and the scopes that have a column in its row.
fn scopes_of(candidate: &Candidate, catalog: &Catalog) -> Vec<usize> {
    let columns =
        candidate.entry.value_fields().flat_map(|field| catalog.spellings.named_in(&field.name));
    catalog.labels(candidate.id).iter().copied().chain(columns).collect()
}

/// Marks what is meant for the scope in use, and which candidates are no rivals of each other.
fn relate(candidates: &mut [Candidate], catalog: &Catalog, reading: &Reading) {
    let answers: Vec<String> =
        candidates.iter().map(|candidate| text::bare(&candidate.entry.body())).collect();
    for at in 0..candidates.len() {
        let (earlier, [candidate, ..]) = candidates.split_at_mut(at) else { continue };
        let twins = catalog.twins(candidate.id);
        let is_same = |other: &Candidate, answer: &String| {
            let are_asked_alike = || {
                other
                    .entry
                    .lead()
                    .zip(candidate.entry.lead())
                    .is_some_and(|(a, b)| text::likeness(a, b) > ALIKE_QUESTIONS)
            };
            twins.contains(&other.id)
                || *answer == answers[at]
                || text::likeness(answer, &answers[at]) > ALIKE_ANSWERS && are_asked_alike()
        };
        let same = earlier.iter().zip(&answers).find(|(other, answer)| is_same(other, answer));
        candidate.group = same.map_or(candidate.id, |(other, _)| other.group);
        let is_in_use =
            |scopes: Vec<usize>| scopes.iter().any(|scope| reading.scopes.contains(scope));
        let is_scoped = !reading.scopes.is_empty()
            && (is_in_use(scopes_of(candidate, catalog))
                || is_in_use(catalog.spellings.named_in(&candidate.entry.passage.text)));
        let weight = if reading.names_scope { 1.0 } else { EARLIER_SCOPE_WEIGHT };
        candidate.signals.insert("scoped", f32::from(is_scoped) * weight);
    }
}

/// An entry about a person has no vectors, and is taken to be as near as the others are on average.
fn fill_in_cosines(candidates: &mut [Candidate]) {
    for name in ["best_cosine", "wording_cosine", "mean_cosine"] {
        let known: Vec<f32> = candidates
            .iter()
            .filter_map(|candidate| candidate.signals.get(name).copied())
            .collect();
        for candidate in candidates.iter_mut().filter(|_| !known.is_empty()) {
            candidate.signals.entry(name).or_insert(known.iter().sum::<f32>() / known.len() as f32);
        }
    }
}

/// Those that the reranker did not read are taken to score a little below all that it did.
fn add_logits(candidates: &mut [Candidate], logits: &[f32]) {
    let unread = logits.iter().copied().fold(f32::INFINITY, f32::min) - 1.0;
    for (at, candidate) in candidates.iter_mut().enumerate() {
        let placed = |logit: &f32| Placing {
            rank: 1 + logits.iter().filter(|other| *other > logit).count(),
            score: *logit,
        };
        candidate.stages.rerank = logits.get(at).map(placed);
        candidate.signals.insert("rerank", logits.get(at).copied().unwrap_or(unread) / 5.0);
    }
}

/// People put the point of a long message at its start or its end.
fn trimmed(question: &str) -> Result<String> {
    turn::check_message(question)?;
    let char_count = text::char_count(question);
    if char_count <= 2 * QUERY_END_CHARS {
        return Ok(question.to_owned());
    }
    let end: String = question.chars().skip(char_count - QUERY_END_CHARS).collect();
    Ok(format!("{} {end}", text::first_chars(question, QUERY_END_CHARS)))
}
