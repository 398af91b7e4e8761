//! The second step of a sync: embeds the texts that have no vector yet, and writes the vector index.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;

use super::library::Library;
use super::store::{Hash, PassageId, Store, meta};
use super::sync::IfBusy;
use super::vector::{self, Facet};
use crate::files;
use crate::models::Embedder;
use crate::progress::{OnProgress, Progress, Stage};

impl Library {
    /// Returns how many texts it embedded. Does nothing while there is no embedder.
    pub fn sync_vectors(&self, if_busy: IfBusy, progress: OnProgress) -> Result<usize> {
        self.sync_vectors_once(if_busy, progress).or_else(|error| {
            self.repair(error, progress)?;
            self.sync_text(IfBusy::Wait, progress)?;
            self.sync_vectors_once(IfBusy::Wait, progress)
        })
    }

    fn sync_vectors_once(&self, if_busy: IfBusy, progress: OnProgress) -> Result<usize> {
        let Some(embedder) = self.models.embedder() else { return Ok(0) };
        let Some(_lock) = self.lock("vectors.lock", || if_busy == IfBusy::Proceed, progress)?
        else {
            return Ok(0);
        };
        let store = self.index.writing_store()?;
        let model = embedder.id.as_str();
        let model_tag = blake3::hash(model.as_bytes()).to_hex();
        let file = format!("vectors-{}-{}.usearch", &model_tag[..8], store.generation()?);
        let old_file = store.meta(meta::VECTOR_FILE)?;
        if old_file.as_ref() == Some(&file) && self.index.vector(model)?.is_some() {
            return Ok(0);
        }
        let is_sound = self.index.vector(model)?.is_some();
        let old_model = store.meta(meta::VECTOR_MODEL)?;
        if old_model.as_ref().is_some_and(|old| old != model) {
            progress(Progress::Notice(t!("index.new_model")));
        } else if !is_sound
            && old_file.as_ref().is_some_and(|name| self.index.folder.join(name).exists())
        {
            progress(Progress::Notice(t!("index.damaged")));
        }

        let mut wanted: HashMap<(PassageId, Facet), Hash> = HashMap::new();
        for (id, hashes) in store.facet_hashes()? {
            wanted.extend((0..=Facet::MAX).zip(hashes).map(|(facet, hash)| ((id, facet), hash)));
        }
        let embedded_count = self.embed_missing(&store, embedder, &wanted, progress)?;
        // An entry's vectors are found by counting from its first, so it has all of them or none.
        let embedded = store.embedded_hashes(model)?;
        let lacking = wanted.iter().filter(|(_, hash)| !embedded.contains(*hash));
        let partial: HashSet<PassageId> = lacking.map(|((id, _), _)| *id).collect();
        wanted.retain(|(id, _), _| !partial.contains(id));

        // The old index stays in use until the new one is whole.
        let reusable = old_file.filter(|_| is_sound);
        let previous = reusable.map(|name| self.index.folder.join(name));
        let staging = self.index.folder.join("vectors.partial");
        vector::write(previous.as_deref(), &staging, &wanted, |hash| store.vector(model, hash))?;
        let checksum = files::checksum(&staging)?;
        std::fs::rename(staging, self.index.folder.join(&file))?;
        store.transaction(|| {
            store.set_meta(meta::VECTOR_FILE, &file)?;
            store.set_meta(meta::VECTOR_CHECKSUM, &checksum)?;
            store.set_meta(meta::VECTOR_MODEL, model)?;
            store.remove_unused_vectors(model, &wanted.values().collect())
        })?;
        files::remove_entries(&self.index.folder, |name| {
            name.ends_with(".usearch") && name != file
        });
        tracing::info!(embedded_count, "vectors synced");
        Ok(embedded_count)
    }

    fn embed_missing(
        &self,
        store: &Store,
        embedder: &Embedder,
        wanted: &HashMap<(PassageId, Facet), Hash>,
        progress: OnProgress,
    ) -> Result<usize> {
        let mut have: HashSet<Hash> = store.embedded_hashes(&embedder.id)?;
        let mut missing: Vec<_> = wanted.iter().filter(|(_, hash)| have.insert(**hash)).collect();
        missing.sort();
        let started = Instant::now();
        for (batch_index, batch) in missing.chunks(embedder.batch_size()).enumerate() {
            progress(Stage::Embedding.after(
                started.elapsed(),
                batch_index * embedder.batch_size(),
                missing.len(),
            ));
            let mut texts = Vec::new();
            for ((id, facet), hash) in batch {
                // A text sync in another copy may have removed the passage meanwhile.
                let facets = store.entry(*id, &|_| true)?.map(|entry| entry.facets());
                texts.extend(
                    facets.into_iter().flatten().nth((*facet).into()).map(|text| (hash, text)),
                );
            }
            self.priority.give_way();
            let vectors = embedder
                .passages(&texts.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>())?;
            store.transaction(|| {
                let mut pairs = texts.iter().zip(&vectors);
                pairs.try_for_each(|((hash, _), v)| {
                    store.save_vector(&embedder.id, hash, &vector::quantize(v))
                })
            })?;
        }
        Ok(missing.len())
    }
}
