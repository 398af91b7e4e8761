//! Embeds the texts that have no vector yet, and writes the vector index of a generation.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;

use super::library::Library;
use super::store::{FacetHashes, Hash, PassageId, Store, meta};
use super::vector::{self, Facet};
use crate::files;
use crate::models::Embedder;
use crate::progress::{OnProgress, Stage};

impl Library {
    /// Covers the store's generation with vectors, and returns how many texts that took embedding.
    /// The caller holds the writer's lock.
    pub(super) fn publish_vectors(
        &self,
        store: &Store,
        embedder: &Embedder,
        progress: OnProgress,
    ) -> Result<usize> {
        let (model, generation) =
            (embedder.id.as_str(), store.meta(meta::GENERATION)?.unwrap_or_default());
        let hashes = store.facet_hashes()?;
        let embedded_count = self.embed_missing(store, embedder, &hashes, progress)?;
        let wanted: HashMap<(PassageId, Facet), Hash> =
            each_facet(&hashes).map(|(id, facet, hash)| ((id, facet), *hash)).collect();
        let is_reusable = store.meta(meta::VECTOR_MODEL)?.as_deref() == Some(model)
            && self.index.last_vectors(store)?.is_some();
        let previous = store
            .meta(meta::VECTOR_FILE)?
            .filter(|_| is_reusable)
            .map(|name| self.index.folder.join(name));
        let staging = self.index.folder.join("vectors.partial");
        vector::write(previous.as_deref(), &staging, &wanted, |hash| store.vector(model, hash))?;
        let checksum = files::checksum(&staging)?;
        let file = format!(
            "vectors-{}-{generation}.usearch",
            &blake3::hash(model.as_bytes()).to_hex()[..8]
        );
        std::fs::rename(staging, self.index.folder.join(&file))?;
        store.transaction(|| {
            store.retire_vectors(model, &wanted.values().collect())?;
            store.set_meta(meta::VECTOR_FILE, &file)?;
            store.set_meta(meta::VECTOR_CHECKSUM, &checksum)?;
            store.set_meta(meta::VECTOR_MODEL, model)?;
            store.set_meta(meta::VECTOR_GENERATION, &generation)
        })?;
        tracing::info!(embedded_count, "vectors published");
        Ok(embedded_count)
    }

    pub(super) fn remove_old_vectors(&self, store: &Store) -> Result<()> {
        let current = store.meta(meta::VECTOR_FILE)?;
        files::remove_entries(&self.index.folder, |name| {
            name.ends_with(".usearch") && Some(name) != current.as_deref()
        });
        Ok(())
    }

    /// Commits each batch, so that a killed process loses one. Returns how many texts it embedded.
    pub(super) fn embed_missing(
        &self,
        store: &Store,
        embedder: &Embedder,
        hashes: &FacetHashes,
        progress: OnProgress,
    ) -> Result<usize> {
        if hashes.is_empty() {
            return Ok(0);
        }
        let mut have: HashSet<Hash> = store.embedded_hashes(&embedder.id)?;
        let missing: Vec<_> = each_facet(hashes).filter(|(.., hash)| have.insert(**hash)).collect();
        let (started, size) = (Instant::now(), embedder.batch_size());
        for (done, batch) in (0..).step_by(size).zip(missing.chunks(size)) {
            progress(Stage::Embedding.after(started.elapsed(), done, missing.len()));
            let mut texts = Vec::new();
            for of_passage in batch.chunk_by(|a, b| a.0 == b.0) {
                // A sync in another process may have removed the passage meanwhile.
                let facets = store.facets(of_passage[0].0)?;
                texts.extend(of_passage.iter().filter_map(|(_, facet, hash)| {
                    Some((hash, facets.get(usize::from(*facet))?.clone()))
                }));
            }
            self.priority.give_way();
            let vectors = embedder
                .passages(&texts.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>())?;
            let mut pairs = texts.iter().zip(&vectors);
            store.transaction(|| {
                pairs.try_for_each(|((hash, _), v)| {
                    store.save_vector(&embedder.id, hash, &vector::quantize(v))
                })
            })?;
        }
        Ok(missing.len())
    }
}

fn each_facet(hashes: &FacetHashes) -> impl Iterator<Item = (PassageId, Facet, &Hash)> {
    hashes
        .iter()
        .flat_map(|(id, own)| (0..=Facet::MAX).zip(own).map(|(facet, hash)| (*id, facet, hash)))
}
