//! One search: keywords and vectors, fused, reranked and judged.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::confidence::{self, Judge};
use super::fusion::{self, Candidate};
use super::keyword::Part;
use super::library::Library;
use super::query::Query;
use super::store::PassageId;
use crate::knowledge::Entry;
use crate::passage::{Confidence, Hit, Passage, Timings};
use crate::settings::Thresholds;
use crate::{models, text, turn};

/// Of a longer question, the models and the keyword search read this much from each end.
const QUERY_END_CHARS: usize = 150;
/// How many passages each of the first two stages proposes.
const DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// BM25 alone; loads no model
    Keyword,
    /// Embeddings alone
    Vector,
    /// Both, fused
    Hybrid,
    /// Hybrid, then reranked
    #[default]
    Rerank,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub question: String,
    pub method: Method,
    /// `None` means the configured number.
    pub k: Option<usize>,
    /// A glob that a file's path, or just its name, must match.
    pub files: Option<String>,
    /// Passages that the user has already been given.
    pub except: Vec<Passage>,
}

impl Request {
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: question.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub confidence: Confidence,
    /// What `confidence` was judged from; `None` when there are no hits.
    pub evidence: Option<f32>,
    pub hits: Vec<Hit>,
    pub timings_ms: Timings,
    /// The texts that the reranker scored.
    pub reranked: Vec<String>,
    /// What the synonym file added to the question.
    pub synonyms: Vec<String>,
    /// Stages that failed and were left out.
    pub warnings: Vec<String>,
}

impl Library {
    /// Uses whichever stages are ready: without models, this is a keyword search.
    pub fn search(&self, request: &Request) -> Result<Findings> {
        let started = Instant::now();
        let _ahead_of_indexing = self.priority.claim();
        let query = Query::new(&trimmed(&request.question)?, &self.synonyms, &self.words);
        let keyword_index = self.index.keyword()?.with_context(|| t!("index.not_ready"))?;
        let is_wanted = file_filter(request.files.as_deref())?;
        let only = request
            .files
            .as_ref()
            .map(|_| self.index.store().passage_ids_in(&is_wanted).map(Arc::new))
            .transpose()?;
        let (mut timings, mut warnings) = (Timings::default(), Vec::new());

        let (mut by_keyword, mut full_match) = (Vec::new(), 0.0);
        if request.method != Method::Vector {
            by_keyword = timed(&mut timings.keyword, || {
                let clauses = query.clauses(&keyword_index);
                let in_text = clauses.iter().filter(|clause| clause.part == Part::Text);
                full_match =
                    in_text.map(|clause| clause.weight * keyword_index.rarity(&clause.term)).sum();
                keyword_index.search(&clauses, DEPTH, only.clone())
            })?;
        }
        let by_vector = match self.by_vector(
            request.method,
            &query,
            only.as_deref(),
            &by_keyword,
            &mut timings,
        ) {
            Ok(ranking) => ranking,
            Err(error) if request.method == Method::Vector => return Err(error),
            Err(error) => {
                warnings.push(models::no_embedder(&error));
                Vec::new()
            }
        };

        let k = request.k.unwrap_or(self.retrieval.k);
        let reranker = self.models.reranker().filter(|_| request.method == Method::Rerank);
        let rerank_count = if reranker.is_some() { self.retrieval.rerank_candidates } else { 0 };
        let fused = fusion::fuse(&by_keyword, full_match, &by_vector);
        let (mut candidates, chunks) =
            self.load(fused, k.max(rerank_count), &is_wanted, &request.except)?;

        let mut reranked: Vec<String> =
            chunks.iter().take(rerank_count).map(|c| text::normalize(&c.searched_text())).collect();
        if let Some(reranker) = reranker.filter(|_| !reranked.is_empty()) {
            match timed(&mut timings.rerank, || reranker.score(&query.text, &reranked)) {
                Ok(logits) => fusion::blend(&mut candidates, &logits),
                Err(error) => {
                    warnings.push(models::no_reranker(&error));
                    reranked.clear();
                }
            }
        }

        let hits = candidates.into_iter().zip(chunks);
        let mut hits: Vec<Hit> = hits
            .map(|(Candidate { score, stages, .. }, chunk)| Hit {
                passage: chunk.passage,
                score,
                stages,
            })
            .collect();
        // Scores compare only among the reranked, or among the rest.
        hits.sort_by(|a, b| {
            let reranked_first = b.stages.rerank.is_some().cmp(&a.stages.rerank.is_some());
            reranked_first.then(b.score.total_cmp(&a.score)).then_with(|| a.passage.cmp(&b.passage))
        });
        hits.truncate(k);
        let judge = Judge { query: &query, synonyms: &self.synonyms, index: &keyword_index };
        let evidence =
            hits.first().map(|best| judge.evidence(best, request.method != Method::Vector));
        timings.total = started.elapsed().as_secs_f64() * 1000.0;
        Ok(Findings {
            confidence: confidence::level(evidence, self.thresholds(!reranked.is_empty())),
            evidence,
            hits,
            timings_ms: timings,
            reranked,
            synonyms: query.manual_terms,
            warnings,
        })
    }

    fn thresholds(&self, reranked: bool) -> Thresholds {
        let of_model =
            self.models.reranker().filter(|_| reranked).and_then(|reranker| reranker.thresholds());
        self.thresholds.or(of_model).unwrap_or(self.retrieval.confidence)
    }

    fn by_vector(
        &self,
        method: Method,
        query: &Query,
        only: Option<&HashSet<PassageId>>,
        by_keyword: &[(PassageId, f32)],
        timings: &mut Timings,
    ) -> Result<Vec<(PassageId, f32)>> {
        let embedder = self.models.embedder().filter(|_| method != Method::Keyword);
        let index = embedder.map(|embedder| self.index.vector(&embedder.id)).transpose()?.flatten();
        let (Some(embedder), Some(index)) = (embedder, index) else {
            ensure!(method != Method::Vector, t!("index.no_vectors"));
            return Ok(Vec::new());
        };
        let vector = timed(&mut timings.embed, || embedder.queries(&[&query.expanded()]))?.concat();
        timed(&mut timings.vector, || {
            index.search(&vector, DEPTH, only, by_keyword.iter().map(|(id, _)| *id))
        })
    }

    /// The first `count` candidates that still exist, with no text given twice.
    fn load(
        &self,
        fused: Vec<Candidate>,
        count: usize,
        is_wanted: &dyn Fn(&str) -> bool,
        except: &[Passage],
    ) -> Result<(Vec<Candidate>, Vec<Entry>)> {
        let store = self.index.store();
        let mut places = HashMap::new();
        let (mut candidates, mut chunks) = (Vec::new(), Vec::<Entry>::new());
        for candidate in fused {
            let Some(chunk) = store.entry(candidate.id, is_wanted)? else { continue };
            if except.iter().any(|given| given.text == chunk.passage.text) {
                continue;
            }
            let identity = chunk.identity();
            let place = *places.entry(identity).or_insert(chunks.len());
            match chunks.get_mut(place) {
                // Which copy is cited must not depend on which was indexed first.
                Some(copy) if chunk.passage < copy.passage => *copy = chunk,
                Some(_) => {}
                None if place == count => break,
                None => {
                    candidates.push(candidate);
                    chunks.push(chunk);
                }
            }
        }
        Ok((candidates, chunks))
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

fn file_filter(pattern: Option<&str>) -> Result<impl Fn(&str) -> bool + use<>> {
    let glob = pattern
        .map(|pattern| globset::GlobBuilder::new(pattern).case_insensitive(true).build())
        .transpose();
    let matcher =
        glob.with_context(|| t!("search.bad_pattern"))?.map(|glob| glob.compile_matcher());
    Ok(move |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        matcher.as_ref().is_none_or(|matcher| matcher.is_match(file) || matcher.is_match(name))
    })
}

fn timed<T>(milliseconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    result
}
