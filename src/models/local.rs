//! Converted models, loaded through fastembed.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use fastembed::{
    InitOptionsUserDefined, RerankInitOptionsUserDefined, TextEmbedding, TextRerank,
    TokenizerFiles, UserDefinedEmbeddingModel, UserDefinedRerankingModel,
};
use tokenizers::Tokenizer;

use super::cache::Converted;
use super::convert::{GRAPH_FILE, LIMITS_FILE, TOKENIZER_FILE};
use super::network::{Network, Sequence};
use super::ort_adapter::{self, Runner};
use super::pieces::Pieces;
use crate::files;

/// Room for a whole passage of the default size with its headings, and for a question beside it.
/// Attention's cost grows with the square of this.
const EMBEDDED_TOKENS: usize = 256;
const RERANKED_TOKENS: usize = 384;

pub type LocalEmbedder = Local<TextEmbedding>;
pub type LocalReranker = Local<TextRerank>;

/// fastembed tokenises, truncates, batches and normalises. It is given no graph, which it would
/// only copy on its way to the network.
pub struct Local<Pipeline> {
    pipeline: Mutex<Pipeline>,
    network: Arc<Network>,
    pieces: Option<Pieces>,
}

impl LocalEmbedder {
    pub fn load(converted: &Converted) -> Result<Self> {
        Self::open(converted, |tokenizer| {
            let options = InitOptionsUserDefined::new().with_max_length(EMBEDDED_TOKENS);
            TextEmbedding::try_new_from_user_defined(
                UserDefinedEmbeddingModel::new(Vec::new(), tokenizer),
                options,
            )
        })
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let mut pipeline = self.pipeline.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = self.runner(&mut pipeline.tokenizer, texts.iter().map(String::as_str))?;
        Ok(ort_adapter::with_runner(runner, || pipeline.embed(texts, None))?)
    }
}

impl LocalReranker {
    pub fn load(converted: &Converted) -> Result<Self> {
        Self::open(converted, |tokenizer| {
            let options = RerankInitOptionsUserDefined::new().with_max_length(RERANKED_TOKENS);
            TextRerank::try_new_from_user_defined(
                UserDefinedRerankingModel::new(Vec::new(), tokenizer),
                options,
            )
        })
    }

    pub fn score(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut pipeline = self.pipeline.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = self.runner(&mut pipeline.tokenizer, texts.iter().copied().chain([query]))?;
        let mut results =
            ort_adapter::with_runner(runner, || pipeline.rerank(query, texts, false, None))?;
        results.sort_by_key(|result| result.index);
        Ok(results.into_iter().map(|result| result.score).collect())
    }
}

impl<Pipeline> Local<Pipeline> {
    fn open(
        converted: &Converted,
        pipeline: impl FnOnce(TokenizerFiles) -> fastembed::Result<Pipeline>,
    ) -> Result<Self> {
        ort_adapter::install();
        let path = |name| converted.folder.join(name);
        let attempt = || -> Result<Self> {
            let whole = files::read(&path(TOKENIZER_FILE))?;
            let (pieces, rest) = Pieces::take_from(&whole)?.unzip();
            // `tokenizer.json` already lists the special tokens, so fastembed's other files stay empty.
            let pipeline = pipeline(TokenizerFiles {
                tokenizer_file: rest.unwrap_or(whole),
                tokenizer_config_file: files::read(&path(LIMITS_FILE))?,
                config_file: b"{}".into(),
                special_tokens_map_file: b"{}".into(),
            })?;
            Ok(Self {
                pipeline: Mutex::new(pipeline),
                network: Arc::new(Network::load(&path(GRAPH_FILE))?),
                pieces,
            })
        };
        attempt()
            .inspect_err(|_| converted.give_up())
            .with_context(|| t!("models.damaged", path = converted.folder.display()))
    }

    /// Readies the tokenizer for these texts, and returns what runs the sequences that it makes.
    fn runner<'a>(
        &self,
        tokenizer: &mut Tokenizer,
        texts: impl Iterator<Item = &'a str>,
    ) -> Result<Runner> {
        let model_ids =
            self.pieces.as_ref().map(|pieces| pieces.lend(tokenizer, texts)).transpose()?;
        let network = self.network.clone();
        Ok(Box::new(move |mut sequences: Vec<Sequence>| {
            if let Some(model_ids) = &model_ids {
                for id in sequences.iter_mut().flat_map(|sequence| &mut sequence.ids) {
                    *id =
                        *model_ids.get(*id as usize).context("a token is outside the vocabulary")?
                            as i32;
                }
            }
            network.run(&sequences)
        }))
    }
}
