//! Brings the index up to date with the folder, in two steps: text, which needs no model, and
//! then vectors, in `embed.rs`.
//!
//! Each step commits to SQLite in small batches and then derives its search index from what SQLite
//! holds. So a sync that is killed at any point loses one batch, and the next one finishes the job.

use std::fs::File;
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result};

use super::library::Library;
use super::store::{self, Hash, Store, meta};
use super::{keyword, lessons};
use crate::files;
use crate::knowledge::{self, Contents, FoundFile, Reader, Skipped, catalog};
use crate::passage::TAUGHT_FILE;
use crate::progress::{OnProgress, Progress, Stage};

/// Raise this whenever reading, splitting or keyword analysis gives other results than before.
const RULES_VERSION: u32 = 2;
const FILES_PER_COMMIT: usize = 32;

/// What to do when another copy of the application is writing this index.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum IfBusy {
    Wait,
    /// Search what it has published so far.
    Proceed,
}

#[derive(Debug, Default)]
pub struct Inventory {
    pub file_count: usize,
    pub passage_count: usize,
    pub skipped: Vec<Skipped>,
}

impl Inventory {
    /// One message for each thing that the user should mend.
    pub fn problems(&self) -> Vec<String> {
        let empty = (self.passage_count == 0).then(|| t!("index.empty"));
        empty.into_iter().chain(self.skipped.iter().map(Skipped::describe)).collect()
    }

    /// The same in one line.
    pub fn warning(&self) -> Option<String> {
        match self.skipped.len() {
            0 | 1 => self.problems().pop(),
            count => Some(t!("index.some_skipped", count = count)),
        }
    }
}

/// A file that has been read. `contents` is `None` if the same bytes are already indexed.
struct Reading<'a> {
    file: &'a FoundFile,
    document: Hash,
    contents: Option<Contents>,
}

impl Library {
    /// `None` if it was left to another copy.
    pub fn sync_text(&self, if_busy: IfBusy, progress: OnProgress) -> Result<Option<Inventory>> {
        self.sync_text_once(if_busy, progress).or_else(|error| {
            self.repair(error, progress)?;
            self.sync_text_once(IfBusy::Wait, progress)
        })
    }

    /// Empties the index if the error means that it is damaged, and otherwise returns the error.
    pub(super) fn repair(&self, error: Error, progress: OnProgress) -> Result<()> {
        if !store::is_damage(&error) {
            return Err(error);
        }
        tracing::warn!("the index is damaged: {error:#}");
        progress(Progress::Notice(t!("index.damaged")));
        let _locks = [
            self.lock("text.lock", || false, progress)?,
            self.lock("vectors.lock", || false, progress)?,
        ];
        self.index.discard()
    }

    fn sync_text_once(&self, if_busy: IfBusy, progress: OnProgress) -> Result<Option<Inventory>> {
        let is_searchable = || if_busy == IfBusy::Proceed && self.is_searchable();
        let Some(_lock) = self.lock("text.lock", is_searchable, progress)? else { return Ok(None) };
        let store = self.index.writing_store()?;
        let (found, mut skipped) = knowledge::scan(&self.corpus, self.links, &self.reader)?;

        let recipe = format!("{RULES_VERSION} {}", self.reader.recipe());
        let old_recipe = store.meta(meta::RECIPE)?;
        let same_recipe = old_recipe.as_ref() == Some(&recipe);
        if !same_recipe && (old_recipe.is_some() || self.index.was_discarded) {
            progress(Progress::Notice(t!("index.rebuilding")));
        }

        let mut gone = store.file_stamps()?;
        let mut is_unchanged = |file: &FoundFile| {
            gone.remove(&file.name)
                .is_some_and(|stamp| same_recipe && stamp.is_some() && stamp == file.stamp)
        };
        let changed: Vec<&FoundFile> = found.iter().filter(|file| !is_unchanged(file)).collect();
        for (batch_index, batch) in changed.chunks(FILES_PER_COMMIT).enumerate() {
            let mut readings = Vec::new();
            for (position, file) in batch.iter().enumerate() {
                progress(
                    Stage::ReadingFiles
                        .at(batch_index * FILES_PER_COMMIT + position, changed.len()),
                );
                match read(file, &store, &recipe, &self.reader) {
                    Ok(reading) => readings.push(reading),
                    // It may only be open in another program, so its old entries stay, unless
                    // they were read by other rules: a column may since have been made private.
                    Err(error) => {
                        if !same_recipe {
                            store.remove_file(&file.name)?;
                        }
                        skipped.push(Skipped {
                            file: file.name.clone(),
                            reason: format!("{error:#}"),
                        });
                    }
                }
            }
            store.transaction(|| readings.iter().try_for_each(|reading| reading.save(&store)))?;
        }
        // Search goes on with what it last knew; whatever opens the users' database will say what is wrong.
        let lessons = self.lessons.read().ok();
        gone.remove(TAUGHT_FILE);
        store.transaction(|| {
            lessons.iter().try_for_each(|lessons| lessons::store_answers(&store, lessons))?;
            gone.keys().try_for_each(|name| store.remove_file(name))?;
            store.set_meta(meta::RECIPE, &recipe)?;
            store.remove_unnamed_documents()
        })?;

        lessons.iter().try_for_each(|lessons| lessons::place_wordings(&store, lessons))?;
        self.update_catalog(&store)?;
        if keyword::bring_up_to_date(&self.index.keyword_folder(), &store)? {
            progress(Progress::Notice(t!("index.damaged")));
        }
        skipped.extend(store.problems()?);
        skipped.sort();
        tracing::info!(
            files = found.len(),
            read = changed.len(),
            skipped = skipped.len(),
            "corpus synced"
        );
        Ok(Some(Inventory {
            file_count: found.len(),
            passage_count: store.passage_count()?,
            skipped,
        }))
    }

    fn update_catalog(&self, store: &Store) -> Result<()> {
        let sources = format!(
            "{} {:?} {:?} {}",
            store.generation()?,
            store.files()?,
            self.corrections,
            self.scope_words.source
        );
        let sources = blake3::hash(sources.as_bytes()).to_hex();
        if store.meta(meta::CATALOG_SOURCES)?.as_deref() == Some(sources.as_str()) {
            return Ok(());
        }
        let catalog =
            catalog::build(&|visit| store.each_file(visit), &self.scope_words, &self.corrections)?;
        store.transaction(|| {
            store.set_meta(meta::CATALOG, &serde_json::to_string(&catalog)?)?;
            store.set_meta(meta::CATALOG_SOURCES, &sources)
        })
    }

    /// Has the next sync parse again each file that failed: it may only have run out of time.
    pub fn forget_failures(&self, progress: OnProgress) -> Result<()> {
        let _lock = self.lock("text.lock", || false, progress)?;
        let store = self.index.writing_store()?;
        store.transaction(|| store.remove_failed_documents())
    }

    /// Takes a writer's lock, or returns `None` once it is busy and `can_go_without` says so.
    pub(super) fn lock(
        &self,
        name: &str,
        can_go_without: impl Fn() -> bool,
        progress: OnProgress,
    ) -> Result<Option<File>> {
        let lock = files::lock_file(&self.index.folder.join(name))?;
        while let Err(error) = lock.try_lock() {
            if let std::fs::TryLockError::Error(error) = error {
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

/// A file that cannot be opened is an error, to be tried again next time. One that cannot be
/// parsed is remembered with its reason until its contents change or failures are forgotten.
fn read<'a>(
    file: &'a FoundFile,
    store: &Store,
    recipe: &str,
    reader: &Reader,
) -> Result<Reading<'a>> {
    let bytes = files::read_at_most(&file.path, knowledge::MAX_FILE_MEGABYTES)?;
    let document = store::hash(&[recipe.as_bytes(), file.method.as_bytes(), &bytes]);
    let contents = match (!store.has_document(&document)?).then(|| reader.read(&file.path, bytes)) {
        // The parser could not be started, which says nothing about the file.
        Some(Err(error)) if error.is::<std::io::Error>() => return Err(error),
        Some(Err(error)) => {
            Some(Contents { problem: Some(format!("{error:#}")), ..Contents::default() })
        }
        read => read.transpose()?,
    };
    Ok(Reading { file, document, contents })
}

impl Reading<'_> {
    fn save(&self, store: &Store) -> Result<()> {
        self.contents
            .iter()
            .try_for_each(|contents| store.add_document(&self.document, contents))?;
        store.set_file(&self.file.name, self.file.stamp.as_deref(), &self.document)
    }
}
