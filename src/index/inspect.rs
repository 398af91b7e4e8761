//! What a library made of its folder, for a person to look at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexSet;
use jiff::Timestamp;
use jiff::civil::Date;
use unicode_width::UnicodeWidthStr;

use super::library::Library;
use super::snapshot::Snapshot;
use super::store::meta;
use crate::files;
use crate::knowledge::catalog::{Catalog, ScopeId};
use crate::knowledge::{self, Contents, Entry, FileFindings, Format, Reader, Shape, Skipped};
use crate::passage::{Passage, TAUGHT_FILE};
use crate::text::locale::{self, Localized};
use crate::text::{self, day};

const ENTRIES_EACH_WAY: u32 = 12;
const SAMPLED_FOR_QUESTIONS: u32 = 200;
const MAX_EXAMPLE_COLUMNS: usize = 48;

/// The text around a passage.
#[derive(Debug, Default, PartialEq)]
pub struct Surroundings {
    pub before: String,
    pub after: String,
}

/// An entry that is in force, with the names of the scopes that it holds for.
#[derive(Clone, Debug)]
pub struct InForce {
    pub entry: Entry,
    pub scopes: Vec<String>,
}

impl Library {
    pub fn reader(&self) -> Result<Reader> {
        self.corpus.reader(&self.inferences(&self.corrected()?)?)
    }

    /// Reads one file afresh. `named` starts from the working directory, or else from the corpus.
    pub fn read_file(&self, named: &Path) -> Result<Contents> {
        let corpus = &self.corpus.path;
        let found = dunce::canonicalize(named).or_else(|_| dunce::canonicalize(corpus.join(named)));
        let path = found
            .ok()
            .filter(|path| path.is_file())
            .with_context(|| t!("file.missing", path = named.display()))?;
        let name = knowledge::name_within(
            if path.starts_with(corpus) { corpus } else { files::folder_of(&path) },
            &path,
        );
        let reader = self.reader()?;
        reader.method(&name).with_context(|| t!("document.unsupported"))?;
        let mut contents = reader.read(
            &name,
            &path,
            files::read_at_most(&path, knowledge::MAX_FILE_MEGABYTES)?,
        )?;
        contents.entries.iter_mut().for_each(|entry| entry.passage.file.clone_from(&name));
        Ok(contents)
    }

    /// The first public files, each with its opening heading or else its name. It needs no index.
    pub fn titles(&self, count: usize) -> Result<Vec<(String, String)>> {
        let reader = self.reader()?;
        let (found, _) = self.corpus.scan(&reader)?;
        let titled = found
            .into_iter()
            .filter(|file| !reader.withholds(&file.name))
            .take(count)
            .filter_map(|file| {
                let has_headings = matches!(
                    Format::of(&file.path),
                    Some(Format::Markdown | Format::Rst | Format::Notebook)
                );
                let read = || {
                    reader
                        .read(&file.name, &file.path, files::read_at_most(&file.path, 1).ok()?)
                        .ok()
                };
                let first = has_headings
                    .then(read)
                    .flatten()
                    .and_then(|contents| contents.entries.into_iter().next());
                let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
                let heading =
                    first.as_ref().and_then(|first| first.passage.section_path().first().copied());
                let title = text::excerpt(knowledge::without_number(heading.unwrap_or(&stem)), 40);
                first
                    .is_none_or(|first| first.passage.restriction.is_none())
                    .then_some((file.name, title))
            });
        Ok(titled.collect())
    }

    /// How many files are passed over in silence, for each reason: neither indexed nor `skipped`.
    pub fn left_out(&self, skipped: &[Skipped]) -> Result<BTreeMap<String, usize>> {
        let store = self.index.store()?;
        let read = store.files()?.into_iter().map(|(name, _)| name);
        let named = read.chain(skipped.iter().map(|unread| unread.file.clone())).collect();
        let mut counts = knowledge::left_out(&self.corpus.path, &self.reader()?, &named);
        counts.insert(t!("left_out.blank"), store.blank_file_count()?);
        counts.retain(|_, count| *count > 0);
        Ok(counts)
    }

    /// When the published state last changed.
    pub fn changed_at(&self) -> Result<Option<Timestamp>> {
        Ok(self
            .index
            .store()?
            .meta(meta::CHANGED_AT)?
            .map(|written| written.parse())
            .transpose()?)
    }

    /// Differs whenever a document has changed, and not for a lesson. `None` before the first sync.
    pub fn documents_mark(&self) -> Result<Option<blake3::Hash>> {
        let mut files = self.index.store()?.files()?;
        files.retain(|(name, _)| name != TAUGHT_FILE);
        Ok((!files.is_empty()).then(|| blake3::hash(format!("{files:?}").as_bytes())))
    }

    /// The files that could not be read, in whole or part.
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        let (_, unread) = self.corpus.scan(&self.reader()?)?;
        Ok(unread.into_iter().chain(self.index.store()?.problems()?).collect())
    }

    /// By file, how many entries it gave.
    pub fn entry_counts(&self) -> Result<Vec<(String, u32)>> {
        self.index.store()?.entry_counts()
    }

    /// What was made of each file.
    pub fn findings(&self) -> Result<Vec<(String, FileFindings)>> {
        self.index.store()?.findings()
    }
}

impl Snapshot {
    /// From the index, so that it shows nothing that was withheld. Empty if the passage has gone.
    pub fn surroundings(&self, passage: &Passage) -> Result<Surroundings> {
        let Some(own) = self.read(|store| store.id_of(passage))? else {
            return Ok(Surroundings::default());
        };
        let near = self.read(|store| store.neighbours(own, ENTRIES_EACH_WAY))?;
        // The text around a public passage must be as safe to copy as the passage is.
        let is_shown = |entry: &Entry| {
            entry.shape != Shape::Record && entry.passage.restriction <= passage.restriction
        };
        let joined = |ids: &[u64]| {
            let entries = ids.iter().map(|id| self.entry(*id)).collect::<Result<Vec<_>>>()?;
            anyhow::Ok(
                entries
                    .into_iter()
                    .flatten()
                    .filter(is_shown)
                    .map(|entry| entry.passage.text)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
        };
        let mut sides = near.split(|id| *id == own);
        let (before, after) = (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
        Ok(Surroundings { before: joined(before)?, after: format!("\n\n{}", joined(after)?) })
    }

    /// Every entry that words can find today, in order of file and place.
    pub fn entries_in_force(&self) -> Result<Vec<InForce>> {
        let (catalog, mut found) = (self.catalog(), Vec::new());
        let mut seen = catalog.excluded(&[], day::today(), None);
        self.each_entry(|id, entry| {
            found.extend(
                seen.insert(id)
                    .then(|| InForce { entry, scopes: catalog.names(catalog.labels(id)) }),
            )
        })?;
        Ok(found)
    }

    /// Short questions among the first entries, each of which has one answer for everyone.
    pub fn first_questions(&self, count: usize) -> Result<Vec<String>> {
        let (catalog, mut questions) = (self.catalog(), IndexSet::new());
        let excluded = catalog.excluded(&[], day::today(), None);
        let ids = self.read(|store| store.first_ids(SAMPLED_FOR_QUESTIONS))?;
        for id in
            ids.into_iter().filter(|id| !excluded.contains(id) && catalog.labels(*id).is_empty())
        {
            let is_fit =
                |entry: &Entry| entry.shape == Shape::Question && entry.passage.file != TAUGHT_FILE;
            let question = self.entry(id)?.filter(is_fit).map(|entry| entry.context().to_owned());
            questions.extend(question.filter(|question| question.width() <= MAX_EXAMPLE_COLUMNS));
            if questions.len() == count {
                break;
            }
        }
        Ok(questions.into_iter().collect())
    }

    /// What was inferred, a line for each thing, so that the desk can correct it.
    pub fn inferences(&self) -> Result<Vec<String>> {
        let (catalog, today) = (self.catalog(), day::today());
        let mut kinds: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        catalog
            .scopes
            .iter()
            .for_each(|scope| kinds.entry(scope.kind).or_default().push(&scope.name));
        let mut lines = vec![t!("inferred.how_to_correct")];
        lines.extend(
            kinds.into_values().map(|names| t!("search.scope", scope = locale::list(names))),
        );
        for (file, findings) in self.read(|store| store.findings())? {
            let roles = locale::list(
                findings.roles.iter().map(|(name, role)| format!("{name} = {}", role.name())),
            );
            lines.extend(
                (!roles.is_empty()).then(|| t!("inferred.columns", file = file, roles = roles)),
            );
            lines.extend(findings.omissions(&file));
            let withheld = findings.restriction(&file, self.library.assistant.corrections_file());
            lines.extend(withheld.map(|file| file.with_remedy()));
        }
        let superseded: BTreeSet<&str> = catalog.superseded(today, None).into_iter().collect();
        lines.extend(superseded.into_iter().map(|file| t!("inferred.superseded", file = file)));
        lines.extend(self.contact(&[]).map(|contact| t!("inferred.contact", contact = contact)));
        Ok(lines)
    }

    /// The way to a person for a customer within these scopes.
    pub fn contact(&self, scope: &[String]) -> Option<String> {
        self.contact_by(Catalog::contact, scope)
    }

    pub fn emergency_contact(&self, scope: &[String]) -> Option<String> {
        self.contact_by(Catalog::emergency_contact, scope)
    }

    /// What the desk has said wins over what is inferred.
    fn contact_by(
        &self,
        infer: for<'a> fn(&'a Catalog, &[ScopeId], Date) -> Option<&'a str>,
        scope: &[String],
    ) -> Option<String> {
        let public = self.public();
        let (catalog, scopes) = (public.catalog(), public.read_scope("", scope).scopes);
        let configured = self.library.assistant.contact.as_ref().map(Localized::get);
        let own = catalog.corrected_contact.as_ref().or(configured).map(String::as_str);
        own.or_else(|| infer(&catalog, &scopes, day::today())).map(str::to_owned)
    }
}
