//! A question, prepared for each stage of the search.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;
use serde::Deserialize;

use super::analysis::{self, Term};
use super::keyword::{Clause, KeywordIndex, Part};
use super::synonyms::Synonyms;
use crate::knowledge::Entry;
use crate::text::{self, Phrases};

/// Manual terms beyond these come from a rambling question's asides more than from its point.
const MAX_MANUAL_TERMS: usize = 12;

/// More than this many in the embedder's input drown the question itself.
const MAX_EMBEDDED_TERMS: usize = 8;

// Weights against a pair of characters from the question, found in a passage's text. On the measured
// questions, moving any of these by half changed hit@3 by 0.02 at most.
const CHARACTER_WEIGHT: f32 = 0.7;
const WORD_WEIGHT: f32 = 1.5;
const SYNONYM_WEIGHT: f32 = 0.8;
const SPOKEN_WEIGHT: f32 = 0.6;
/// For the words of an earlier question that this one continues.
const CONTEXT_WEIGHT: f32 = 0.6;
const HOMOPHONE_WEIGHT: f32 = 0.5;
const PART_WEIGHTS: [(Part, f32); 3] =
    [(Part::Text, 1.0), (Part::Lead, 0.3), (Part::Headings, 0.3)];

/// `config/words/search.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueryWords {
    filler: Phrases,
    openings: Phrases,
    kinds: Vec<AnswerKind>,
    pub mine: Phrases,
    about_row: Phrases,
    about_code: Phrases,
}

/// How a question stands to one row about a person.
pub struct CellsAsked {
    pub names_column: bool,
    /// Whether it says nothing but that it wants the row, or some of its cells.
    pub is_all: bool,
}

impl QueryWords {
    fn is_code_alone(&self, folded: &str) -> bool {
        let rest = regex!("[a-z]{1,3}[-_]?[0-9]{1,5}").replace(folded, " ");
        rest != folded && self.filler.make_up(&self.about_code.replace(&rest, " "))
    }

    pub fn cells_asked(&self, folded: &str, row: &Entry) -> CellsAsked {
        let mut rest = folded.to_owned();
        for name in row.fields.iter().map(|field| text::fold(&field.name)) {
            // 地址 names the column 收货地址.
            let letters: Vec<char> = name.chars().collect();
            let pairs = letters
                .windows(2)
                .filter(|pair| pair.iter().copied().all(text::is_han))
                .map(String::from_iter);
            let english = regex!("[a-z]{3,}").find_iter(&name).map(|word| word.as_str().to_owned());
            for part in pairs.chain(english).chain([name.clone()]).filter(|part| !part.is_empty()) {
                folded.match_indices(&part).for_each(|(at, _)| {
                    rest.replace_range(at..at + part.len(), &" ".repeat(part.len()))
                });
            }
        }
        CellsAsked {
            names_column: rest != folded,
            is_all: self.filler.make_up(&self.about_row.replace(&rest, " ")),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnswerKind {
    asked: Phrases,
    shown: Phrases,
}

impl AnswerKind {
    pub fn is_shown_in(&self, folded: &str) -> bool {
        self.shown.are_in(&regex!("([0-9])([a-z])").replace_all(folded, "$1 $2"))
    }
}

/// What a library knows about how people ask.
pub struct Vocabulary {
    pub words: QueryWords,
    /// The assistant's own.
    pub synonyms: Synonyms,
    /// Those of any trade.
    pub spoken: Synonyms,
}

impl Vocabulary {
    pub fn kind_asked_in(&self, folded: &str) -> Option<&AnswerKind> {
        self.words.kinds.iter().find(|kind| kind.asked.are_in(folded))
    }
}

/// A phrase of the question, and what documents would write in its place.
pub struct Rewording {
    /// Within [`Query::content`].
    pub range: Range<usize>,
    /// With spaces between them.
    pub terms: String,
    weight: f32,
}

pub struct Query<'a> {
    /// As the models read it.
    pub text: String,
    /// Folded, with the words that carry no subject blanked out.
    pub content: String,
    /// Where in `content` the question starts, after any that it continues.
    pub own_start: usize,
    pub rewordings: Vec<Rewording>,
    /// What the assistant's synonym file adds: the terms of one entry each.
    pub manual_terms: Vec<String>,
    pub kind: Option<&'a AnswerKind>,
    /// Whether it gives one code, and asks only what that means or what to do about it.
    pub is_code_alone: bool,
}

impl<'a> Query<'a> {
    pub fn new(question: &str, context: &str, vocabulary: &'a Vocabulary) -> Self {
        let Vocabulary { words, synonyms, spoken } = vocabulary;
        let [context, own] = [context, question].map(|text| without_opening(text, words));
        let text = format!("{context} {own}").trim().to_owned();
        // The `a` of a code such as `a-07` is no article.
        let [context, own] = [context, own].map(|text| {
            regex!(r"\b([a-z]{1,3})-([0-9])").replace_all(&text.to_lowercase(), "$1$2").into_owned()
        });
        let folded = format!("{context} {own}");
        let mut content = folded.clone();
        for filler in words.filler.find_all(&folded) {
            content.replace_range(filler.clone(), &" ".repeat(filler.len()));
        }
        let last_of = |synonyms: &Synonyms, weight| {
            let found = synonyms.matches(&folded).into_iter().rev().take(MAX_MANUAL_TERMS).rev();
            found
                .map(|(range, terms)| Rewording { range, terms: terms.to_owned(), weight })
                .collect::<Vec<_>>()
        };
        let mut rewordings = last_of(synonyms, SYNONYM_WEIGHT);
        let manual_terms: IndexSet<String> =
            rewordings.iter().map(|own| own.terms.clone()).collect();
        // A trade knows best what its own phrases mean.
        let mut general = last_of(spoken, SPOKEN_WEIGHT);
        general.retain(|general| {
            rewordings.iter().all(|own| {
                own.range.end <= general.range.start || general.range.end <= own.range.start
            })
        });
        rewordings.extend(general);
        Self {
            text,
            // A question made only of such words is still searched.
            content: if content.contains(char::is_alphanumeric) { content } else { folded.clone() },
            own_start: context.len() + 1,
            is_code_alone: words.is_code_alone(&folded),
            rewordings,
            manual_terms: manual_terms.into_iter().collect(),
            kind: vocabulary.kind_asked_in(&own).or_else(|| vocabulary.kind_asked_in(&context)),
        }
    }

    /// The question followed by the documents' likely words for it.
    pub fn expanded(&self) -> String {
        let terms = self.rewordings.iter().flat_map(|rewording| {
            // Of a general phrase, only the commonest term: the rest would drown the question.
            rewording.terms.split(' ').take(if rewording.weight == SPOKEN_WEIGHT {
                1
            } else {
                usize::MAX
            })
        });
        let new: IndexSet<&str> = terms.filter(|term| !self.text.contains(term)).collect();
        new.into_iter()
            .take(MAX_EMBEDDED_TERMS)
            .fold(self.text.clone(), |text, term| text + " " + term)
    }

    /// How much the words at this place in `content` count.
    pub fn emphasis(&self, byte_offset: usize) -> f32 {
        if byte_offset < self.own_start { CONTEXT_WEIGHT } else { 1.0 }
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
        add(&self.content, CONTEXT_WEIGHT);
        add(&self.content[self.own_start..], 1.0);
        for Rewording { range, terms, weight } in &self.rewordings {
            // An entry with three terms says little more than an entry with one.
            add(
                terms,
                weight * self.emphasis(range.start) / (terms.split(' ').count() as f32).cbrt(),
            );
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

/// Normalised, on one line, and without a greeting or the like at its start.
fn without_opening(question: &str, words: &QueryWords) -> String {
    let mut text = text::one_line(&text::normalize(question));
    while let Some(opening) = words.openings.find(&text.to_ascii_lowercase()) {
        match text[opening.end..].trim_start_matches(|c: char| !c.is_alphanumeric()) {
            rest if text::char_count(rest) > 1 && !opening.is_empty() => text = rest.to_owned(),
            _ => break,
        }
    }
    text
}
