//! The first stages of a search: which entries are worth a closer look.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::candidate::Candidate;
use super::fusion::{self, Proposal};
use super::keyword::{KeywordIndex, Part};
use super::query::Query;
use super::request::{Method, Request};
use super::snapshot::Snapshot;
use super::store::{Admits, PassageId};
use super::vector::VectorIndex;
use crate::models;
use crate::passage::Timings;

/// How many passages each of the first two stages proposes.
const DEPTH: usize = 100;
/// How many of those are measured closely.
const CANDIDATES: usize = 24;

pub struct Gatherer<'a> {
    pub snapshot: &'a Snapshot,
    pub request: &'a Request,
    pub query: &'a Query<'a>,
    pub keywords: &'a KeywordIndex,
    pub timings: Timings,
    pub warnings: Vec<String>,
}

/// The question's vector, and the index to compare it with.
pub type Meaning = (Vec<f32>, Arc<VectorIndex>);

impl Gatherer<'_> {
    /// `None` while there is no embedder, or nothing has been embedded.
    pub fn meaning(&mut self) -> Result<Option<Meaning>> {
        let method = self.request.method;
        let embedder =
            self.snapshot.library.models.embedder().filter(|_| method != Method::Keyword);
        let Some((embedder, index)) = embedder.zip(self.snapshot.vectors()) else {
            ensure!(method != Method::Vector, t!("index.no_vectors"));
            return Ok(None);
        };
        match timed(&mut self.timings.embed, || embedder.queries(&[&self.query.expanded()])) {
            Ok(vector) => Ok(Some((vector.concat(), index))),
            Err(error) if method == Method::Vector => Err(error),
            Err(error) => {
                self.warnings.push(models::no_embedder(&error));
                Ok(None)
            }
        }
    }

    pub fn propose(
        &mut self,
        meaning: Option<&Meaning>,
        mut excluded: HashSet<PassageId>,
    ) -> Result<Vec<Proposal>> {
        excluded.extend(self.snapshot.withheld());
        let is_wanted = file_filter(self.request.files.as_deref())?;
        let only = self
            .request
            .files
            .as_ref()
            .map(|_| self.snapshot.read(|store| store.passage_ids_in(&is_wanted)))
            .transpose()?;
        let admits: Option<Admits> = (only.is_some() || !excluded.is_empty()).then(|| {
            Arc::new(move |id| {
                !excluded.contains(&id) && only.as_ref().is_none_or(|only| only.contains(&id))
            }) as Admits
        });
        let (mut by_keyword, mut full_match) = (Vec::new(), 0.0);
        if self.request.method != Method::Vector {
            by_keyword = timed(&mut self.timings.keyword, || {
                let clauses = self.query.clauses(self.keywords);
                let in_text = clauses.iter().filter(|clause| clause.part == Part::Text);
                full_match =
                    in_text.map(|clause| clause.weight * self.keywords.rarity(&clause.term)).sum();
                self.keywords.search(&clauses, DEPTH, admits.clone())
            })?;
        }
        let also = by_keyword.iter().map(|(id, _)| *id);
        let nearest =
            || meaning.map(|(vector, index)| index.search(vector, 2 * DEPTH, admits, also));
        let by_vector = timed(&mut self.timings.vector, nearest).transpose()?.unwrap_or_default();
        Ok(fusion::fuse(&by_keyword, full_match, &by_vector))
    }

    /// The first proposals that still exist, with no text given twice.
    pub fn load(
        &self,
        proposals: Vec<Proposal>,
        meaning: Option<&Meaning>,
        count: usize,
        is_allowed: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Candidate>> {
        let is_wanted = file_filter(self.request.files.as_deref())?;
        let (mut places, mut candidates) = (HashMap::new(), Vec::<Candidate>::new());
        for Proposal { id, stages, keyword_share } in proposals {
            let Some(entry) =
                self.snapshot.entry_named(id, &|file| is_wanted(file) && is_allowed(file))?
            else {
                continue;
            };
            if self.request.except.iter().any(|given| given.text == entry.passage.text) {
                continue;
            }
            let place = *places.entry(entry.identity()).or_insert(candidates.len());
            match candidates.get_mut(place) {
                // Which copy is cited must not depend on which was indexed first.
                Some(copy)
                    if (entry.passage.restriction, &entry.passage)
                        < (copy.entry.passage.restriction, &copy.entry.passage) =>
                {
                    (copy.id, copy.entry) = (id, entry)
                }
                Some(_) => {}
                None if place == count.max(CANDIDATES) => break,
                None => {
                    let mut candidate = Candidate::new(
                        id,
                        entry,
                        stages,
                        meaning.map(|(_, index)| index.facets(id)).unwrap_or_default(),
                    );
                    // BM25 counted in terms that one passage alone has, which is alike for any size of corpus.
                    let strength =
                        stages.keyword.map_or(0.0, |by| by.score / self.keywords.rarity_of_one());
                    candidate.signals.extend([
                        ("keyword_share", keyword_share),
                        ("keyword_strength", strength.ln_1p()),
                    ]);
                    candidates.push(candidate);
                }
            }
        }
        Ok(candidates)
    }
}

fn file_filter(pattern: Option<&str>) -> Result<impl Fn(&str) -> bool + use<>> {
    let glob = pattern
        .map(|pattern| globset::GlobBuilder::new(pattern).case_insensitive(true).build())
        .transpose();
    let matcher =
        glob.with_context(|| t!("search.bad_pattern"))?.map(|glob| glob.compile_matcher());
    Ok(move |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        matcher.as_ref().is_none_or(|matcher| matcher.is_match(file) || matcher.is_match(name))
    })
}

pub fn timed<T>(milliseconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    result
}
