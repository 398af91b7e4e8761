//! Brings the index up to date with the folder and the lessons, and publishes the result whole.
//!
//! Everything slow is staged first, where no search sees it. Then one SQLite transaction names the new
//! documents, and the keyword and vector indexes are written under its generation before it commits.

use std::sync::PoisonError;

use anyhow::{Error, Result, ensure};
use jiff::Timestamp;

use super::library::Library;
use super::prepared::WordingFile;
use super::published::{IfBusy, WRITER_LOCK};
use super::stage::Stager;
use super::store::{self, Store, meta};
use super::{corpus, keyword, lessons};
use crate::knowledge::{FoundFile, Skipped, Withheld, catalog};
use crate::memory::{Fingerprint, Lesson, Prepared, SAMPLED_ENTRIES};
use crate::models::{self, Embedder};
use crate::progress::{OnProgress, Progress};
use crate::settings::{Correction, Inferences};

/// Raise this whenever reading, splitting or keyword analysis gives other results than before.
const RULES_VERSION: u32 = 8;

/// What the users' database adds to a desk's documents.
#[derive(Default)]
struct Learned {
    revision: String,
    lessons: Vec<Lesson>,
}

#[derive(Debug, Default)]
pub struct Inventory {
    pub file_count: usize,
    pub passage_count: usize,
    /// How many texts were embedded on the way.
    pub embedded_count: usize,
    pub skipped: Vec<Skipped>,
    /// Whether some file could not be read just now, and may be later.
    pub is_provisional: bool,
    /// What of each file gives no answer, a line for each kind.
    pub omissions: Vec<String>,
    /// The files that are for staff in whole or part.
    pub restrictions: Vec<Withheld>,
    /// The paths under `public` and `staff_only` that the folder does not have.
    pub unmatched_paths: Vec<String>,
}

impl Inventory {
    /// One message for each thing that the user should mend.
    pub fn problems(&self) -> Vec<String> {
        let empty = (self.passage_count == 0).then(|| t!("index.empty"));
        let unmatched =
            self.unmatched_paths.iter().map(|path| t!("index.no_such_path", path = path));
        empty
            .into_iter()
            .chain(self.skipped.iter().map(Skipped::describe))
            .chain(unmatched)
            .collect()
    }

    /// The same in one line.
    pub fn warning(&self) -> Option<String> {
        match self.skipped.len() {
            0 | 1 => self.problems().pop(),
            count => Some(t!("index.some_skipped", count = count)),
        }
    }
}

impl Library {
    /// `None` if it was left to another process. While vectors are in use, what it publishes has them
    /// too, if the embedder has been loaded.
    pub fn sync(&self, if_busy: IfBusy, progress: OnProgress) -> Result<Option<Inventory>> {
        self.sync_once(if_busy, progress).or_else(|error| {
            self.repair(error, progress)?;
            self.sync_once(IfBusy::Wait, progress)
        })
    }

    /// Empties the index if the error means that it is damaged, and otherwise returns the error.
    pub(super) fn repair(&self, error: Error, progress: OnProgress) -> Result<()> {
        if !store::is_damage(&error) {
            return Err(error);
        }
        tracing::warn!("the index is damaged: {error:#}");
        progress(Progress::Notice(t!("index.damaged")));
        self.index.discard(progress)
    }

    fn sync_once(&self, if_busy: IfBusy, progress: OnProgress) -> Result<Option<Inventory>> {
        let is_searchable = || if_busy == IfBusy::Proceed && self.is_searchable();
        let Some(_lock) = self.index.lock_unless(WRITER_LOCK, is_searchable, progress)? else {
            return Ok(None);
        };
        // Search goes on with the lessons that it has; whatever opens the users' database will say what is wrong.
        let learned = self.read_lessons().ok();
        let (store, corrected) = (self.index.store()?, self.corrected()?);
        let corrections = self.inferences(&corrected)?;
        let reader = self.corpus.reader(&corrections)?;
        let (found, mut skipped) = self.corpus.scan(&reader)?;
        let (recipe, old_recipe) =
            (format!("{RULES_VERSION} {}", reader.recipe()), store.meta(meta::RECIPE)?);
        let is_same_recipe = old_recipe.as_ref() == Some(&recipe);
        if !is_same_recipe && (old_recipe.is_some() || self.index.was_discarded) {
            progress(Progress::Notice(t!("index.rebuilding")));
        }
        self.mend_keywords(&store, progress)?;

        let changes = Stager { store: &store, reader: &reader, recipe: &recipe, is_same_recipe }
            .stage(&found, progress)?;
        let answers = learned
            .as_ref()
            .map(|learned| lessons::stage_answers(&store, &reader, &learned.lessons))
            .transpose()?;
        let (embedder, mut embedded_count) = self.embed_staged(&store, progress)?;

        let fingerprint = store.transaction(|| {
            changes.apply(&store)?;
            answers
                .iter()
                .try_for_each(|answers| lessons::name_answers(&store, answers.as_ref()))?;
            store.remove_unnamed_documents()?;
            store.set_meta(meta::RECIPE, &recipe)?;
            store.set_meta(meta::CORRECTIONS, &serde_json::to_string(&corrected)?)?;
            let fingerprint = self.recognise(&store, &found)?;
            if self.publish_text(&store, learned.as_ref(), &corrections)?
                && let Some(embedder) = embedder
            {
                match self.publish_vectors(&store, embedder, progress) {
                    Ok(count) => embedded_count += count,
                    Err(error) => progress(Progress::Notice(models::no_embedder(&error))),
                }
            }
            Ok(fingerprint)
        })?;
        self.remove_old_vectors(&store)?;
        self.remember(fingerprint);

        let is_provisional = !changes.postponed.is_empty();
        skipped.extend(changes.postponed.into_iter().chain(store.problems()?));
        skipped.sort();
        let names: Vec<&str> = found.iter().map(|file| file.name.as_str()).collect();
        let (config, findings) = (self.assistant.corrections_file(), store.findings()?);
        tracing::info!(files = found.len(), skipped = skipped.len(), "corpus synced");
        Ok(Some(Inventory {
            file_count: found.len(),
            passage_count: store.passage_count()?,
            embedded_count,
            skipped,
            is_provisional,
            omissions: findings.iter().flat_map(|(file, own)| own.omissions(file)).collect(),
            restrictions: findings
                .iter()
                .filter_map(|(file, findings)| findings.restriction(file, config))
                .collect(),
            unmatched_paths: reader.paths.unmatched(&names).cloned().collect(),
        }))
    }

    /// A sync that was killed as it published leaves the keyword index ahead of the store, with ids
    /// that the store will give out again.
    pub(super) fn mend_keywords(&self, store: &Store, progress: OnProgress) -> Result<()> {
        match store.meta(meta::GENERATION)? {
            None => _ = std::fs::remove_dir_all(self.index.keyword_folder()),
            Some(generation) => {
                if keyword::bring_up_to_date(&self.index.keyword_folder(), store, &generation)? {
                    progress(Progress::Notice(t!("index.damaged")));
                }
            }
        }
        Ok(())
    }

    /// Returns the embedder, if the next generation is to have vectors, and how many texts it embedded.
    fn embed_staged(
        &self,
        store: &Store,
        progress: OnProgress,
    ) -> Result<(Option<&Embedder>, usize)> {
        let Some(embedder) = self.models.embedder() else { return Ok((None, 0)) };
        if self.index.vectors(store, &embedder.id)?.is_none() {
            return Ok((None, 0));
        }
        // A hosted embedder that is down must not hold back an edit.
        let embedded = self.embed_missing(store, embedder, &store.staged_facet_hashes()?, progress);
        let embedded =
            embedded.inspect_err(|error| progress(Progress::Notice(models::no_embedder(error))));
        Ok(embedded.map_or((None, 0), |count| (Some(embedder), count)))
    }

    /// Starts a generation, unless nothing that it is made from has changed. Returns whether it did.
    fn publish_text(
        &self,
        store: &Store,
        learned: Option<&Learned>,
        corrections: &Inferences,
    ) -> Result<bool> {
        learned.iter().try_for_each(|learned| store.set_meta(meta::LESSONS, &learned.revision))?;
        store.set_meta(meta::ASSISTANT, &self.assistant.name)?;
        store.set_meta(meta::DESK, &self.assistant.desk)?;
        let sources = format!(
            "{:?} {:?} {corrections:?} {} {}",
            store.files()?,
            store.meta(meta::LESSONS)?,
            self.scope_words.recipe,
            self.own_wordings
        );
        let sources = blake3::hash(sources.as_bytes()).to_string();
        if store.meta(meta::SOURCES)?.as_ref() == Some(&sources) {
            return Ok(false);
        }
        if let Some(learned) = learned {
            lessons::place_wordings(store, &learned.lessons, &self.read_prepared(store)?)?;
        }
        let each_file = |visit: catalog::Visitor| store.each_file(visit);
        let whole = catalog::build(&each_file, &self.scope_words, corrections)?;
        store.set_meta(meta::CATALOG, &serde_json::to_string(&whole)?)?;
        store.remove_meta(meta::PUBLIC_CATALOG)?;
        if store.findings()?.iter().any(|(_, findings)| !findings.staff_only.is_empty()) {
            let public = catalog::build_public(&each_file, &self.scope_words, corrections, &whole)?;
            store.set_meta(meta::PUBLIC_CATALOG, &serde_json::to_string(&public)?)?;
        }
        // A time, so that a rebuilt index never repeats a generation that some reader still holds.
        let now = Timestamp::now();
        let generation = now.as_nanosecond().to_string();
        store.set_meta(meta::SOURCES, &sources)?;
        store.set_meta(meta::CHANGED_AT, &now.to_string())?;
        store.set_meta(meta::GENERATION, &generation)?;
        keyword::bring_up_to_date(&self.index.keyword_folder(), store, &generation)?;
        Ok(true)
    }

    fn read_lessons(&self) -> Result<Learned> {
        let Some(memory) = self.memory()? else { return Ok(Learned::default()) };
        let desk = &self.assistant.desk;
        Ok(Learned { revision: memory.lessons_revision(desk)?, lessons: memory.lessons(desk)? })
    }

    /// What staff corrected in the interface. While the users' database cannot be read, the last
    /// corrections hold, so that nothing which they withheld is published.
    pub fn corrected(&self) -> Result<Vec<Correction>> {
        let read =
            || self.memory()?.map(|memory| memory.corrections(&self.assistant.desk)).transpose();
        match read() {
            Ok(corrected) => Ok(corrected.unwrap_or_default()),
            Err(_) => {
                let last = self.index.store()?.meta(meta::CORRECTIONS)?;
                Ok(serde_json::from_str(last.as_deref().unwrap_or("[]"))?)
            }
        }
    }

    /// Those laid over the corrections in the desk's own file.
    pub(super) fn inferences(&self, corrected: &[Correction]) -> Result<Inferences> {
        let mut inferences = self.corpus.corrections()?;
        corrected.iter().for_each(|correction| inferences.correct(correction.clone()));
        Ok(inferences)
    }

    /// The wordings that come with the assistant, and in their place any that the desk prepared.
    fn read_prepared(&self, store: &Store) -> Result<Prepared> {
        let mut passages = Vec::new();
        if !self.own_wordings.is_empty() {
            store.each_file(&mut |_, entries| {
                passages.extend(entries.iter().map(|(_, entry)| entry.passage.clone()))
            })?;
        }
        let (mut prepared, _) = WordingFile::parse(&self.own_wordings)?.place(&passages)?;
        if let Some(memory) = self.memory()? {
            prepared.extend(memory.prepared(&self.assistant.desk)?);
        }
        Ok(prepared)
    }

    /// Whether a lesson has changed since the last sync, as after a `restore`.
    pub fn lacks_lessons(&self) -> bool {
        let compare = || {
            let revision = self
                .memory()?
                .map(|memory| memory.lessons_revision(&self.assistant.desk))
                .transpose()?;
            anyhow::Ok(
                self.index.store()?.meta(meta::LESSONS)? != Some(revision.unwrap_or_default()),
            )
        };
        compare().unwrap_or(false)
    }

    /// Refuses a folder that has taken this one's path while the program ran: a share that has
    /// dropped, or a stranger's documents.
    fn recognise(&self, store: &Store, found: &[FoundFile]) -> Result<Fingerprint> {
        let now = corpus::fingerprint(
            &self.corpus.path,
            found,
            store.smallest_text_hashes(SAMPLED_ENTRIES)?,
        );
        let before = self.last_seen.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |before: &Fingerprint| {
            before.inode == now.inode
                || before.overlaps(&now)
                || !self.assistant.is_folder && !found.is_empty()
        };
        ensure!(
            before.as_ref().is_none_or(is_same),
            t!("corpus.replaced", path = self.corpus.path.display())
        );
        Ok(now)
    }

    /// A folder that has been emptied is still known by what it held.
    fn remember(&self, fingerprint: Fingerprint) {
        if fingerprint.entries.is_empty() {
            return;
        }
        if let Some(memory) = self.memory().ok().flatten().filter(|_| self.assistant.is_folder)
            && let Err(error) =
                memory.place_desk(&self.assistant.desk, &self.corpus.path, &fingerprint)
        {
            tracing::warn!("the folder's contents were not recorded: {error:#}");
        }
        *self.last_seen.lock().unwrap_or_else(PoisonError::into_inner) = Some(fingerprint);
    }
}
