//! One corpus with its indexes, models and settings.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, ensure};
use indexmap::IndexMap;

use super::corpus::Corpus;

use super::priority::Priority;
use super::published::Index;
use super::query::Vocabulary;
use super::synonyms::Synonyms;
use super::vector;
use crate::knowledge::catalog;
use crate::memory::{Fingerprint, Memory};
use crate::models::Models;
use crate::settings::{Assistant, Retrieval, Settings};
use crate::{files, text};

/// One corpus, which hands out snapshots to search from any thread.
pub struct Library {
    pub corpus: Corpus,
    pub models: Arc<Models>,
    pub(super) assistant: Assistant,
    pub(super) vocabulary: Vocabulary,
    pub scope_words: catalog::Words,
    /// The text of the assistant's file of prepared wordings.
    pub(super) own_wordings: String,
    pub retrieval: Retrieval,
    pub(super) index: Index,
    pub(super) priority: Priority,
    /// The folder as this process last synced it.
    pub(super) last_seen: Mutex<Option<Fingerprint>>,
    data_folder: PathBuf,
    memory: OnceLock<Memory>,
}

impl Library {
    /// Opens what was last indexed. It reads no document and loads no model.
    pub fn open(
        settings: &Arc<Settings>,
        assistant: &Assistant,
        models: Arc<Models>,
    ) -> Result<Arc<Self>> {
        let corpus = Corpus::of(settings, assistant)?;
        let reader = corpus.reader(&assistant.corrections)?;
        let has_documents =
            || corpus.scan(&reader).is_ok_and(|(found, skipped)| found.len() + skipped.len() > 0);
        ensure!(
            !assistant.is_folder || has_documents(),
            t!("corpus.empty", path = corpus.path.display())
        );
        let from_file = assistant.synonyms.as_ref().map(|file| settings.resources.yaml(file));
        let mut synonyms: IndexMap<_, _> = from_file.transpose()?.unwrap_or_default();
        synonyms.extend(assistant.own_synonyms.clone());
        let own_wordings = assistant.prepared.as_ref().map(|file| settings.resources.text(file));
        let indexes = indexes_folder(settings);
        files::create_private_folder(&indexes)?;
        let index = Index::open(&indexes.join(index_name(&corpus, assistant)))?;
        Ok(Arc::new(Self {
            index,
            corpus,
            models,
            assistant: assistant.clone(),
            vocabulary: Vocabulary {
                words: settings.resources.yaml("config/words/search.yaml")?,
                synonyms: Synonyms::new(synonyms),
                spoken: Synonyms::new(settings.resources.yaml("config/words/spoken.yaml")?),
            },
            scope_words: catalog::Words::load(&settings.resources)?,
            own_wordings: own_wordings.transpose()?.unwrap_or_default(),
            retrieval: settings.retrieval.clone(),
            priority: Priority::default(),
            last_seen: Mutex::default(),
            data_folder: settings.folders.data.clone(),
            memory: OnceLock::new(),
        }))
    }

    /// `None` while there is no users' database.
    pub(super) fn memory(&self) -> Result<Option<&Memory>> {
        if self.memory.get().is_none()
            && let Some(opened) = Memory::open_existing(&self.data_folder)?
        {
            self.memory.get_or_init(|| opened);
        }
        Ok(self.memory.get())
    }

    /// The documents' terms for the everyday phrases in folded text, by the assistant's own file.
    pub fn manual_terms(&self, folded: &str) -> Vec<&str> {
        self.vocabulary.synonyms.manual_terms(folded)
    }

    /// Each everyday phrase in folded text, with the documents' terms for it.
    pub fn rewordings(&self, folded: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.vocabulary
            .synonyms
            .matches(folded)
            .into_iter()
            .chain(self.vocabulary.spoken.matches(folded))
    }

    /// Whether any sync, now or earlier, has published an index.
    pub fn is_searchable(&self) -> bool {
        matches!(self.index.published(None), Ok(Some(_)))
    }

    /// The vectors of short fixed texts, such as a router's examples, computed only once.
    /// `None` while there is no embedder.
    pub fn phrase_vectors(&self, phrases: &[&str]) -> Result<Option<Vec<Vec<f32>>>> {
        let Some(embedder) = self.models.embedder() else { return Ok(None) };
        let model = format!("{} {}", embedder.id, self.retrieval.embedding.query_prefix);
        let (store, mut vectors) = (self.index.store()?, Vec::with_capacity(phrases.len()));
        for batch in phrases.chunks(embedder.batch_size()) {
            let cached = store.phrase_vectors(&model, batch)?;
            vectors.extend(match cached {
                Some(cached) => cached,
                None => {
                    let fresh: Vec<_> =
                        embedder.queries(batch)?.iter().map(|v| vector::quantize(v)).collect();
                    store.save_phrase_vectors(&model, batch, &fresh)?;
                    fresh
                }
            });
        }
        Ok(Some(vectors.iter().map(|stored| vector::restore(stored)).collect()))
    }
}

pub(super) fn indexes_folder(settings: &Settings) -> PathBuf {
    settings.folders.data.join("indexes")
}

/// What one desk was taught must not reach another, so each has an index of its own. A folder's is
/// named by its desk and so follows a move.
fn index_name(corpus: &Corpus, assistant: &Assistant) -> String {
    let first_path = assistant
        .desk
        .split_once(':')
        .filter(|_| assistant.is_folder)
        .map(|(_, path)| Path::new(path));
    let owner = format!("{}{}", assistant.desk, corpus.records.as_deref().unwrap_or_default());
    format!(
        "{}-{}",
        label(first_path.unwrap_or(&corpus.path)),
        &blake3::hash(owner.as_bytes()).to_hex()[..8]
    )
}

fn label(folder: &Path) -> String {
    let name = files::safe_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    let hash = blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex();
    format!("{}-{}", text::first_chars(&name, 20), &hash[..12])
}
