//! One search with no conversation around it, as `search`, `eval` and tools make it.

use anyhow::Result;
use serde::Serialize;

use super::decide::{self, Decider};
use super::thresholds::Cutoffs;
use super::words::Words;
use crate::index::{Request, Snapshot};
use crate::passage::{Confidence, Hit, Timings};
use crate::rank::{Match, Ranker, Ranking};
use crate::settings::{Assistant, Settings, Thresholds};

pub struct Searcher {
    pub ranker: Ranker,
    thresholds: Thresholds,
    /// How many hits a search gives, and how many entries are offered.
    k: usize,
}

/// As `search --jsonl` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub confidence: Confidence,
    /// That the first hit is right; `None` when there are no hits.
    pub probability: Option<f32>,
    pub hits: Vec<Hit>,
    /// The names of the scopes that it kept to.
    pub scope: Vec<String>,
    /// A key, model, place or document in the question that the documents do not know.
    pub unknown: Option<String>,
    pub timings_ms: Timings,
    /// The texts that the reranker scored.
    pub reranked: Vec<String>,
    /// What the synonym file added to the question.
    pub synonyms: Vec<String>,
    /// Stages that failed and were left out.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub ranking: Ranking,
}

impl Searcher {
    pub fn load(settings: &Settings, assistant: &Assistant) -> Result<Self> {
        let thresholds = assistant.thresholds.or(settings.retrieval.thresholds);
        Ok(Self { ranker: Ranker::load(&settings.resources)?, thresholds, k: settings.retrieval.k })
    }

    pub fn search(&self, snapshot: &Snapshot, request: &Request) -> Result<Findings> {
        Ok(self.findings(self.ranker.rank(snapshot, request)?, request))
    }

    pub fn decider<'a>(&'a self, snapshot: &'a Snapshot, words: &'a Words) -> Decider<'a> {
        Decider { snapshot, ranker: &self.ranker, thresholds: self.thresholds, words, k: self.k }
    }

    pub fn findings(&self, ranking: Ranking, request: &Request) -> Findings {
        let reason = decide::judge(&ranking, &Cutoffs::for_ranking(&ranking, self.thresholds));
        Findings {
            confidence: reason.confidence().unwrap_or(Confidence::None),
            probability: ranking.probability(),
            hits: ranking.shown().take(request.k.unwrap_or(self.k)).map(Match::hit).collect(),
            scope: ranking.catalog.names(&ranking.scope.scopes),
            unknown: ranking.unknown_name().map(str::to_owned),
            timings_ms: ranking.timings,
            reranked: ranking.reranked.clone(),
            synonyms: ranking.synonyms.clone(),
            warnings: ranking.warnings.clone(),
            ranking,
        }
    }
}
