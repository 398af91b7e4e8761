//! The embedding and reranking models, whether they run here or at a provider.

mod cache;
mod convert;
mod download;
mod hosted;
mod local;
mod network;
mod onnx;
mod ort_adapter;
mod pieces;
mod pinned;
pub mod ridge;
mod slot;
pub mod vectors;
mod vocabulary;

use std::sync::Arc;
use std::thread;

use anyhow::{Error, Result};
use cache::Cache;
use convert::Role;
use hosted::Hosted;
use local::{LocalEmbedder, LocalReranker};
pub use slot::RETRY_PAUSE;
use slot::Slot;

use crate::net::http::Http;
use crate::progress::OnProgress;
use crate::settings::{ModelSettings, Settings};
use crate::text;

const LOCAL: &str = "local";
const DISABLED: &str = "none";

/// Both models, each absent until it has been loaded. Asking for one never waits.
pub struct Models {
    settings: Arc<Settings>,
    http: Http,
    embedder: Slot<Embedder>,
    reranker: Slot<Reranker>,
}

impl Models {
    pub fn new(settings: Arc<Settings>, http: Http) -> Self {
        Self { settings, http, embedder: Slot::new(), reranker: Slot::new() }
    }

    pub fn embedder(&self) -> Option<&Embedder> {
        self.embedder.get()
    }

    pub fn reranker(&self) -> Option<&Reranker> {
        self.reranker.get()
    }

    /// Loads both side by side. A model that cannot be had is reported, and search goes on.
    pub fn load(&self, progress: OnProgress) {
        thread::scope(|scope| {
            scope.spawn(|| self.load_reranker(progress));
            self.load_embedder(progress);
        });
    }

    /// Whether a load has failed, or has yet to be made.
    pub fn are_wanting(&self) -> bool {
        !(self.embedder.is_settled() && self.reranker.is_settled())
    }

    pub fn load_embedder(&self, progress: OnProgress) {
        self.embedder.load(|| self.open_embedder(progress), no_embedder, progress);
    }

    fn load_reranker(&self, progress: OnProgress) {
        self.reranker.load(|| self.open_reranker(progress), no_reranker, progress);
    }

    fn open_embedder(&self, progress: OnProgress) -> Result<Option<Embedder>> {
        let wanted = &self.settings.retrieval.embedding;
        let (model_id, description, backend) = match wanted.provider.as_str() {
            DISABLED => return Ok(None),
            LOCAL => {
                let name = wanted.model.as_deref().unwrap_or(pinned::EMBEDDER.name);
                let converted =
                    self.cache().fetch(name, Role::Embedding(wanted.pooling), wanted, progress)?;
                (
                    converted.id.clone(),
                    converted.describe(name),
                    Backend::Local(Box::new(LocalEmbedder::load(&converted)?)),
                )
            }
            provider => {
                let limits = self.settings.providers.preset(provider)?.embedding.clone();
                let hosted = Hosted::open(&self.settings, wanted, limits, &self.http)?;
                (hosted.id(), hosted.id(), Backend::Hosted(Box::new(hosted)))
            }
        };
        let id = format!("{model_id} {}", wanted.passage_prefix);
        Ok(Some(Embedder { id, description, settings: wanted.clone(), backend }))
    }

    fn open_reranker(&self, progress: OnProgress) -> Result<Option<Reranker>> {
        let wanted = &self.settings.retrieval.reranking;
        let (description, backend) = match wanted.provider.as_str() {
            DISABLED => return Ok(None),
            LOCAL => {
                let name = wanted.model.as_deref().unwrap_or(pinned::RERANKER.name);
                let converted = self.cache().fetch(name, Role::Reranking, wanted, progress)?;
                (
                    converted.describe(name),
                    Backend::Local(Box::new(LocalReranker::load(&converted)?)),
                )
            }
            provider => {
                let limits = self.settings.providers.preset(provider)?.reranking.clone();
                let hosted = Hosted::open(&self.settings, wanted, limits, &self.http)?;
                (hosted.id(), Backend::Hosted(Box::new(hosted)))
            }
        };
        let is_default = wanted.provider == LOCAL
            && wanted.model.as_ref().is_none_or(|name| name == pinned::RERANKER.name);
        Ok(Some(Reranker { description, is_default, backend }))
    }

    fn cache(&self) -> Cache<'_> {
        Cache { settings: &self.settings, http: &self.http }
    }
}

/// Tells the user that search goes on without this stage, and why.
pub fn no_embedder(cause: &Error) -> String {
    t!("models.no_embedder", cause = format!("{cause:#}"))
}

pub fn no_reranker(cause: &Error) -> String {
    t!("models.no_reranker", cause = format!("{cause:#}"))
}

enum Backend<Local> {
    Local(Box<Local>),
    Hosted(Box<Hosted>),
}

pub struct Embedder {
    /// Equal for two embedders only if their vectors can be compared.
    pub id: String,
    pub description: String,
    settings: ModelSettings,
    backend: Backend<LocalEmbedder>,
}

impl Embedder {
    pub fn queries(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(&self.settings.query_prefix, texts)
    }

    pub fn passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(&self.settings.passage_prefix, texts)
    }

    /// Enough passages to keep the model busy, and few enough that a question waits little.
    pub fn batch_size(&self) -> usize {
        match &self.backend {
            Backend::Local(_) => 8 * thread::available_parallelism().map_or(1, usize::from),
            Backend::Hosted(hosted) => hosted.batch_size(),
        }
    }

    /// Vectors of length 1.
    fn embed(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let texts: Vec<String> =
            texts.iter().map(|t| format!("{prefix}{}", text::normalize(t))).collect();
        match &self.backend {
            Backend::Local(model) => model.embed(&texts),
            Backend::Hosted(hosted) => hosted.embed(&texts),
        }
    }
}

pub struct Reranker {
    pub description: String,
    /// Confidence was fitted to the default model's scores. Another's may be on any scale, or
    /// compare only within one request, so they order the candidates and no more.
    pub is_default: bool,
    backend: Backend<LocalReranker>,
}

impl Reranker {
    /// One logit for each text, in order: higher means that it answers the query better.
    pub fn score(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        match &self.backend {
            Backend::Local(model) => model.score(query, texts),
            Backend::Hosted(hosted) => hosted.rerank(query, texts),
        }
    }

    pub fn is_hosted(&self) -> bool {
        matches!(self.backend, Backend::Hosted(_))
    }
}

#[cfg(test)]
mod tests;
