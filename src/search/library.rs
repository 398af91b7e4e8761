//! One corpus with its indexes, models and settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::index::Index;
use super::priority::Priority;
use super::query::QueryWords;
use super::synonyms::Synonyms;
use super::vector;
use crate::knowledge::{self, Links, Reader};
use crate::models::Models;
use crate::settings::{Assistant, Retrieval, Settings, Thresholds};
use crate::{files, text};

/// One corpus, ready to be searched from any thread.
pub struct Library {
    pub corpus: PathBuf,
    pub models: Arc<Models>,
    pub synonyms: Synonyms,
    pub(super) links: Links,
    pub(super) reader: Reader,
    pub(super) words: QueryWords,
    pub(super) retrieval: Retrieval,
    /// The assistant's own, which win over the model's and the general ones.
    pub(super) thresholds: Option<Thresholds>,
    pub(super) index: Index,
    pub(super) priority: Priority,
}

impl Library {
    /// Opens what was last indexed. It reads no document and loads no model.
    pub fn open(settings: &Settings, assistant: &Assistant, models: Arc<Models>) -> Result<Self> {
        let named = settings.resources.on_disk(&assistant.corpus)?;
        // However its path was spelt, one folder has one index.
        let real = named.canonicalize().ok().filter(|path| path.is_dir());
        let corpus = real.with_context(|| t!("corpus.missing", path = named.display()))?;
        let links = if assistant.is_folder { Links::Inside } else { Links::Anywhere };
        let reader = Reader::new(settings, assistant)?;
        let has_documents = || {
            knowledge::scan(&corpus, links, &reader)
                .is_ok_and(|(found, skipped)| found.len() + skipped.len() > 0)
        };
        ensure!(
            !assistant.is_folder || has_documents(),
            t!("corpus.empty", path = corpus.display())
        );
        let from_file = assistant.synonyms.as_ref().map(|file| settings.resources.yaml(file));
        let mut synonyms: IndexMap<_, _> = from_file.transpose()?.unwrap_or_default();
        synonyms.extend(assistant.own_synonyms.clone());
        Ok(Self {
            index: Index::open(&settings.folders.data.join("indexes").join(index_name(&corpus)))?,
            corpus,
            models,
            links,
            reader,
            synonyms: Synonyms::new(synonyms)?,
            words: settings.resources.yaml("config/words/search.yaml")?,
            retrieval: settings.retrieval.clone(),
            thresholds: assistant.confidence,
            priority: Priority::default(),
        })
    }

    /// Whether any sync, now or earlier, has published an index.
    pub fn is_searchable(&self) -> bool {
        matches!(self.index.keyword(), Ok(Some(_)))
    }

    /// The vectors of short fixed texts, such as a router's examples, computed only once.
    /// `None` while there is no embedder.
    pub fn phrase_vectors(&self, phrases: &[&str]) -> Result<Option<Vec<Vec<f32>>>> {
        let Some(embedder) = self.models.embedder() else { return Ok(None) };
        let model = format!("{} {}", embedder.id, self.retrieval.embedding.query_prefix);
        let mut vectors = Vec::with_capacity(phrases.len());
        for batch in phrases.chunks(embedder.batch_size()) {
            let cached = self.index.store().phrase_vectors(&model, batch)?;
            vectors.extend(match cached {
                Some(cached) => cached,
                None => {
                    let fresh: Vec<_> =
                        embedder.queries(batch)?.iter().map(|v| vector::quantize(v)).collect();
                    self.index.store().save_phrase_vectors(&model, batch, &fresh)?;
                    fresh
                }
            });
        }
        Ok(Some(vectors.iter().map(|stored| vector::restore(stored)).collect()))
    }
}

fn index_name(corpus: &Path) -> String {
    let label = files::safe_name(&corpus.file_name().unwrap_or_default().to_string_lossy());
    let hash = blake3::hash(corpus.as_os_str().as_encoded_bytes()).to_hex();
    format!("{}-{}", text::first_chars(&label, 20), &hash[..12])
}
