//! A question, prepared for each stage of the search.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Deserialize;

use super::analysis::{self, Term};
use super::keyword::{Clause, KeywordIndex, Part};
use super::synonyms::Synonyms;
use crate::text::{self, Cues};

/// Manual terms beyond these come from a rambling question's asides more than from its point.
const MAX_MANUAL_TERMS: usize = 12;

/// More than this many in the embedder's input drown the question itself.
const MAX_EMBEDDED_TERMS: usize = 8;

// Weights against a pair of characters from the question, found in a passage's text. On the measured
// questions, moving any of these by half changed hit@3 by 0.02 at most.
const CHARACTER_WEIGHT: f32 = 0.7;
const WORD_WEIGHT: f32 = 1.5;
const SYNONYM_WEIGHT: f32 = 0.8;
const HOMOPHONE_WEIGHT: f32 = 0.5;
const PART_WEIGHTS: [(Part, f32); 3] =
    [(Part::Text, 1.0), (Part::Lead, 0.3), (Part::Headings, 0.3)];

/// `config/words/search.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueryWords {
    filler: Cues,
    openings: Cues,
}

pub struct Query {
    /// Without the words that only lead up to its subject.
    pub point: String,
    /// As the models read it.
    pub text: String,
    /// Folded, with the words that carry no subject taken out.
    pub content: String,
    /// What the synonym file adds: the terms of one entry each.
    pub manual_terms: Vec<String>,
}

impl Query {
    pub fn new(question: &str, synonyms: &Synonyms, words: &QueryWords) -> Self {
        let text = text::one_line(&text::normalize(question));
        let folded = text.to_lowercase();
        let mut manual_terms: Vec<String> =
            synonyms.manual_terms(&folded).into_iter().map(str::to_owned).collect();
        manual_terms.drain(..manual_terms.len().saturating_sub(MAX_MANUAL_TERMS));
        // The `a` of a code such as `a-07` is no article.
        let guarded = regex!(r"\b([a-z]{1,3})-([0-9])").replace_all(&folded, "$1$2");
        let content = words.filler.replace(&guarded, " ");
        // A question made only of such words is still searched.
        let content = if content.contains(char::is_alphanumeric) { content } else { folded };
        let opening = words.openings.find(&text).map_or(0, |opening| opening.end);
        Self { point: text[opening..].to_owned(), text, content, manual_terms }
    }

    /// The question followed by the manual's words for it.
    pub fn expanded(&self) -> String {
        let terms = self.manual_terms.iter().flat_map(|terms| terms.split(' '));
        let new: IndexSet<&str> = terms.filter(|term| !self.text.contains(term)).collect();
        new.into_iter()
            .take(MAX_EMBEDDED_TERMS)
            .fold(self.text.clone(), |text, term| text + " " + term)
    }

    pub fn clauses(&self, index: &KeywordIndex) -> Vec<Clause> {
        let mut weights: BTreeMap<Term, f32> = BTreeMap::new();
        let mut add = |text: &str, weight: f32| {
            for term in analysis::terms(text) {
                let kind = match &term {
                    Term::Character(_) => CHARACTER_WEIGHT,
                    Term::Pair(..) => 1.0,
                    Term::Word(_) => WORD_WEIGHT,
                };
                let best = weights.entry(term).or_default();
                *best = best.max(weight * kind);
            }
        };
        add(&self.content, 1.0);
        for terms in &self.manual_terms {
            // An entry with three terms says little more than an entry with one.
            add(terms, SYNONYM_WEIGHT / (terms.split(' ').count() as f32).cbrt());
        }

        let mut clauses = Vec::new();
        for (term, weight) in weights {
            let spelt = term.text();
            // A pair that no passage has may be a homophone of one that some do.
            if let Some(sound) =
                term.sound().filter(|_| index.passages_with(Part::Text, &spelt) == 0)
            {
                clauses.push(Clause {
                    part: Part::Sound,
                    term: sound,
                    weight: weight * HOMOPHONE_WEIGHT,
                });
            }
            for (part, share) in PART_WEIGHTS {
                clauses.push(Clause { part, term: spelt.clone(), weight: weight * share });
            }
        }
        clauses
    }
}
