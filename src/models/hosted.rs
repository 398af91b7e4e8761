//! Embedding and reranking at a provider, within its limits on batch size and text length.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::net::http::{self, Http};
use crate::net::{Connection, Retries};
use crate::settings::{HostedModel, ModelSettings, Settings};
use crate::text;

/// It wraps the request in `input`, and the reply in `output`.
const DASHSCOPE_NATIVE_ROUTE: &str = "/text-rerank";

pub struct Hosted {
    connection: Connection,
    http: Http,
    model: String,
    limits: HostedModel,
}

#[derive(Deserialize)]
struct Reply<T> {
    #[serde(alias = "results")]
    data: Vec<Numbered<T>>,
}

#[derive(Deserialize)]
struct Wrapped {
    output: Reply<f32>,
}

#[derive(Deserialize)]
struct Numbered<T> {
    #[serde(default)]
    index: usize,
    #[serde(rename = "embedding", alias = "relevance_score")]
    value: T,
}

impl Hosted {
    pub fn open(
        settings: &Settings,
        wanted: &ModelSettings,
        limits: Option<HostedModel>,
        http: &Http,
    ) -> Result<Self> {
        let limits = limits.unwrap_or_default();
        let model = wanted.model.clone().or(limits.model.clone());
        let model = model.with_context(|| t!("provider.no_model", name = wanted.provider))?;
        let connection = Connection::open(settings.providers.endpoint(&wanted.provider)?, http)?;
        Ok(Self { connection, http: http.clone(), model, limits })
    }

    pub fn id(&self) -> String {
        format!("{}/{}", self.connection.endpoint.provider, self.model)
    }

    pub fn batch_size(&self) -> usize {
        self.limits.batch.max(1)
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let client = self.connection.openai();
        let embedded: Vec<Vec<f32>> = self.in_batches(texts, async |batch| {
            let body = json!({"model": self.model, "input": batch, "encoding_format": "float"});
            client
                .embeddings()
                .create_byot(body)
                .await
                .map_err(|error| self.connection.explain(error))
        })?;
        Ok(embedded.into_iter().map(crate::models::vectors::normalized).collect())
    }

    pub fn rerank(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        let base = &self.connection.endpoint.base_url;
        let path = &self.limits.path;
        let mut url = http::join(base, path);
        if path.starts_with('/') {
            url.set_path(path);
        }
        let query = text::first_chars(query, self.limits.max_chars);
        let scores: Vec<f32> = self.in_batches(texts, async |batch| {
            let (url, model) = (url.clone(), &self.model);
            if path.ends_with(DASHSCOPE_NATIVE_ROUTE) {
                let body = json!({"model": model, "input": {"query": query, "documents": batch}});
                return self.connection.post(url, &body).await.map(|Wrapped { output }| output);
            }
            let count = batch.len();
            let body = json!({"model": model, "query": query, "documents": batch, "top_n": count});
            self.connection.post(url, &body).await
        })?;
        // Most servers give probabilities; some give the logits that fusion expects.
        if !scores.iter().all(|score| (0.0..=1.0).contains(score)) {
            return Ok(scores);
        }
        let logit = |probability: f32| (probability / (1.0 - probability)).ln().clamp(-12.0, 12.0);
        Ok(scores.into_iter().map(logit).collect())
    }

    /// One value for each text, in the order of the texts.
    fn in_batches<T>(
        &self,
        texts: &[String],
        request: impl AsyncFn(&[&str]) -> Result<Reply<T>, crate::net::Failure>,
    ) -> Result<Vec<T>> {
        let texts: Vec<&str> =
            texts.iter().map(|t| text::first_chars(t, self.limits.max_chars)).collect();
        let mut values = Vec::new();
        for batch in texts.chunks(self.batch_size()) {
            let tries = Retries::new(self.http.network).run(|| request(batch));
            let mut items = self.http.block_on(tries)?.data;
            ensure!(
                items.len() == batch.len(),
                t!("models.wrong_count", got = items.len(), sent = batch.len())
            );
            items.sort_by_key(|item| item.index);
            values.extend(items.into_iter().map(|item| item.value));
        }
        Ok(values)
    }
}
