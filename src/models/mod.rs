//! The embedding and reranking models, whether they run here or at a provider.

mod cache;
mod convert;
mod download;
mod hosted;
mod local;
mod network;
mod onnx;
mod ort_adapter;
pub mod ridge;
pub mod vectors;
mod vocabulary;

use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::{Error, Result};
use cache::Cache;
use convert::Role;
use hosted::Hosted;
use local::{LocalEmbedder, LocalReranker};

use crate::net::http::Http;
use crate::progress::{OnProgress, Progress};
use crate::settings::{ModelSettings, Settings, Thresholds};
use crate::text;

const LOCAL: &str = "local";
const DISABLED: &str = "none";
const DEFAULT_EMBEDDER: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const DEFAULT_RERANKER: &str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1";

/// Both models, each absent until it has been loaded. Asking for one never waits.
pub struct Models {
    settings: Arc<Settings>,
    http: Http,
    embedder: OnceLock<Option<Embedder>>,
    reranker: OnceLock<Option<Reranker>>,
}

impl Models {
    pub fn new(settings: Arc<Settings>, http: Http) -> Self {
        Self { settings, http, embedder: OnceLock::new(), reranker: OnceLock::new() }
    }

    pub fn embedder(&self) -> Option<&Embedder> {
        self.embedder.get()?.as_ref()
    }

    pub fn reranker(&self) -> Option<&Reranker> {
        self.reranker.get()?.as_ref()
    }

    /// Loads both side by side. A model that cannot be had is reported, and search goes on.
    pub fn load(&self, progress: OnProgress) {
        thread::scope(|scope| {
            scope.spawn(|| self.load_reranker(progress));
            self.load_embedder(progress);
        });
    }

    pub fn load_embedder(&self, progress: OnProgress) {
        self.embedder
            .get_or_init(|| or_notice(self.open_embedder(progress), no_embedder, progress));
    }

    fn load_reranker(&self, progress: OnProgress) {
        self.reranker
            .get_or_init(|| or_notice(self.open_reranker(progress), no_reranker, progress));
    }

    fn open_embedder(&self, progress: OnProgress) -> Result<Option<Embedder>> {
        let wanted = &self.settings.retrieval.embedding;
        let (model_id, backend) = match wanted.provider.as_str() {
            DISABLED => return Ok(None),
            LOCAL => {
                let name = wanted.model.as_deref().unwrap_or(DEFAULT_EMBEDDER);
                let converted =
                    self.cache().fetch(name, Role::Embedding(wanted.pooling), wanted, progress)?;
                (converted.id.clone(), Backend::Local(Box::new(LocalEmbedder::load(&converted)?)))
            }
            provider => {
                let limits = self.settings.providers.preset(provider)?.embedding.clone();
                let hosted = Hosted::open(&self.settings, wanted, limits, &self.http)?;
                (hosted.id(), Backend::Hosted(Box::new(hosted)))
            }
        };
        let id = format!("{model_id} {}", wanted.passage_prefix);
        Ok(Some(Embedder { id, settings: wanted.clone(), backend }))
    }

    fn open_reranker(&self, progress: OnProgress) -> Result<Option<Reranker>> {
        let wanted = &self.settings.retrieval.reranking;
        let backend = match wanted.provider.as_str() {
            DISABLED => return Ok(None),
            LOCAL => {
                let name = wanted.model.as_deref().unwrap_or(DEFAULT_RERANKER);
                let converted = self.cache().fetch(name, Role::Reranking, wanted, progress)?;
                Backend::Local(Box::new(LocalReranker::load(&converted)?))
            }
            provider => {
                let limits = self.settings.providers.preset(provider)?.reranking.clone();
                Backend::Hosted(Box::new(Hosted::open(&self.settings, wanted, limits, &self.http)?))
            }
        };
        Ok(Some(Reranker(backend)))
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

fn or_notice<T>(
    loaded: Result<Option<T>>,
    notice: fn(&Error) -> String,
    progress: OnProgress,
) -> Option<T> {
    loaded.unwrap_or_else(|error| {
        tracing::warn!("a model could not be loaded: {error:#}");
        progress(Progress::Notice(notice(&error)));
        None
    })
}

enum Backend<Local> {
    Local(Box<Local>),
    Hosted(Box<Hosted>),
}

pub struct Embedder {
    /// Equal for two embedders only if their vectors can be compared.
    pub id: String,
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
            Backend::Local(_) => 8 * network::worker_count(),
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

pub struct Reranker(Backend<LocalReranker>);

impl Reranker {
    /// One logit for each text, in order: higher means that it answers the query better.
    pub fn score(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        match &self.0 {
            Backend::Local(model) => model.score(query, texts),
            Backend::Hosted(hosted) => hosted.rerank(query, texts),
        }
    }

    /// A hosted model's scores are on a scale of their own.
    pub fn thresholds(&self) -> Option<Thresholds> {
        match &self.0 {
            Backend::Local(_) => None,
            Backend::Hosted(hosted) => hosted.thresholds(),
        }
    }
}

#[cfg(test)]
mod tests;
