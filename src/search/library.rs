//! One corpus with its indexes, models and settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::fit::Fits;
use super::index::Index;
use super::priority::Priority;
use super::query::Vocabulary;
use super::synonyms::Synonyms;
use super::vector;
use crate::knowledge::catalog::{self, Catalog, Reading};
use crate::knowledge::{self, Entry, Links, Reader};
use crate::memory::LessonSource;
use crate::models::Models;
use crate::settings::{Assistant, Inferences, Retrieval, Settings, Thresholds};
use crate::{files, text};

/// One corpus, ready to be searched from any thread.
pub struct Library {
    pub corpus: PathBuf,
    pub models: Arc<Models>,
    pub(super) vocabulary: Vocabulary,
    pub(super) scope_words: catalog::Words,
    pub(super) corrections: Inferences,
    pub(super) fits: Fits,
    pub(super) lessons: LessonSource,
    pub(super) links: Links,
    pub(super) reader: Reader,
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
        let real = dunce::canonicalize(&named).ok().filter(|path| path.is_dir());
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
        // What one assistant was taught must not reach another, so each has an index of its own.
        let indexes = settings.folders.data.join("indexes");
        files::create_private_folder(&indexes)?;
        let mut index =
            Index::open(&indexes.join(index_name(&corpus) + &owner_tag(&assistant.name)))?;
        // Release 1 named an index by its folder alone.
        index.was_discarded |= std::fs::remove_dir_all(indexes.join(index_name(&corpus))).is_ok();
        Ok(Self {
            index,
            corpus,
            models,
            links,
            reader,
            vocabulary: Vocabulary {
                words: settings.resources.yaml("config/words/search.yaml")?,
                synonyms: Synonyms::new(synonyms)?,
                spoken: Synonyms::new(settings.resources.yaml("config/words/spoken.yaml")?)?,
            },
            scope_words: catalog::Words::load(&settings.resources)?,
            corrections: assistant.corrections.clone(),
            fits: Fits::load(&settings.resources)?,
            lessons: LessonSource {
                data_folder: settings.folders.data.clone(),
                assistant: assistant.name.clone(),
            },
            retrieval: settings.retrieval.clone(),
            thresholds: assistant.confidence,
            priority: Priority::default(),
        })
    }

    /// Of one assistant, over whichever folders.
    pub fn remove_indexes(settings: &Settings, assistant: &str) {
        files::remove_entries(&settings.folders.data.join("indexes"), |name| {
            name.ends_with(&owner_tag(assistant))
        });
    }

    pub fn catalog(&self) -> Result<Arc<Catalog>> {
        self.index.catalog()
    }

    /// What a message says about scope, given the names of those in use.
    pub fn read_scope(&self, message: &str, in_use: &[String]) -> Result<Reading> {
        Ok(self.catalog()?.read(message, in_use, &self.scope_words))
    }

    pub fn entry(&self, id: u64) -> Result<Option<Entry>> {
        self.index.store().entry(id, &|_| true)
    }

    /// Whether evidence is at least halfway from `none` to `found`.
    pub fn is_promising(&self, evidence: f32) -> bool {
        let Thresholds { found, none } = self.thresholds.unwrap_or(self.retrieval.confidence);
        evidence >= found.midpoint(none)
    }

    /// The documents' terms for the everyday phrases in folded text, by the assistant's own file.
    pub fn manual_terms(&self, folded: &str) -> Vec<&str> {
        self.vocabulary.synonyms.manual_terms(folded)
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

fn owner_tag(assistant: &str) -> String {
    format!("-{}", &blake3::hash(assistant.as_bytes()).to_hex()[..8])
}
