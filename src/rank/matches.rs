//! What ranking gives.

use std::collections::HashSet;
use std::sync::Arc;

use super::signals::Signals;
use crate::index::{Candidate, PassageId};
use crate::knowledge::catalog::{Catalog, ScopeReading};
use crate::knowledge::{Entry, Part};
use crate::passage::{Hit, Passage, Stages, Timings};

#[derive(Clone, Debug)]
pub struct Ranking {
    /// Best first.
    pub matches: Vec<Match>,
    /// The exact rule that bounds the best match's probability, if one does.
    pub rule: Option<Rule>,
    pub scope: ScopeReading,
    pub catalog: Arc<Catalog>,
    /// How many entries were searched.
    pub entry_count: u64,
    /// The question as the models read it.
    pub model_query: String,
    /// What the synonym file added to the question.
    pub synonyms: Vec<String>,
    /// The texts that the reranker scored.
    pub reranked: Vec<String>,
    pub timings: Timings,
    /// Stages that failed and were left out.
    pub warnings: Vec<String>,
}

/// What is known for certain about the best match, whatever the fit says.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The user picked it, or gave its key.
    Identified,
    /// The question is one of its wordings, and no rival's.
    SameWording,
    /// The question gives this key, model, place or document, which the documents do not know.
    UnknownName(String),
    /// The question gives an error code that no entry has, or what it asks for is blank or cannot be seen.
    RuledOut,
    /// The question gives a code, a way or an amount that it is not for.
    OtherCode,
    /// The question is its wording, but for one word that the documents lack.
    OtherWord,
    /// The question leaves out what tells its wording, or its row, from a rival's.
    Ambiguous,
    /// The question is no more than its error code, or its row's name and a column's, and fits no rival.
    Named,
    /// It has nearly all the question's terms, so the documents cannot be said to lack the topic.
    Mentioned,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub id: PassageId,
    pub entry: Entry,
    pub stages: Stages,
    pub score: f32,
    /// That it is the right entry.
    pub probability: f32,
    pub signals: Signals,
    /// Equal for matches that would give the same answer, or one answer for each scope.
    pub group: PassageId,
    pub parts: Vec<ScoredPart>,
    /// Its coverage of the question alone, leaving aside an earlier one that this continues.
    pub own_coverage: f32,
    /// Whether the question asks for the section that it is a sub-section of.
    pub is_part_of_asked: bool,
    /// One for each of the entry's facets, or none.
    pub(super) vectors: Vec<Vec<f32>>,
    pub(super) nearest_wording: usize,
    /// The headings that say what its own is about.
    pub(super) trail: String,
}

#[derive(Clone, Debug)]
pub struct ScoredPart {
    pub part: Part,
    /// Compares only with the other parts of its entry.
    pub score: f32,
    /// For a cell, the share of its column's name that the question has.
    pub name_echo: f32,
    pub shows_kind: bool,
}

impl Ranking {
    pub fn best(&self) -> Option<&Match> {
        self.matches.first()
    }

    /// `None` when there is no match.
    pub fn probability(&self) -> Option<f32> {
        self.best().map(|best| best.probability)
    }

    pub fn unknown_name(&self) -> Option<&str> {
        match &self.rule {
            Some(Rule::UnknownName(name)) => Some(name),
            _ => None,
        }
    }

    /// Takes in another question's matches, each just behind this one's of the same rank.
    pub fn interleave(&mut self, other: Self) {
        let mut all: Vec<(usize, Match)> = self
            .matches
            .drain(..)
            .enumerate()
            .chain(other.matches.into_iter().enumerate())
            .collect();
        all.sort_by_key(|(rank, _)| *rank);
        let mut seen = HashSet::new();
        self.matches =
            all.into_iter().map(|(_, each)| each).filter(|each| seen.insert(each.id)).collect();
    }

    /// The same with this passage's match first. `None` if it has none.
    pub fn led_by(&self, passage: &Passage) -> Option<Self> {
        let (at, mut ranking) =
            (self.shown().position(|each| each.entry.passage == *passage)?, self.clone());
        ranking.matches[..=at].rotate_right(1);
        Some(ranking)
    }

    /// The matches that may be shown: none for a name that the documents do not know.
    pub fn shown(&self) -> impl Iterator<Item = &Match> {
        self.matches.iter().filter(|_| self.unknown_name().is_none())
    }
}

impl From<Candidate> for Match {
    fn from(Candidate { id, entry, stages, keyword_share, vectors }: Candidate) -> Self {
        let signals = Signals { keyword_share, ..Signals::default() };
        Self {
            id,
            entry,
            stages,
            score: 0.0,
            probability: 0.0,
            signals,
            group: id,
            parts: Vec::new(),
            own_coverage: 0.0,
            is_part_of_asked: false,
            vectors,
            nearest_wording: 0,
            trail: String::new(),
        }
    }
}

impl Match {
    pub fn hit(&self) -> Hit {
        Hit { passage: self.entry.passage.clone(), score: self.score, stages: self.stages }
    }

    /// The positions of its parts, best first.
    pub fn ranked_parts(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by(|a, b| self.parts[*b].score.total_cmp(&self.parts[*a].score));
        order
    }
}
