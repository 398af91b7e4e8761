//! What a library made of its folder, for a person to look at.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::library::Library;
use crate::files;
use crate::knowledge::{self, Contents, Entry, Shape, TableFindings};
use crate::passage::Passage;

const ENTRIES_EACH_WAY: u32 = 12;

/// The text around a passage.
#[derive(Debug, Default, PartialEq)]
pub struct Surroundings {
    pub before: String,
    pub after: String,
}

impl Library {
    /// From the index, so that it shows nothing that was withheld. Empty if the passage has gone.
    pub fn surroundings(&self, passage: &Passage) -> Result<Surroundings> {
        let store = self.index.store();
        let Some(own) = store.id_of(passage)? else { return Ok(Surroundings::default()) };
        let mut near = store.neighbours(own, ENTRIES_EACH_WAY)?;
        near.retain(|(id, entry)| *id == own || entry.shape != Shape::Record);
        let joined = |entries: &[(u64, Entry)]| {
            entries
                .iter()
                .map(|(_, entry)| entry.passage.text.as_str())
                .collect::<Vec<_>>()
                .join("\n\n")
        };
        let mut sides = near.split(|(id, _)| *id == own).map(joined);
        let (before, after) = (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
        Ok(Surroundings { before, after: format!("\n\n{after}") })
    }

    /// Reads one file afresh. `named` starts from the working directory, or else from the corpus.
    pub fn read_file(&self, named: &Path) -> Result<Contents> {
        let found = named.canonicalize().or_else(|_| self.corpus.join(named).canonicalize());
        let path = found
            .ok()
            .filter(|path| path.is_file())
            .with_context(|| t!("file.missing", path = named.display()))?;
        self.reader.method(&path).with_context(|| t!("document.unsupported"))?;
        let mut contents =
            self.reader.read(&path, files::read_at_most(&path, knowledge::MAX_FILE_MEGABYTES)?)?;
        let name = knowledge::name_within(path.parent().unwrap_or(&path), &path);
        contents.entries.iter_mut().for_each(|entry| entry.passage.file.clone_from(&name));
        Ok(contents)
    }

    /// How many files are passed over in silence, for each reason.
    pub fn left_out(&self) -> Result<BTreeMap<String, usize>> {
        let (found, skipped) = knowledge::scan(&self.corpus, self.links, &self.reader)?;
        let named: HashSet<&str> = found
            .iter()
            .map(|file| file.name.as_str())
            .chain(skipped.iter().map(|file| file.file.as_str()))
            .collect();
        let mut counts = knowledge::left_out(&self.corpus, &self.reader, &named);
        counts.insert(t!("left_out.blank"), self.index.store().blank_file_count()?);
        counts.retain(|_, count| *count > 0);
        Ok(counts)
    }

    /// For each file with a table whose columns were recognised.
    pub fn table_findings(&self) -> Result<Vec<(String, TableFindings)>> {
        let mut findings = self.index.store().findings()?;
        findings.retain(|(_, findings)| !findings.roles.is_empty());
        Ok(findings)
    }
}
