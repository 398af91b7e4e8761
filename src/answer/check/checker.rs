//! Finds a source for each sentence of a reply, or the first that has none.

use super::clause::{self, Clause};
use super::figures::{Amount, Figure, Measure, Value};
use super::reply::{self, Sentence};
use super::source::Source;
use super::words::Words;
use super::{arithmetic, polarity, wording};
use crate::index::Library;
use crate::index::analysis::Term;
use crate::models::vectors::dot;
use crate::text;
use crate::turn::{Claim, Flaw, Support};

// The share of a clause's words that its source must have: one that the reply cites, and one that it does not.
const CITED_SHARE: f32 = 0.5;
const UNCITED_SHARE: f32 = 0.7;
/// Beside a figure that its source has, a clause may have this many characters of its own.
const OWN_CHARS_BESIDE_FIGURE: f32 = 4.0;
/// The cosine at which a sentence in another language says what one of the source's does.
const TRANSLATION_COSINE: f32 = 0.55;
/// A longer reply is not a help desk's, and is not checked.
const MAX_SENTENCES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// For an answer: each claim needs a source.
    Claims,
    /// For small talk and advice: the words are free, but figures, promises and deeds are not.
    Facts,
}

pub struct Checker<'a> {
    pub words: &'a Words,
    pub library: &'a Library,
    /// As the user wrote it, with any that it continues.
    pub question: &'a str,
    /// The passages in the order of their numbers, and then the tools' results.
    pub sources: &'a [Source],
    pub strictness: Strictness,
}

/// A reply in which nothing failed.
#[derive(Debug, Default)]
pub struct Checked {
    pub claims: Vec<Claim>,
    /// Whether it says that the documents lack the answer, or a part of it.
    pub refuses: bool,
    /// Whether it asks the user something.
    pub asks: bool,
}

#[derive(Debug)]
pub struct Failed {
    pub claim: String,
    pub flaw: Flaw,
    /// The positions of the sources that the reply cited or rested on, the first first.
    pub chosen: Vec<usize>,
}

impl Checker<'_> {
    pub fn check(&self, reply: &str) -> Result<Checked, Failed> {
        let passage_count = self
            .sources
            .iter()
            .filter(|source| matches!(source.support, Support::Passage(_)))
            .count();
        let sentences = reply::sentences(reply, passage_count);
        let question = Clause::new(&text::fold(self.question), self.words);
        let mut chosen: Vec<usize> =
            sentences.iter().flat_map(|sentence| sentence.cited.clone()).collect();
        let (mut checked, mut bare_answers) = (Checked::default(), Vec::new());
        let fail = |sentence: &Sentence, flaw, chosen: &[usize]| Failed {
            claim: sentence.text.clone(),
            flaw,
            chosen: chosen.to_vec(),
        };
        if let Some(surplus) = sentences.get(MAX_SENTENCES) {
            return Err(fail(surplus, Flaw::TooLong, &chosen));
        }
        for sentence in &sentences {
            let folded = text::fold(&sentence.text);
            let (is_refusal, is_question) =
                (self.words.refusals.are_in(&folded), folded.ends_with('?'));
            checked.refuses |= is_refusal;
            checked.asks |= is_question;
            let mut claims = Vec::new();
            for clause in clause::split(&folded, self.words) {
                match polarity::bare_answer(&clause, &question, self.words).filter(|_| !is_refusal)
                {
                    Some(is_negative) => bare_answers.push((sentence, is_negative)),
                    None if self.claims_something(&clause, &question, is_refusal) => {
                        claims.push(clause)
                    }
                    None => {}
                }
            }
            if !claims.is_empty() {
                let used = self
                    .find_sources(sentence, &claims, &question, &chosen)
                    .map_err(|flaw| fail(sentence, flaw, &chosen))?;
                checked.claims.extend(used.iter().map(|at| self.claim(sentence, *at)));
                chosen.extend(used);
            }
        }
        for (sentence, is_negative) in
            bare_answers.into_iter().filter(|_| self.strictness == Strictness::Claims)
        {
            let Some(first) = sentence.cited.first().or(chosen.first()) else {
                return Err(fail(sentence, Flaw::NoSource, &chosen));
            };
            let sources: Vec<&Source> = chosen.iter().map(|at| &self.sources[*at]).collect();
            if !sources.iter().any(|source| source.is_data)
                && polarity::reverses_bare(is_negative, &question, &sources, self.words)
            {
                return Err(fail(sentence, Flaw::Reversed, &chosen));
            }
            if checked.claims.iter().all(|claim| claim.text != sentence.text) {
                checked.claims.push(self.claim(sentence, *first));
            }
        }
        Ok(checked)
    }

    fn claim(&self, sentence: &Sentence, source: usize) -> Claim {
        Claim::new(sentence.text.clone(), self.sources[source].support.clone())
    }

    /// False for a courtesy, a question to the user, and a refusal that only says back what was asked.
    fn claims_something(&self, clause: &Clause, question: &Clause, is_in_refusal: bool) -> bool {
        let words = self.words;
        if self.is_deed(clause) || clause.figures.iter().any(|figure| !question.has(figure)) {
            return true;
        }
        let is_courtesy = words.courtesies.are_in(&clause.text)
            && !words.overstates(&clause::blanked(&clause.text, &words.courtesies), "", true);
        let is_echo =
            || wording::overlap(clause, "", &question.text, words, self.library).novel == 0.0;
        let is_empty = clause.terms.is_empty() && clause.figures.is_empty();
        !(is_empty
            || is_courtesy && clause.figures.is_empty()
            || clause.is_question()
            || words.refusals.are_in(&clause.text)
            || is_in_refusal && is_echo())
    }

    fn is_deed(&self, clause: &Clause) -> bool {
        !clause.is_question()
            && self.words.deeds.are_in(&clause::blanked(&clause.text, &self.words.not_deeds))
    }

    /// The positions of the sources that back a sentence. One that cites is held to what it cites, and
    /// to the tools' results, which have no number.
    fn find_sources(
        &self,
        sentence: &Sentence,
        clauses: &[Clause],
        question: &Clause,
        chosen: &[usize],
    ) -> Result<Vec<usize>, Flaw> {
        let (results, passages): (Vec<usize>, Vec<usize>) = (0..self.sources.len())
            .partition(|at| matches!(self.sources[*at].support, Support::Tool(_)));
        let mut tries: Vec<(Vec<usize>, f32)> = Vec::new();
        if sentence.cited.is_empty() {
            tries.extend((self.strictness == Strictness::Facts).then(|| (Vec::new(), CITED_SHARE)));
            tries.extend(chosen.iter().map(|at| (vec![*at], CITED_SHARE)));
            tries.extend(passages.iter().map(|at| (vec![*at], UNCITED_SHARE)));
        } else {
            tries.push((sentence.cited.clone(), CITED_SHARE));
        }
        let known = if sentence.cited.is_empty() { chosen } else { &sentence.cited };
        tries.extend(
            results.iter().map(|at| (vec![*at], CITED_SHARE)).filter(|_| sentence.cited.is_empty()),
        );
        tries.push(([known, &results].concat(), CITED_SHARE));

        let mut first_flaw = None;
        for (positions, least_share) in tries {
            let sources: Vec<&Source> = positions.iter().map(|at| &self.sources[*at]).collect();
            match self.flaw_in(clauses, &sources, question, least_share) {
                None => return Ok(positions),
                flaw => first_flaw = first_flaw.or(flaw),
            }
        }
        Err(first_flaw.unwrap_or(Flaw::NoSource))
    }

    fn flaw_in(
        &self,
        clauses: &[Clause],
        sources: &[&Source],
        question: &Clause,
        least_share: f32,
    ) -> Option<Flaw> {
        let (words, whole) = (
            self.words,
            sources.iter().map(|source| source.whole()).collect::<Vec<_>>().join("\n"),
        );
        let is_recorded = |clause: &Clause| {
            words.deeds.find_all(&clause.text).all(|deed| whole.contains(&clause.text[deed]))
                || sources.iter().any(|source| source.may_have_acted(words))
        };
        let (is_strict, mut is_backed) = (self.strictness == Strictness::Claims, false);
        for clause in clauses {
            if self.is_deed(clause) && !is_recorded(clause) {
                return Some(Flaw::Deed);
            }
            if !clause.is_negative && words.overstates(&clause.text, &whole, is_strict) {
                return Some(Flaw::NoSource);
            }
            match is_strict.then(|| self.backing(clause, sources, &whole, question, least_share)) {
                Some(Backing::Lacking) => return Some(Flaw::NoSource),
                backing => is_backed |= backing == Some(Backing::Found),
            }
        }
        if !self.has_figures(clauses, sources, question) {
            return Some(Flaw::Figure);
        }
        let prose: Vec<&Source> =
            sources.iter().copied().filter(|source| !source.is_data).collect();
        let is_reversed = |clause: &Clause| {
            !words.restates.are_in(&clause.text) && polarity::reverses(clause, &prose, words)
        };
        match () {
            _ if is_strict && !is_backed => Some(Flaw::NoSource),
            _ if is_strict && prose.len() == sources.len() && clauses.iter().any(is_reversed) => {
                Some(Flaw::Reversed)
            }
            _ => None,
        }
    }

    fn backing(
        &self,
        clause: &Clause,
        sources: &[&Source],
        whole: &str,
        question: &Clause,
        least_share: f32,
    ) -> Backing {
        let overlap = wording::overlap(clause, whole, &question.text, self.words, self.library);
        let (has_figure, is_chinese) =
            (!clause.figures.is_empty(), clause.text.contains(text::is_han));
        let is_translation = !sources.is_empty()
            && sources.iter().all(|source| source.statements.contains(text::is_han) != is_chinese);
        let is_cited = least_share == CITED_SHARE;
        let is_found = match () {
            _ if sources.iter().any(|source| source.is_data) => {
                has_figure
                    || !overlap.has_new_noun
                    || is_translation && sources.iter().any(|source| source.is_remote)
            }
            _ if is_translation => has_figure || is_cited && self.is_translated(clause, sources),
            _ if overlap.has_new_noun => false,
            _ if !has_figure && overlap.shared + overlap.novel == 0.0 => return Backing::Needless,
            _ if !has_figure
                && overlap.ends_in_echo
                && !clause.is_negative
                && overlap.share() >= least_share =>
            {
                return Backing::Needless;
            }
            _ => {
                overlap.share() >= least_share
                    || has_figure
                        && overlap.novel
                            <= if is_cited {
                                OWN_CHARS_BESIDE_FIGURE
                            } else {
                                OWN_CHARS_BESIDE_FIGURE / 2.0
                            }
            }
        };
        if is_found { Backing::Found } else { Backing::Lacking }
    }

    /// Without an embedder, a translation that has no figure cannot be checked, and does not pass.
    fn is_translated(&self, clause: &Clause, sources: &[&Source]) -> bool {
        let texts: Vec<&str> = [clause.text.as_str()]
            .into_iter()
            .chain(sources.iter().flat_map(|source| source.statements.lines()))
            .collect();
        let vectors = self
            .library
            .models
            .embedder()
            .and_then(|embedder| embedder.queries(&texts).ok())
            .unwrap_or_default();
        vectors.split_first().is_some_and(|(own, others)| {
            others.iter().any(|other| dot(own, other) >= TRANSLATION_COSINE)
        })
    }

    /// Whether each figure is the sources', said of the same thing, or is worked out from theirs.
    fn has_figures(&self, clauses: &[Clause], sources: &[&Source], question: &Clause) -> bool {
        let values: Vec<&Value> =
            sources.iter().flat_map(|source| &source.read(self.words).values).collect();
        let sourced: Vec<Amount> = values.iter().filter_map(|value| value.amount()).collect();
        let figures = || {
            clauses
                .iter()
                .flat_map(|clause| clause.figures.iter().map(move |figure| (clause, figure)))
        };
        let quantities: Vec<Amount> = figures()
            .map(|(_, figure)| figure)
            .chain(&question.figures)
            .filter_map(|figure| figure.value.amount())
            .collect();
        let may_add = clauses.iter().any(|clause| self.words.totals.are_in(&clause.text));
        let is_sourced = |figure: &Figure| values.iter().any(|value| value.backs(&figure.value));
        let is_quoted = |clause: &Clause, figure: &Figure| {
            is_sourced(figure) && !self.is_misplaced(clause, figure, sources)
        };
        // A figure that the source gives to something else is not excused as some difference.
        let derive = |figure: &Figure| {
            arithmetic::derive(
                figure.value.amount()?,
                &sourced,
                &quantities,
                may_add && !is_sourced(figure),
            )
        };
        let operands: Vec<Amount> = figures()
            .filter(|(clause, figure)| !is_quoted(clause, figure))
            .filter_map(|(_, figure)| derive(figure))
            .flatten()
            .collect();
        figures().all(|(clause, figure)| {
            let amount = figure.value.amount();
            let is_money = amount.is_some_and(|amount| {
                matches!(
                    amount.measure(),
                    Some(Measure::Yuan | Measure::Dollars | Measure::Percent)
                )
            });
            let is_about_a_lookup = matches!(figure.value, Value::Literal(_))
                && sources.iter().any(|source| source.is_remote);
            let is_said_back = question.has(figure)
                && (clause.is_negative
                    || is_about_a_lookup
                    || !is_money && self.strictness == Strictness::Facts
                    || !is_money
                        && self.words.restates.are_in(&clause.text)
                        && !self.words.permissions.are_in(&clause.text));
            is_quoted(clause, figure)
                || is_said_back
                || derive(figure).is_some()
                || amount.is_some_and(|amount| operands.contains(&amount))
        })
    }

    /// Whether the source says what the clause says of another figure, as when two prices are swapped.
    fn is_misplaced(&self, clause: &Clause, figure: &Figure, sources: &[&Source]) -> bool {
        let shared = |other: &Clause| -> Vec<Term> {
            clause
                .terms
                .intersection(&other.terms)
                .filter(|term| !matches!(term, Term::Character(_)))
                .cloned()
                .collect()
        };
        let all = sources
            .iter()
            .filter(|source| !source.is_data)
            .flat_map(|source| &source.read(self.words).clauses);
        let (own, others): (Vec<&Clause>, Vec<&Clause>) = all.partition(|other| other.has(figure));
        let is_rival = |other: &&&Clause| {
            other.figures.iter().any(|rival| rival.value.is_like(&figure.value))
                && !other.figures.iter().any(|rival| clause.has(rival))
        };
        let outdoes = |rival: &Clause, own: &Clause| {
            let (rivals, owns) = (shared(rival), shared(own));
            rivals.len() > owns.len() && owns.iter().all(|term| rivals.contains(term))
        };
        !own.is_empty()
            && others.iter().filter(is_rival).any(|rival| own.iter().all(|own| outdoes(rival, own)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Backing {
    Found,
    Lacking,
    /// The clause says what was asked in the question's words, and leads up to the next.
    Needless,
}
