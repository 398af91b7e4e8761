//! `config/retrieval.yaml`, which documents each key.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::range::require;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retrieval {
    pub passage_chars: usize,
    pub overlap_chars: usize,
    pub k: usize,
    pub rerank_candidates: usize,
    pub thresholds: Thresholds,
    pub embedding: ModelSettings,
    pub reranking: ModelSettings,
    pub hub: String,
}

/// The probability at or above which a search is `found`, and below which it is `none`. One that is
/// not given suits the desk.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    pub found: Option<f32>,
    pub none: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    /// `local`, `none`, or a provider's name.
    pub provider: String,
    pub model: Option<String>,
    pub pooling: Option<Pooling>,
    #[serde(default)]
    pub query_prefix: String,
    #[serde(default)]
    pub passage_prefix: String,
    #[serde(default)]
    pub all_languages: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Pooling {
    Mean,
    Cls,
}

impl Retrieval {
    pub const MAX_K: usize = 100;

    pub(super) fn validate(&self) -> Result<()> {
        require("passage_chars", self.passage_chars, 50..=2000)?;
        require("overlap_chars", self.overlap_chars, 0..=self.passage_chars - 1)?;
        require("k", self.k, 1..=Self::MAX_K)?;
        require("rerank_candidates", self.rerank_candidates, 1..=Self::MAX_K)?;
        let ModelSettings { pooling, query_prefix, passage_prefix, .. } = &self.reranking;
        ensure!(
            pooling.is_none() && query_prefix.is_empty() && passage_prefix.is_empty(),
            t!("config.embedding_only")
        );
        self.thresholds.validate()
    }
}

impl Thresholds {
    pub fn or(self, other: Self) -> Self {
        Self { found: self.found.or(other.found), none: self.none.or(other.none) }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let found = self.found.unwrap_or(1.0);
        require("thresholds.found", found, 0.0..=1.0)?;
        require("thresholds.none", self.none.unwrap_or(0.0), 0.0..=found)
    }
}
