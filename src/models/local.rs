//! Converted models, loaded through fastembed.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use fastembed::{
    InitOptionsUserDefined, RerankInitOptionsUserDefined, TextEmbedding, TextRerank,
    TokenizerFiles, UserDefinedEmbeddingModel, UserDefinedRerankingModel,
};

use super::cache::Converted;
use super::convert::{GRAPH_FILE, LIMITS_FILE, TOKENIZER_FILE};
use super::ort_adapter;
use crate::files;

/// Room for a whole passage of the default size with its headings, and for a question beside it.
/// Attention's cost grows with the square of this.
const EMBEDDED_TOKENS: usize = 256;
const RERANKED_TOKENS: usize = 384;

pub struct LocalEmbedder(Mutex<TextEmbedding>);

impl LocalEmbedder {
    pub fn load(converted: &Converted) -> Result<Self> {
        load(converted, |graph, tokenizer| {
            let options = InitOptionsUserDefined::new().with_max_length(EMBEDDED_TOKENS);
            TextEmbedding::try_new_from_user_defined(
                UserDefinedEmbeddingModel::new(graph, tokenizer),
                options,
            )
        })
        .map(Self)
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).embed(texts, None)?)
    }
}

pub struct LocalReranker(Mutex<TextRerank>);

impl LocalReranker {
    pub fn load(converted: &Converted) -> Result<Self> {
        load(converted, |graph, tokenizer| {
            let options = RerankInitOptionsUserDefined::new().with_max_length(RERANKED_TOKENS);
            TextRerank::try_new_from_user_defined(
                UserDefinedRerankingModel::new(graph, tokenizer),
                options,
            )
        })
        .map(Self)
    }

    pub fn score(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut model = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut results = model.rerank(query, texts, false, None)?;
        results.sort_by_key(|result| result.index);
        Ok(results.into_iter().map(|result| result.score).collect())
    }
}

fn load<T>(
    converted: &Converted,
    open: impl FnOnce(Vec<u8>, TokenizerFiles) -> fastembed::Result<T>,
) -> Result<Mutex<T>> {
    ort_adapter::install();
    let read = |name| files::read(&converted.folder.join(name));
    let attempt = || -> Result<T> {
        // `tokenizer.json` already lists the special tokens, so fastembed's other files stay empty.
        let tokenizer = TokenizerFiles {
            tokenizer_file: read(TOKENIZER_FILE)?,
            tokenizer_config_file: read(LIMITS_FILE)?,
            config_file: b"{}".into(),
            special_tokens_map_file: b"{}".into(),
        };
        Ok(open(read(GRAPH_FILE)?, tokenizer)?)
    };
    attempt()
        .map(Mutex::new)
        // Without its graph, the next start takes the folder for damaged and replaces it.
        .inspect_err(|_| _ = std::fs::remove_file(converted.folder.join(GRAPH_FILE)))
        .with_context(|| t!("models.damaged", path = converted.folder.display()))
}
