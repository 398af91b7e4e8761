//! The index folder of one corpus, and readers that follow whatever a writer last published.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use super::keyword::KeywordIndex;
use super::store::{Store, meta};
use super::vector::VectorIndex;
use crate::files;
use crate::knowledge::catalog::Catalog;

const DATABASE: &str = "index.db";

pub struct Index {
    pub folder: PathBuf,
    /// Whether opening found an index that this version cannot read, and removed it.
    pub was_discarded: bool,
    store: Mutex<Store>,
    keyword: Reader<KeywordIndex>,
    vector: Reader<VectorIndex>,
    catalog: Reader<Catalog>,
}

impl Index {
    pub fn open(folder: &Path) -> Result<Self> {
        files::create_folder(folder)?;
        // Two copies starting together must not both create or discard the database.
        let opening = files::lock_file(&folder.join("opening.lock"))?;
        opening.lock()?;
        let existed = folder.join(DATABASE).exists();
        let usable = if existed { Store::open(&folder.join(DATABASE))? } else { None };
        let was_discarded = existed && usable.is_none();
        let store = match usable {
            Some(store) => store,
            None => {
                files::remove_entries(folder, |name| !name.ends_with(".lock"));
                Store::open(&folder.join(DATABASE))?
                    .with_context(|| t!("file.unwritable", path = folder.display()))?
            }
        };
        let (keyword, vector) = (Reader::default(), Reader::default());
        Ok(Self {
            folder: folder.to_owned(),
            was_discarded,
            store: Mutex::new(store),
            keyword,
            vector,
            catalog: Reader::default(),
        })
    }

    /// Starts again from nothing. The caller holds the writers' locks.
    pub fn discard(&self) -> Result<()> {
        let mut store = self.store();
        // Windows cannot remove a file that is open.
        *store =
            Store::open(Path::new(":memory:"))?.context("a new database is of this version")?;
        files::remove_entries(&self.folder, |name| !name.ends_with(".lock"));
        *store = self.writing_store()?;
        Ok(())
    }

    /// The connection for short reads and writes.
    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A connection of its own for a writer, so that searches never wait for it.
    pub fn writing_store(&self) -> Result<Store> {
        Store::open(&self.folder.join(DATABASE))?
            .with_context(|| t!("file.unreadable", path = self.folder.display()))
    }

    pub fn keyword_folder(&self) -> PathBuf {
        self.folder.join("keyword")
    }

    /// `None` until the first sync has published one.
    pub fn keyword(&self) -> Result<Option<Arc<KeywordIndex>>> {
        let Some(generation) = self.store().meta(meta::KEYWORD_GENERATION)? else {
            return Ok(None);
        };
        self.keyword.at(&generation, || KeywordIndex::open(&self.keyword_folder())).map(Some)
    }

    /// Empty until the first sync has published one.
    pub fn catalog(&self) -> Result<Arc<Catalog>> {
        let store = self.store();
        self.catalog.at(&store.meta(meta::CATALOG_SOURCES)?.unwrap_or_default(), || {
            Ok(store
                .meta(meta::CATALOG)?
                .map(|json| serde_json::from_str(&json))
                .transpose()?
                .unwrap_or_default())
        })
    }

    /// `None` until a sync has published one whose vectors came from this model.
    pub fn vector(&self, model: &str) -> Result<Option<Arc<VectorIndex>>> {
        let store = self.store();
        let same_model = store.meta(meta::VECTOR_MODEL)?.is_some_and(|stored| stored == model);
        let Some(file) = store.meta(meta::VECTOR_FILE)?.filter(|_| same_model) else {
            return Ok(None);
        };
        let (path, checksum) =
            (self.folder.join(&file), store.meta(meta::VECTOR_CHECKSUM)?.unwrap_or_default());
        // usearch trusts its file, and a damaged one can crash the process.
        let view = || {
            ensure!(files::checksum(&path)? == checksum, t!("index.damaged"));
            VectorIndex::view(&path)
        };
        Ok(self.vector.at(&format!("{file} {checksum}"), view).ok())
    }
}

/// An open index and the version that it was opened at.
struct Reader<T>(Mutex<Option<(String, Arc<T>)>>);

impl<T> Default for Reader<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Reader<T> {
    fn at(&self, version: &str, open: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((opened_at, index)) = &*current
            && opened_at == version
        {
            return Ok(index.clone());
        }
        Ok(current.insert((version.to_owned(), Arc::new(open()?))).1.clone())
    }
}
