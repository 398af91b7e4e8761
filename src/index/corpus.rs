//! One assistant's folder of documents, and the rules that it is read by.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::store::Hash;
use crate::files;
use crate::knowledge::{self, FoundFile, Links, Reader, Skipped};
use crate::memory::Fingerprint;
use crate::settings::{Assistant, Inferences, Settings};

pub struct Corpus {
    /// Its real path, however that was spelt.
    pub path: PathBuf,
    /// The usage records' path within it, if they lie there.
    pub(super) records: Option<String>,
    links: Links,
    assistant: String,
    settings: Arc<Settings>,
}

impl Corpus {
    pub fn of(settings: &Arc<Settings>, assistant: &Assistant) -> Result<Self> {
        let named = settings.resources.on_disk(&assistant.corpus)?;
        let real = dunce::canonicalize(&named).ok().filter(|path| path.is_dir());
        let path = real.with_context(|| t!("corpus.missing", path = named.display()))?;
        let records =
            settings.records_of(assistant).and_then(|records| dunce::canonicalize(records).ok());
        Ok(Self {
            records: records
                .filter(|records| records.starts_with(&path))
                .map(|records| knowledge::name_within(&path, &records)),
            path,
            links: if assistant.is_folder { Links::Inside } else { Links::Anywhere },
            assistant: assistant.name.clone(),
            settings: settings.clone(),
        })
    }

    /// As they now stand, so that a file which is made `staff_only` is withheld with no restart.
    pub fn corrections(&self) -> Result<Inferences> {
        Ok(self.settings.reread(&self.assistant)?.corrections)
    }

    pub fn reader(&self, corrections: &Inferences) -> Result<Reader> {
        Reader::new(&self.settings, corrections, self.records.clone())
    }

    pub fn scan(&self, reader: &Reader) -> Result<(Vec<FoundFile>, Vec<Skipped>)> {
        knowledge::scan(&self.path, self.links, reader)
    }

    /// Of its directory and its files' names only, which takes no reading.
    pub fn outline(&self) -> Result<Fingerprint> {
        Ok(fingerprint(&self.path, &self.scan(&self.reader(&self.corrections()?)?)?.0, Vec::new()))
    }

    /// Reads every file, and so is only for a folder that its outline does not identify.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let reader = self.reader(&self.corrections()?)?;
        let (found, _) = self.scan(&reader)?;
        let read = |file: &FoundFile| {
            let bytes = files::read_at_most(&file.path, knowledge::MAX_FILE_MEGABYTES).ok()?;
            reader.read(&file.name, &file.path, bytes).ok()
        };
        let entries = found.iter().filter_map(read).flat_map(|contents| contents.entries);
        Ok(fingerprint(
            &self.path,
            &found,
            entries.map(|entry| entry.passage.text_hash()).collect(),
        ))
    }
}

pub(super) fn fingerprint(
    folder: &Path,
    files: &[FoundFile],
    text_hashes: Vec<Hash>,
) -> Fingerprint {
    let entries =
        text_hashes.into_iter().map(|hash| (u128::from_be_bytes(hash) >> u64::BITS) as u64);
    Fingerprint::new(folder, files.iter().map(|file| file.name.clone()), entries)
}
