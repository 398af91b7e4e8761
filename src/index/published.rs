//! The index folder of one corpus, and the state that a writer last published there.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::keyword::{self, KeywordIndex};
use super::store::{PassageId, Store, meta};
use super::vector::VectorIndex;
use crate::files;
use crate::knowledge::catalog::Catalog;
use crate::progress::{OnProgress, Progress, Stage};

const DATABASE: &str = "index.db";
/// Holds the size and time of change that the database had when it was last found sound.
const CHECKED: &str = "index.checked";
/// Held while a state is staged and published.
pub const WRITER_LOCK: &str = "text.lock";
/// Held while texts are embedded.
pub const EMBEDDER_LOCK: &str = "vectors.lock";

/// What to do when another process is writing this index.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum IfBusy {
    Wait,
    /// Search what it last published.
    Proceed,
}

pub struct Index {
    pub folder: PathBuf,
    /// Whether opening found an index that this version cannot read, and removed it.
    pub was_discarded: bool,
    /// Keeps SQLite's log in place, without which a full disk would stop every search.
    idle: Mutex<Option<Store>>,
    text: Cached<Text>,
    vectors: Cached<VectorIndex>,
}

/// One generation of the index, which stays as it is for as long as this is held.
pub struct Published {
    pub store: Store,
    pub text: Arc<Text>,
    /// `None` unless they were made for this very generation.
    pub vectors: Option<Arc<VectorIndex>>,
}

/// What is derived from one generation's passages.
pub struct Text {
    pub keywords: Arc<KeywordIndex>,
    pub catalog: Arc<Catalog>,
    pub public_catalog: Arc<Catalog>,
    pub restricted: HashSet<PassageId>,
}

impl Index {
    pub fn open(folder: &Path) -> Result<Self> {
        files::create_folder(folder)?;
        // Two processes starting together must not both create or discard the database.
        let opening = files::lock_file(&folder.join("opening.lock"))?;
        opening.lock()?;
        let existed = folder.join(DATABASE).exists();
        let usable = if existed { Store::open(&folder.join(DATABASE))? } else { None };
        let index = Self {
            folder: folder.to_owned(),
            was_discarded: existed && usable.is_none(),
            idle: Mutex::new(None),
            text: Cached::default(),
            vectors: Cached::default(),
        };
        match usable {
            Some(store) => *index.idle.lock().unwrap_or_else(PoisonError::into_inner) = Some(store),
            None => index.empty()?,
        }
        Ok(index)
    }

    /// Reads the whole database, unless nothing has written to it since it was last found sound.
    pub fn check(&self) -> Result<()> {
        let (store, record) = (self.store()?, self.folder.join(CHECKED));
        let database = self.folder.join(DATABASE).metadata()?;
        let stamp = format!("{} {:?}", database.len(), database.modified()?);
        if fs::read_to_string(&record).ok().as_ref() != Some(&stamp) {
            store.check()?;
            // On a full disk, it is read again next time.
            _ = fs::write(record, stamp);
        }
        Ok(())
    }

    /// Starts again from nothing.
    pub fn discard(&self, progress: OnProgress) -> Result<()> {
        let _locks = [self.lock(EMBEDDER_LOCK, progress)?, self.lock(WRITER_LOCK, progress)?];
        self.empty()
    }

    fn empty(&self) -> Result<()> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        // Windows cannot remove a file that is open.
        *idle = None;
        files::remove_entries(&self.folder, |name| !name.ends_with(".lock"));
        *idle = Some(self.store()?);
        Ok(())
    }

    /// A connection of the caller's own, so that nobody waits for another.
    pub fn store(&self) -> Result<Store> {
        files::create_folder(&self.folder)?;
        Store::open(&self.folder.join(DATABASE))?
            .with_context(|| t!("file.unreadable", path = self.folder.display()))
    }

    pub fn keyword_folder(&self) -> PathBuf {
        self.folder.join("keyword")
    }

    /// `None` before the first sync, and while the keyword index is ahead of the store: for a moment
    /// as a writer publishes, or after one was killed then.
    pub fn published(&self, vector_model: Option<&str>) -> Result<Option<Published>> {
        let store = self.store()?;
        store.freeze()?;
        let Some(generation) = store.meta(meta::GENERATION)? else { return Ok(None) };
        let Some(text) = self.text.at(&generation, || self.read_text(&store, &generation))? else {
            return Ok(None);
        };
        let vectors = vector_model.map(|model| self.vectors(&store, model)).transpose()?.flatten();
        Ok(Some(Published { store, text, vectors }))
    }

    fn read_text(&self, store: &Store, generation: &str) -> Result<Option<Text>> {
        let opened = KeywordIndex::open(&self.keyword_folder()).ok();
        let Some(keywords) =
            opened.filter(|keywords| keywords.generation.as_deref() == Some(generation))
        else {
            return Ok(None);
        };
        let read = |key| {
            anyhow::Ok(
                store
                    .meta(key)?
                    .map(|json| serde_json::from_str::<Arc<Catalog>>(&json))
                    .transpose()?,
            )
        };
        let catalog = read(meta::CATALOG)?.unwrap_or_default();
        let public_catalog = read(meta::PUBLIC_CATALOG)?.unwrap_or_else(|| catalog.clone());
        Ok(Some(Text {
            keywords: Arc::new(keywords),
            catalog,
            public_catalog,
            restricted: store.restricted_ids()?,
        }))
    }

    /// `None` unless this model's vectors cover the store's generation, and their file is sound.
    pub fn vectors(&self, store: &Store, model: &str) -> Result<Option<Arc<VectorIndex>>> {
        if !store.has_vectors()? || store.meta(meta::VECTOR_MODEL)?.as_deref() != Some(model) {
            return Ok(None);
        }
        self.last_vectors(store)
    }

    /// The vector index that the store names, of whichever generation.
    pub fn last_vectors(&self, store: &Store) -> Result<Option<Arc<VectorIndex>>> {
        let Some((file, checksum)) =
            store.meta(meta::VECTOR_FILE)?.zip(store.meta(meta::VECTOR_CHECKSUM)?)
        else {
            return Ok(None);
        };
        let path = self.folder.join(&file);
        // usearch trusts its file, and a damaged one can crash the process.
        let view = || {
            ensure!(files::checksum(&path)? == checksum, t!("index.damaged"));
            VectorIndex::view(&path)
        };
        self.vectors.at(&format!("{file} {checksum}"), || Ok(view().ok()))
    }

    /// Overwrites what SQLite and tantivy still keep of the texts that have gone.
    pub fn scrub(&self) -> Result<()> {
        let (_lock, store) = (self.lock(WRITER_LOCK, &|_| {})?, self.store()?);
        store.remove_unnamed_documents()?;
        store.remove_unused_vectors()?;
        files::remove_entries(&self.folder, |name| name.ends_with(".partial"));
        if let Some(generation) = store.meta(meta::GENERATION)? {
            keyword::bring_up_to_date(&self.keyword_folder(), &store, &generation)?;
            keyword::purge(&self.keyword_folder())?;
        }
        ensure!(store.truncate_log()?, t!("erase.busy"));
        Ok(())
    }

    pub fn lock(&self, name: &str, progress: OnProgress) -> Result<Option<File>> {
        self.lock_unless(name, || false, progress)
    }

    /// Takes a writer's lock, or returns `None` once it is busy and `can_go_without` says so.
    pub fn lock_unless(
        &self,
        name: &str,
        can_go_without: impl Fn() -> bool,
        progress: OnProgress,
    ) -> Result<Option<File>> {
        files::create_folder(&self.folder)?;
        let lock = files::lock_file(&self.folder.join(name))?;
        while let Err(error) = lock.try_lock() {
            if let fs::TryLockError::Error(error) = error {
                return Err(error.into());
            }
            if can_go_without() {
                progress(Progress::Notice(t!("index.busy")));
                return Ok(None);
            }
            progress(Stage::WaitingForWriter.started());
            thread::sleep(Duration::from_millis(100));
        }
        Ok(Some(lock))
    }
}

/// Something that is costly to open, and the version that it was opened at.
struct Cached<T>(Mutex<Option<(String, Arc<T>)>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Cached<T> {
    fn at(
        &self,
        version: &str,
        open: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<Arc<T>>> {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cached)) = current.as_ref().filter(|(opened_at, _)| opened_at == version) {
            return Ok(Some(cached.clone()));
        }
        Ok(open()?.map(|opened| current.insert((version.to_owned(), Arc::new(opened))).1.clone()))
    }
}
