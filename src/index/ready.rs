//! Getting a library ready to be searched, with the models that the search needs.

use anyhow::Result;

use super::library::Library;
use super::published::{EMBEDDER_LOCK, IfBusy, WRITER_LOCK};
use super::request::Method;
use super::store::meta;
use super::sync::Inventory;
use crate::models;
use crate::progress::{OnProgress, Progress};
use crate::text::words;

impl Library {
    /// Syncs the corpus and loads what `method` needs.
    pub fn make_ready(&self, method: Method, if_busy: IfBusy, progress: OnProgress) -> Result<()> {
        words::load_ahead();
        let load = || match method {
            Method::Keyword => {}
            Method::Vector | Method::Hybrid => self.models.load_embedder(progress),
            Method::Rerank => self.models.load(progress),
        };
        // Another process may be searching by these vectors, and must not be left without.
        if self.has_vectors() {
            load();
        }
        if let Some(warning) = self.sync(if_busy, progress)?.and_then(|all| all.warning()) {
            progress(Progress::Notice(warning));
        }
        load();
        // Keywords still answer when a hosted embedder is down.
        if let Err(error) = self.catch_up_vectors(if_busy, progress) {
            progress(Progress::Notice(models::no_embedder(&error)));
        }
        Ok(())
    }

    /// Takes in a change of the files or lessons, with vectors if they are in use.
    pub fn refresh(&self, progress: OnProgress) -> Result<Inventory> {
        if self.has_vectors() {
            self.models.load_embedder(progress);
        }
        Ok(self.sync(IfBusy::Wait, progress)?.unwrap_or_default())
    }

    /// Syncs everything now, trying again the files that failed. Also gives the count of new vectors.
    pub fn reindex(&self, progress: OnProgress) -> Result<(Inventory, Result<usize>)> {
        self.index.check().or_else(|error| self.repair(error, progress))?;
        self.forget_failures(progress)?;
        let inventory = self.refresh(progress)?;
        self.models.load_embedder(progress);
        let embedded = self
            .catch_up_vectors(IfBusy::Wait, progress)
            .map(|count| count + inventory.embedded_count);
        Ok((inventory, embedded))
    }

    /// Has the next sync parse again each file that failed: it may only have run out of time.
    pub(super) fn forget_failures(&self, progress: OnProgress) -> Result<()> {
        let (_lock, store) = (self.index.lock(WRITER_LOCK, progress)?, self.index.store()?);
        store.transaction(|| store.forget_failures())
    }

    fn has_vectors(&self) -> bool {
        self.index.store().and_then(|store| store.has_vectors()).unwrap_or(false)
    }

    /// Gives vectors to a generation that was published without. Returns how many texts it embedded.
    /// Does nothing while there is no embedder.
    pub fn catch_up_vectors(&self, if_busy: IfBusy, progress: OnProgress) -> Result<usize> {
        self.catch_up_once(if_busy, progress).or_else(|error| {
            self.repair(error, progress)?;
            self.sync(IfBusy::Wait, progress)?;
            self.catch_up_once(IfBusy::Wait, progress)
        })
    }

    fn catch_up_once(&self, if_busy: IfBusy, progress: OnProgress) -> Result<usize> {
        let Some(embedder) = self.models.embedder() else { return Ok(0) };
        let store = self.index.store()?;
        let is_done = || {
            anyhow::Ok(
                store.meta(meta::GENERATION)?.is_none()
                    || self.index.vectors(&store, &embedder.id)?.is_some(),
            )
        };
        let lock = |name| self.index.lock_unless(name, || if_busy == IfBusy::Proceed, progress);
        if is_done()? {
            return Ok(0);
        }
        let Some(_embedding) = lock(EMBEDDER_LOCK)? else { return Ok(0) };
        let is_there = |name: String| self.index.folder.join(name).exists();
        if store.meta(meta::VECTOR_MODEL)?.is_some_and(|old| old != embedder.id) {
            progress(Progress::Notice(t!("index.new_model")));
        } else if store.meta(meta::VECTOR_FILE)?.is_some_and(is_there)
            && self.index.last_vectors(&store)?.is_none()
        {
            progress(Progress::Notice(t!("index.damaged")));
        }
        // Edits go on being published during the slow part.
        let mut embedded_count =
            self.embed_missing(&store, embedder, &store.facet_hashes()?, progress)?;
        let _writing = self.index.lock(WRITER_LOCK, progress)?;
        if !is_done()? {
            embedded_count += self.publish_vectors(&store, embedder, progress)?;
            self.remove_old_vectors(&store)?;
        }
        Ok(embedded_count)
    }
}
