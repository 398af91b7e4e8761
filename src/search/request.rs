//! What a search is asked, and what it gives.

use std::sync::Arc;

use serde::Serialize;

use super::candidate::Candidate;
use crate::knowledge::catalog::{Catalog, Reading};
use crate::passage::{Confidence, Hit, Passage, Timings};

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub question: String,
    /// An earlier question that this one continues. Its words count for less.
    pub context: String,
    /// The part of the question that says what kind of answer is wanted, if not all of it.
    pub kind_from: String,
    /// The names of the scopes in use, which the question may change.
    pub scope: Vec<String>,
    pub method: Method,
    /// `None` means the configured number.
    pub k: Option<usize>,
    /// A glob that a file's path, or just its name, must match.
    pub files: Option<String>,
    /// Passages that the user has already been given.
    pub except: Vec<Passage>,
    /// The one passage to look at, because the user chose it.
    pub only: Option<Passage>,
}

impl Request {
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: question.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub confidence: Confidence,
    /// The fitted chance that the first hit is right; `None` when there are no hits.
    pub probability: Option<f32>,
    /// The same on the scale of the `confidence` thresholds.
    pub evidence: Option<f32>,
    pub hits: Vec<Hit>,
    /// The names of the scopes that it kept to.
    pub scope: Vec<String>,
    /// A key, model or place in the question that the documents do not know.
    pub unknown: Option<String>,
    pub timings_ms: Timings,
    /// The texts that the reranker scored.
    pub reranked: Vec<String>,
    /// What the synonym file added to the question.
    pub synonyms: Vec<String>,
    /// Stages that failed and were left out.
    pub warnings: Vec<String>,
    /// The hits and those behind them, best first.
    #[serde(skip)]
    pub candidates: Vec<Candidate>,
    /// The question as the models read it.
    #[serde(skip)]
    pub model_query: String,
    #[serde(skip)]
    pub reading: Reading,
    #[serde(skip)]
    pub catalog: Arc<Catalog>,
}

impl Candidate {
    pub fn hit(&self) -> Hit {
        Hit { passage: self.entry.passage.clone(), score: self.score, stages: self.stages }
    }
}
