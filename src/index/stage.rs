//! The first half of a sync: reads the files that have changed into documents that no search sees yet.
//!
//! They are committed in small batches, so a sync that is killed loses one batch of reading.

use anyhow::{Result, ensure};

use super::store::{self, Hash, Store};
use crate::files;
use crate::knowledge::{self, Contents, FoundFile, Reader, Skipped};
use crate::passage::TAUGHT_FILE;
use crate::progress::{OnProgress, Stage};

const FILES_PER_COMMIT: usize = 32;

/// What publishing will do to the list of files.
#[derive(Default)]
pub struct Changes<'a> {
    named: Vec<(&'a FoundFile, Hash)>,
    gone: Vec<String>,
    /// The files that could not be read this time, and should be tried again.
    pub postponed: Vec<Skipped>,
}

pub struct Stager<'a> {
    pub store: &'a Store,
    pub reader: &'a Reader,
    pub recipe: &'a str,
    /// Whether the published entries were read by the same rules.
    pub is_same_recipe: bool,
}

impl Stager<'_> {
    pub fn stage<'f>(&self, found: &'f [FoundFile], progress: OnProgress) -> Result<Changes<'f>> {
        let (mut published, mut changes) = (self.store.published_files()?, Changes::default());
        published.remove(TAUGHT_FILE);
        let known = found
            .iter()
            .map(|file| (file, published.remove(&file.name).filter(|_| self.is_same_recipe)));
        let changed: Vec<_> = known
            .filter(|(file, old)| {
                file.stamp.is_none() || old.as_ref().is_none_or(|(_, stamp)| *stamp != file.stamp)
            })
            .collect();
        changes.gone.extend(published.into_keys());
        for (done, batch) in (0..).step_by(FILES_PER_COMMIT).zip(changed.chunks(FILES_PER_COMMIT)) {
            let mut read = Vec::new();
            for (position, (file, old)) in batch.iter().enumerate() {
                progress(Stage::ReadingFiles.at(done + position, changed.len()));
                // Old entries may stand in only if they were read the same way: a column or the
                // whole file may since have been made private.
                let has_stand_in = old.as_ref().is_some_and(|(method, _)| *method == file.method);
                match self.read(file, has_stand_in) {
                    Ok((document, contents)) => {
                        changes.named.push((file, document));
                        read.extend(contents.map(|contents| (document, contents)));
                    }
                    Err(error) => {
                        changes.gone.extend((!has_stand_in).then(|| file.name.clone()));
                        changes.postponed.push(Skipped {
                            file: file.name.clone(),
                            reason: format!("{error:#}"),
                        });
                    }
                }
            }
            self.store.transaction(|| {
                read.iter().try_for_each(|(document, contents)| {
                    self.store.add_document(document, contents)
                })
            })?;
        }
        Ok(changes)
    }

    /// The contents are `None` if the same bytes are already stored. A file that cannot be parsed is
    /// stored with its reason, until it changes or failures are forgotten.
    fn read(&self, file: &FoundFile, has_stand_in: bool) -> Result<(Hash, Option<Contents>)> {
        let bytes = files::read_at_most(&file.path, knowledge::MAX_FILE_MEGABYTES)?;
        let is_whole =
            file.path.metadata()?.len() == bytes.len() as u64 && file.size == bytes.len() as u64;
        // Saving empties a file first, and a workbook that is half written does not parse.
        let may_be_half_saved = has_stand_in && file.stamp.is_none();
        ensure!(is_whole && !(may_be_half_saved && bytes.is_empty()), t!("document.being_saved"));
        let document = store::hash(&[self.recipe.as_bytes(), file.method.as_bytes(), &bytes]);
        let contents = match (!self.store.has_document(&document)?)
            .then(|| self.reader.read(&file.name, &file.path, bytes))
        {
            // A parser that could not start, or was interrupted, says nothing about the file.
            Some(Err(error)) if error.is::<std::io::Error>() || may_be_half_saved => {
                return Err(error);
            }
            Some(Err(error)) => {
                Some(Contents { problem: Some(format!("{error:#}")), ..Contents::default() })
            }
            read => read.transpose()?,
        };
        Ok((document, contents))
    }
}

impl Changes<'_> {
    pub fn apply(&self, store: &Store) -> Result<()> {
        self.gone.iter().try_for_each(|name| store.remove_file(name))?;
        self.named.iter().try_for_each(|(file, document)| {
            store.set_file(&file.name, &file.method, file.stamp.as_deref(), document)
        })
    }
}
