//! How far the best hit can be trusted.
//!
//! The reranker's logit alone does not tell: everyday wording scores low against the right entry,
//! and the same question about another product scores high. So the other stages add their
//! evidence, and what the question names but the passage lacks counts against it.
//!
//! The weights are round values from the middle of the range that served every question set in
//! `docs/measurements.md`.

use std::collections::{BTreeSet, HashSet};

use super::analysis::{self, Term};
use super::keyword::{KeywordIndex, Part};
use super::query::Query;
use super::synonyms::Synonyms;
use crate::passage::{Confidence, Hit};
use crate::settings::Thresholds;
use crate::text;
use crate::text::words::{self, Class, Word};

/// A longer question is full of asides, whose names say nothing about its subject.
const MAX_DIRECT_QUESTION_CHARS: usize = 40;

// What each sign is worth in logits, and the values that count neither for nor against a hit.
const MEANING_WEIGHT: f32 = 10.0;
const KEYWORD_WEIGHT: f32 = 1.5;
const COVERAGE_WEIGHT: f32 = 5.0;
const NEUTRAL_SIMILARITY: f32 = 0.55;
const NEUTRAL_RARE_MATCHES: f32 = 2.5;
const MAX_RARE_MATCHES: f32 = 6.0;
const MISSING_TOPIC: f32 = -12.0;
const MISSING_NAME: f32 = -4.0;
const MISSING_CODE: f32 = -5.0;
const CODE_IN_TITLE: f32 = 8.0;
/// However well the rest fits, a passage that lacks the asked code is never `found`.
const MAX_WITHOUT_CODE: f32 = -3.0;
/// An error code has an entry or two. A product's name is in many, and decides nothing.
const MAX_PASSAGES_PER_CODE: u64 = 3;

pub struct Judge<'a> {
    pub query: &'a Query,
    pub synonyms: &'a Synonyms,
    pub index: &'a KeywordIndex,
}

impl Judge<'_> {
    /// On the scale of a logit. Each stage's part is centred, so a stage that did not run adds 0.
    pub fn evidence(&self, hit: &Hit, searched_keywords: bool) -> f32 {
        let passage = format!("{} {}", hit.passage.headings.join(" "), hit.passage.text);
        let held: HashSet<Term> = analysis::terms(&text::fold(&passage)).into_iter().collect();
        let coverage = self.coverage(&held);
        // BM25 counted in terms that one passage alone has, which is alike for any size of corpus.
        let rare_matches =
            hit.stages.keyword.map_or(0.0, |by| by.score / self.index.rarity_of_one());
        let keywords = if searched_keywords {
            rare_matches.min(MAX_RARE_MATCHES) - NEUTRAL_RARE_MATCHES
        } else {
            0.0
        };
        let meaning = hit.stages.vector.map_or(0.0, |by| by.score - NEUTRAL_SIMILARITY);
        let logit = hit.stages.rerank.map_or(estimated_logit(coverage, keywords), |by| by.score);
        // The dictionary takes longer to load than a whole search by keywords.
        let used_models = hit.stages.vector.or(hit.stages.rerank).is_some();
        let names = if used_models { self.names(&held) } else { 0.0 };
        let evidence = logit
            + MEANING_WEIGHT * meaning
            + KEYWORD_WEIGHT * keywords
            + COVERAGE_WEIGHT * coverage
            + names;
        self.with_codes(evidence, hit, &held)
    }

    /// The share of the question's terms, weighted by rarity, that the passage holds.
    fn coverage(&self, held: &HashSet<Term>) -> f32 {
        let asked: BTreeSet<Term> = analysis::terms(&self.query.content).into_iter().collect();
        let rarity = |term: &Term| self.index.rarity(&term.text());
        let covered: f32 = asked.iter().filter(|term| held.contains(term)).map(rarity).sum();
        covered / asked.iter().map(rarity).sum::<f32>().max(f32::EPSILON)
    }

    /// Models read `E07` and `E08` as nearly the same, so codes are compared exactly.
    fn with_codes(&self, evidence: f32, hit: &Hit, held: &HashSet<Term>) -> f32 {
        let mut asked = analysis::codes(&self.query.content);
        asked.retain(|code| self.index.passages_with(Part::Text, code) <= MAX_PASSAGES_PER_CODE);
        let titled = analysis::codes(&text::fold(hit.passage.title()));
        if asked.iter().any(|code| !held.contains(&Term::Word(code.clone()))) {
            (evidence + MISSING_CODE).min(MAX_WITHOUT_CODE)
        } else if asked.iter().any(|code| titled.contains(code)) {
            evidence + CODE_IN_TITLE
        } else {
            evidence
        }
    }

    /// Chinese puts a sentence's topic first, so an opening noun that the passage lacks counts
    /// for more than a name further on.
    fn names(&self, held: &HashSet<Term>) -> f32 {
        let sounds: HashSet<String> = held.iter().filter_map(Term::sound).collect();
        // A passage in another language lacks every Chinese word, whatever it is about.
        if sounds.is_empty() || text::char_count(&self.query.text) > MAX_DIRECT_QUESTION_CHARS {
            return 0.0;
        }
        let is_absent = |pair: &Term| {
            pair.sound().is_some_and(|sound| !sounds.contains(&sound))
                && !self.index.is_common(&pair.text())
        };
        let lacks = |text: &str| analysis::terms(text).iter().any(is_absent);
        let is_lacking = |word: &Word| {
            let in_manual = self.synonyms.manual_terms(word.text);
            lacks(word.text) && in_manual.iter().flat_map(|terms| terms.split(' ')).all(lacks)
        };
        let words = words::words(&self.query.point);
        if words.first().is_some_and(|first| first.class != Class::Other && is_lacking(first)) {
            MISSING_TOPIC
        } else if words
            .iter()
            .any(|word| matches!(word.class, Class::Name | Class::Place) && is_lacking(word))
        {
            MISSING_NAME
        } else {
            0.0
        }
    }
}

/// Stands in for a reranker that did not run.
fn estimated_logit(coverage: f32, keywords: f32) -> f32 {
    10.0 * coverage + keywords - 8.5
}

pub fn level(evidence: Option<f32>, thresholds: Thresholds) -> Confidence {
    match evidence {
        Some(evidence) if evidence >= thresholds.found => Confidence::Found,
        Some(evidence) if evidence >= thresholds.none => Confidence::Uncertain,
        _ => Confidence::None,
    }
}
