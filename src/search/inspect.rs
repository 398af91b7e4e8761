//! What a library made of its folder, for a person to look at.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use jiff::Timestamp;

use super::library::Library;
use super::store::meta;
use crate::files;
use crate::knowledge::{self, Contents, Entry, Format, Shape, TableFindings};
use crate::passage::Passage;
use crate::text::{self, day, locale};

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
        let found =
            dunce::canonicalize(named).or_else(|_| dunce::canonicalize(self.corpus.join(named)));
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

    /// The first files, each with its opening heading or else its name. It needs no index.
    pub fn titles(&self, count: usize) -> Result<Vec<(String, String)>> {
        let (found, _) = knowledge::scan(&self.corpus, self.links, &self.reader)?;
        let titled = found.into_iter().take(count).map(|file| {
            let heading = || {
                Format::of(&file.path).filter(|format| {
                    matches!(format, Format::Markdown | Format::Rst | Format::Notebook)
                })?;
                let contents =
                    self.reader.read(&file.path, files::read_at_most(&file.path, 1).ok()?).ok()?;
                contents
                    .entries
                    .first()?
                    .passage
                    .section_path()
                    .first()
                    .map(|heading| heading.to_string())
            };
            let stem = || file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let title =
                text::excerpt(knowledge::without_number(&heading().unwrap_or_else(stem)), 40);
            (file.name, title)
        });
        Ok(titled.collect())
    }

    /// Every passage of the files that are wanted, in order.
    pub fn passages_in(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Passage>> {
        let mut found = Vec::new();
        self.index.store().each_file(&mut |file, entries| {
            if is_wanted(file) {
                found.extend(entries.iter().map(|(_, entry)| entry.passage.clone()));
            }
        })?;
        Ok(found)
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

    /// The entries in force that hold a phrase, whatever its case, width or spacing.
    pub fn holding(&self, phrase: &str) -> Result<Vec<Passage>> {
        let (phrase, mut seen) =
            (text::squeeze(phrase), self.catalog()?.excluded(&[], day::today(), None));
        let mut found = Vec::new();
        self.index.store().each_file(&mut |_, entries| {
            let holding = entries.iter().filter(|(_, entry)| {
                entry.shape != Shape::Record && text::squeeze(&entry.passage.text).contains(&phrase)
            });
            found.extend(
                holding.filter(|(id, _)| seen.insert(*id)).map(|(_, entry)| entry.passage.clone()),
            );
        })?;
        Ok(found)
    }

    pub fn changed_at(&self) -> Result<Option<Timestamp>> {
        Ok(self.index.store().meta(meta::CHANGED_AT)?.map(|written| written.parse()).transpose()?)
    }

    /// What was inferred, a line for each thing, so that the desk can correct it.
    pub fn inferences(&self) -> Result<Vec<String>> {
        let (catalog, today) = (self.catalog()?, day::today());
        let mut kinds: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        catalog
            .scopes
            .iter()
            .for_each(|scope| kinds.entry(scope.kind).or_default().push(&scope.name));
        let mut lines = vec![t!("inferred.how_to_correct")];
        lines.extend(
            kinds.into_values().map(|names| t!("search.scope", scope = locale::list(names))),
        );
        for (file, findings) in self.table_findings()? {
            let roles =
                findings.roles.iter().map(|(name, role)| format!("{name} = {}", role.name()));
            lines.push(t!("inferred.columns", file = file, roles = locale::list(roles)));
            lines.extend(findings.omissions(&file));
        }
        let superseded: BTreeSet<&str> = catalog.superseded(today, None).into_iter().collect();
        lines.extend(superseded.into_iter().map(|file| t!("inferred.superseded", file = file)));
        lines.extend(
            catalog.contact(&[], today).map(|contact| t!("inferred.contact", contact = contact)),
        );
        Ok(lines)
    }

    /// For each file with a table whose columns were recognised.
    pub fn table_findings(&self) -> Result<Vec<(String, TableFindings)>> {
        let mut findings = self.index.store().findings()?;
        findings.retain(|(_, findings)| !findings.roles.is_empty());
        Ok(findings)
    }
}
