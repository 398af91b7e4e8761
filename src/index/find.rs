//! The candidates for one question: within its scope, by an exact key or else by keywords and vectors.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, RwLockReadGuard};

use anyhow::{Context, Result, ensure};

use super::fusion::{self, Proposal};
use super::keyword::{KeywordIndex, Part};
use super::lookup::Lookup;
use super::query::Query;
use super::request::{Method, Request};
use super::snapshot::Snapshot;
use super::store::{Admits, PassageId};
use super::vector::VectorIndex;
use crate::knowledge::Entry;
use crate::knowledge::catalog::ScopeReading;
use crate::passage::{Stages, Timings, timed};
use crate::text::{self, day};
use crate::{models, turn};

/// How many passages the keyword index proposes. The vector index proposes twice as many facets.
const DEPTH: usize = 100;
/// How many of those are ranked.
const CANDIDATES: usize = 24;
/// Of a longer question, the models and the keyword search read this much from each end.
const QUERY_END_CHARS: usize = 150;

/// An entry that may answer a question.
pub struct Candidate {
    pub id: PassageId,
    pub entry: Entry,
    pub stages: Stages,
    /// Its BM25 score as a share of the best.
    pub keyword_share: f32,
    /// One for each of the entry's facets, or none.
    pub vectors: Vec<Vec<f32>>,
}

#[derive(PartialEq)]
pub enum Selection {
    Searched,
    /// The user picked the entry, or gave its key.
    Identified,
    /// The question gives a key that finds nothing.
    UnknownKey(String),
}

pub struct Candidates<'a> {
    pub list: Vec<Candidate>,
    pub selection: Selection,
    pub query: Query<'a>,
    /// `None` while there is no embedder, or nothing has been embedded.
    pub query_vector: Option<Vec<f32>>,
    pub scope: ScopeReading,
    pub timings: Timings,
    /// Stages that failed and were left out.
    pub warnings: Vec<String>,
    /// Background embedding waits until these have been ranked.
    _priority: RwLockReadGuard<'a, ()>,
}

impl Snapshot {
    /// Uses whichever stages are ready: without models, this is a keyword search.
    pub fn find(&self, request: &Request) -> Result<Candidates<'_>> {
        self.find_once(request).or_else(|error| {
            self.repair(error)?;
            let mut candidates = self.find_once(request)?;
            candidates.warnings.push(t!("index.damaged"));
            Ok(candidates)
        })
    }

    fn find_once(&self, request: &Request) -> Result<Candidates<'_>> {
        let _priority = self.library.priority.claim();
        let (question, catalog, vocabulary) =
            (trimmed(&request.question)?, self.catalog(), &self.library.vocabulary);
        let scope = self.read_scope(&question, &request.scope);
        let has_subject = scope.rest.contains(char::is_alphanumeric) || !request.context.is_empty();
        let mut query = Query::new(
            if has_subject { &scope.rest } else { &question },
            &request.context,
            vocabulary,
        );
        query.kind = vocabulary.kind_asked_in(&text::fold(&request.kind_from)).or(query.kind);

        let keywords = &self.keywords();
        let mut gatherer = Gatherer {
            snapshot: self,
            request,
            query: &query,
            keywords,
            timings: Timings::default(),
            warnings: Vec::new(),
        };
        let today = day::today();
        let excluded = catalog.excluded(&scope.scopes, today, scope.year);
        let meaning = gatherer.meaning()?;
        let named = |id| Proposal { id, stages: Stages::default(), keyword_share: 1.0 };
        let (selection, proposals) = match self.look_up(request, &excluded)? {
            Lookup::Nothing => (Selection::Searched, gatherer.propose(meaning.as_ref(), excluded)?),
            Lookup::Entries(ids) => (Selection::Identified, ids.into_iter().map(named).collect()),
            Lookup::Unknown(key) => (Selection::UnknownKey(key), Vec::new()),
        };
        let superseded = catalog.superseded(today, scope.year);
        let is_allowed =
            |file: &str| selection == Selection::Identified || !superseded.contains(file);
        let list = gatherer.load(
            proposals,
            meaning.as_ref(),
            request.k.unwrap_or(self.library.retrieval.k),
            &is_allowed,
        )?;
        let Gatherer { timings, warnings, .. } = gatherer;
        let query_vector = meaning.map(|(vector, _)| vector);
        Ok(Candidates { list, selection, query, query_vector, scope, timings, warnings, _priority })
    }
}

struct Gatherer<'a> {
    snapshot: &'a Snapshot,
    request: &'a Request,
    query: &'a Query<'a>,
    keywords: &'a KeywordIndex,
    timings: Timings,
    warnings: Vec<String>,
}

/// The question's vector, and the index to compare it with.
type Meaning = (Vec<f32>, Arc<VectorIndex>);

impl Gatherer<'_> {
    fn meaning(&mut self) -> Result<Option<Meaning>> {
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

    fn propose(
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
    fn load(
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
                    let vectors = meaning.map(|(_, index)| index.facets(id)).unwrap_or_default();
                    candidates.push(Candidate { id, entry, stages, keyword_share, vectors });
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

/// People put the point of a long message at its start or its end.
fn trimmed(question: &str) -> Result<String> {
    turn::check_message(question)?;
    let char_count = text::char_count(question);
    if char_count <= 2 * QUERY_END_CHARS {
        return Ok(question.to_owned());
    }
    let end: String = question.chars().skip(char_count - QUERY_END_CHARS).collect();
    Ok(format!("{} {end}", text::first_chars(question, QUERY_END_CHARS)))
}
