//! One published state of a library, as one viewer may see it. All of a message is answered from one.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Error, Result};

use super::analysis;
use super::keyword::KeywordIndex;
use super::library::Library;
use super::published::{IfBusy, Published, Text, WRITER_LOCK};
use super::store::{PassageId, Store};
use super::vector::VectorIndex;
use crate::audience::{Audience, Restriction, Viewer};
use crate::knowledge::catalog::{Catalog, ScopeReading};
use crate::knowledge::{Entry, Shape};
use crate::passage::Passage;
use crate::text;

#[derive(Clone)]
pub struct Snapshot {
    pub library: Arc<Library>,
    pub viewer: Viewer,
    /// Replaced only if it turns out to be damaged.
    published: Arc<Mutex<Published>>,
}

impl Library {
    /// Syncs first only if nothing has been published.
    pub fn snapshot(self: &Arc<Self>, viewer: Viewer) -> Result<Snapshot> {
        let published = self.published().or_else(|error| self.rebuilt(error))?;
        Ok(Snapshot { library: self.clone(), viewer, published: Arc::new(Mutex::new(published)) })
    }

    fn published(&self) -> Result<Published> {
        let open =
            || self.index.published(self.models.embedder().map(|embedder| embedder.id.as_str()));
        if let Some(published) = open()? {
            return Ok(published);
        }
        {
            let _writer_is_done = self.index.lock(WRITER_LOCK, &|_| {})?;
            self.mend_keywords(&self.index.store()?, &|_| {})?;
            if let Some(published) = open()? {
                return Ok(published);
            }
        }
        self.sync(IfBusy::Wait, &|_| {})?;
        let _no_writer = self.index.lock(WRITER_LOCK, &|_| {})?;
        open()?.with_context(|| t!("file.unreadable", path = self.index.folder.display()))
    }

    fn rebuilt(&self, damage: Error) -> Result<Published> {
        self.repair(damage, &|_| {})?;
        self.sync(IfBusy::Wait, &|_| {})?;
        // Keywords answer if this fails.
        let _ = self.catch_up_vectors(IfBusy::Proceed, &|_| {});
        self.published()
    }
}

impl Snapshot {
    /// The same state, as anyone at all may see it.
    pub fn public(&self) -> Self {
        Self { viewer: Viewer::Customer(None), ..self.clone() }
    }

    /// The one way that an entry leaves the index. `None` if it is gone, or not for this viewer.
    pub fn entry(&self, id: PassageId) -> Result<Option<Entry>> {
        self.entry_named(id, &|_| true)
    }

    /// The same under the first wanted name of its document.
    pub(super) fn entry_named(
        &self,
        id: PassageId,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Option<Entry>> {
        Ok(self
            .read(|store| store.entry(id, is_wanted))?
            .and_then(|entry| entry.seen_by(&self.viewer)))
    }

    /// Every entry that words can find, in order of file and place.
    pub(super) fn each_entry(&self, mut visit: impl FnMut(PassageId, Entry)) -> Result<()> {
        self.read(|store| {
            store.each_file(&mut |_, entries| {
                let seen = entries
                    .iter()
                    .filter_map(|(id, entry)| Some((*id, entry.clone().seen_by(&self.viewer)?)));
                seen.filter(|(_, entry)| entry.shape != Shape::Record)
                    .for_each(|(id, entry)| visit(id, entry));
            })
        })
    }

    /// The entries that must take up no place among this viewer's candidates.
    pub(super) fn withheld(&self) -> HashSet<PassageId> {
        match self.viewer.audience() {
            Audience::Staff => HashSet::new(),
            Audience::Customer => self.text().restricted.clone(),
        }
    }

    pub fn catalog(&self) -> Arc<Catalog> {
        match self.viewer.audience() {
            Audience::Staff => self.text().catalog.clone(),
            Audience::Customer => self.text().public_catalog.clone(),
        }
    }

    /// For how common each term is.
    pub fn keywords(&self) -> Arc<KeywordIndex> {
        self.text().keywords.clone()
    }

    /// What a message says about scope, given the names of those in use.
    pub fn read_scope(&self, message: &str, in_use: &[String]) -> ScopeReading {
        let is_mentioned = |phrase: &str| {
            let keywords = self.keywords();
            analysis::terms(&text::fold(phrase)).iter().all(|term| keywords.has(term))
        };
        self.catalog().read(message, in_use, &self.library.scope_words, &is_mentioned)
    }

    /// The names of the scopes that are in use once this message has been read.
    pub fn scope_after(&self, message: &str, in_use: &[String]) -> Vec<String> {
        let ScopeReading { scopes, unknown, .. } = self.read_scope(message, in_use);
        let missing = unknown.filter(|unknown| unknown.stays).map(|unknown| unknown.name);
        self.catalog().names(&scopes).into_iter().chain(missing).collect()
    }

    /// For a passage that an earlier turn gave, whose file may have been restricted since.
    pub fn restriction_of(&self, passage: &Passage) -> Result<Option<Restriction>> {
        passage
            .restriction
            .map_or_else(|| self.read(|store| store.restriction_of(passage)), |own| Ok(Some(own)))
    }

    pub(super) fn text(&self) -> Arc<Text> {
        self.published().text.clone()
    }

    pub(super) fn vectors(&self) -> Option<Arc<VectorIndex>> {
        self.published().vectors.clone()
    }

    /// For ids and counts. Entries are read with [`Self::entry`].
    pub(super) fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        read(&self.published().store)
    }

    /// Rebuilds the index if the error means that it is damaged, and otherwise returns the error.
    pub(super) fn repair(&self, error: Error) -> Result<()> {
        let mut published = self.published();
        if super::store::is_damage(&error) {
            // Windows cannot remove a file that is open.
            published.store = Store::in_memory()?;
        }
        *published = self.library.rebuilt(error)?;
        Ok(())
    }

    fn published(&self) -> MutexGuard<'_, Published> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
