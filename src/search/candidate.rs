//! An entry that may answer a question, with all that is measured about it.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::analysis;
use super::coverage::{Coverage, Held, LackingNoun};
use super::query::Query;
use super::store::PassageId;
use crate::knowledge::catalog::Catalog;
use crate::knowledge::{Entry, Part, Shape};
use crate::models::vectors::{self, dot};
use crate::passage::Stages;
use crate::text;

/// The reranker's time grows with what it reads, and the best sentences are enough. It reads
/// about as much in a Chinese character as in two letters, so this counts columns.
const EXCERPT_WIDTH: usize = 200;
const MAX_EXCERPT_CHARS: usize = 300;
const SHORT_QUESTION_CHARS: f32 = 16.0;
/// What a heading's words count for in a sentence under it.
const CONTEXT_SHARE: f32 = 0.8;

/// Measures that mean the same in every corpus, by the names that `assets/fit.json` weighs.
pub type Signals = BTreeMap<&'static str, f32>;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub id: PassageId,
    pub entry: Entry,
    pub stages: Stages,
    pub score: f32,
    pub signals: Signals,
    /// Equal for candidates that would give the same answer, or one answer for each scope.
    pub group: PassageId,
    pub parts: Vec<ScoredPart>,
    /// How much of the question it holds, leaving aside an earlier one that this continues.
    pub own_share: f32,
    /// One for each of the entry's facets, or none.
    pub(super) vectors: Vec<Vec<f32>>,
    nearest_wording: usize,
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

impl Candidate {
    pub(super) fn new(id: PassageId, entry: Entry, stages: Stages, vectors: Vec<Vec<f32>>) -> Self {
        Self {
            id,
            entry,
            stages,
            score: 0.0,
            signals: Signals::new(),
            group: id,
            parts: Vec::new(),
            own_share: 0.0,
            vectors,
            nearest_wording: 0,
        }
    }

    pub(super) fn measure(
        &mut self,
        query: &Query,
        coverage: &Coverage,
        query_vector: &[f32],
        catalog: &Catalog,
    ) {
        let entry = &self.entry;
        // The question has lost its scope's name, so a wording must too.
        let held = |text: &str| Held::of(&catalog.spellings.without_names(text));
        let wordings: Vec<Held> = entry.all_wordings().map(held).collect();
        let cosines: Vec<f32> =
            self.vectors.iter().map(|vector| dot(vector, query_vector)).collect();
        let (of_wordings, of_parts) = cosines.split_at(wordings.len().min(cosines.len()));
        let file_name = entry.passage.file.rsplit_once('.').map_or("", |(stem, _)| stem);
        let above =
            coverage.cover(&Held::of(&format!("{file_name} {}", entry.passage.headings.join(" "))));
        let context = coverage.cover(&Held::of(entry.context())).with(&above, CONTEXT_SHARE);
        let whole = coverage.cover(&Held::of(&entry.searched_text())).with(&above, CONTEXT_SHARE);

        let mut best_part_share: f32 = 0.0;
        let names: Vec<&str> = entry.value_fields().map(|field| field.name.as_str()).collect();
        for (at, part) in entry.parts().into_iter().enumerate() {
            let cover = coverage.cover(&Held::of(&part.text));
            let in_context = coverage.share(&cover.with(&context, CONTEXT_SHARE));
            best_part_share = best_part_share.max(in_context);
            let shows_kind =
                query.kind.is_some_and(|kind| kind.is_shown_in(&text::fold(&part.text)));
            let cosine = of_parts.get(at).or(of_parts.first()).copied().unwrap_or(0.0);
            let score = 5.0 * cosine
                + 4.0 * coverage.share(&cover)
                + 2.0 * in_context
                + 0.7 * f32::from(shows_kind);
            let name = names.get(at).filter(|_| entry.shape != Shape::Question);
            let name_echo = name.map_or(0.0, |name| coverage.echo(&held(name)));
            self.parts.push(ScoredPart { part, score, name_echo, shows_kind });
        }

        let shares: Vec<f32> =
            wordings.iter().map(|wording| coverage.share(&coverage.cover(wording))).collect();
        let echoes: Vec<f32> = wordings.iter().map(|wording| coverage.echo(wording)).collect();
        let nearness = |at: &usize| {
            shares[*at] + echoes[*at] + 2.0 * of_wordings.get(*at).copied().unwrap_or(0.0)
        };
        self.nearest_wording =
            (0..wordings.len()).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0);
        self.own_share = coverage.share_from(&whole, query.own_start);
        let greatest = |values: &[f32]| values.iter().copied().fold(0.0, f32::max);
        // A text in another language lacks every word, whatever it is about.
        let is_same_language =
            query.text.contains(text::is_han) == entry.passage.text.contains(text::is_han);
        let lacking = if is_same_language { coverage.lacking_nouns(&whole) } else { Vec::new() };
        // A long question is full of asides, whose nouns say little about its subject.
        let directness = (SHORT_QUESTION_CHARS / text::char_count(&query.text) as f32).min(1.0);
        let count = |counts: fn(&&LackingNoun) -> bool| {
            directness * lacking.iter().filter(counts).count().min(2) as f32
        };
        let shows_kind = self.parts.iter().any(|part| part.shows_kind);
        let best_shows_kind =
            self.ranked_parts().first().is_some_and(|at| self.parts[*at].shows_kind);
        let asked_codes = analysis::codes(&query.content);
        let titled_codes =
            analysis::codes(&text::fold(entry.lead().unwrap_or(entry.passage.title())));
        let is_row = !entry.fields.is_empty() && entry.shape != Shape::Question;
        let column_echo = self.parts.iter().map(|part| part.name_echo).fold(0.0, f32::max);
        // A row that only a scope's name labels is asked for by its columns.
        let is_unlabelled = wordings.first().is_none_or(|Held(terms)| terms.is_empty());
        let row_echo = if is_unlabelled { column_echo } else { greatest(&echoes) };
        self.signals.extend([
            ("coverage", coverage.share(&whole)),
            ("known_coverage", coverage.known_share(&whole)),
            ("part_coverage", best_part_share),
            ("wording_coverage", greatest(&shares)),
            ("amount", coverage.amount(&whole).ln_1p()),
            ("echo", greatest(&echoes)),
            ("row_echo", f32::from(is_row) * row_echo),
            ("column_echo", column_echo),
            ("unknown_share", coverage.unknown_share()),
            ("lacking_nouns", count(|noun| noun.is_known)),
            ("unknown_nouns", count(|noun| !noun.is_known)),
            ("lacking_topic", count(|noun| noun.opens_question)),
            ("unknown_topic", count(|noun| noun.opens_question && !noun.is_known)),
            ("lacking_names", count(|noun| noun.is_name)),
            ("other_language", f32::from(!is_same_language)),
            ("length", (text::char_count(&query.text) as f32).ln() / 3.0),
            ("shows_kind", f32::from(best_shows_kind)),
            ("lacks_kind", f32::from(query.kind.is_some() && !shows_kind)),
            (
                "code_in_title",
                f32::from(asked_codes.iter().any(|code| titled_codes.contains(code))),
            ),
            ("is_question", f32::from(entry.shape == Shape::Question)),
            ("is_row", f32::from(is_row)),
            ("part_count", (self.parts.len() as f32).ln_1p()),
        ]);
        if let Some(first) = self.vectors.first() {
            let sum = (0..first.len()).map(|at| self.vectors.iter().map(|vector| vector[at]).sum());
            self.signals.extend([
                ("best_cosine", greatest(&cosines)),
                (
                    "wording_cosine",
                    greatest(if of_wordings.is_empty() { &cosines } else { of_wordings }),
                ),
                ("mean_cosine", dot(&vectors::normalized(sum.collect()), query_vector)),
            ]);
        }
    }

    /// The positions of its parts, best first.
    pub fn ranked_parts(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by(|a, b| self.parts[*b].score.total_cmp(&self.parts[*a].score));
        order
    }

    /// What the reranker reads: its heading or nearest wordings, and its best parts in their order.
    /// A person's details and a user's own wording are private, and must not leave this machine.
    pub(super) fn excerpt(&self, is_private_read: bool) -> String {
        if self.entry.passage.is_about_a_person() && !is_private_read {
            return "…".to_owned();
        }
        let mut heading = self.entry.subject();
        let is_read = self.nearest_wording > 0
            && (is_private_read || self.nearest_wording < self.entry.wordings.len());
        if let Some(similar) =
            self.entry.all_wordings().nth(self.nearest_wording).filter(|_| is_read)
        {
            heading += &format!(" {similar}");
        }
        let (mut chosen, mut width) = (Vec::new(), heading.width());
        for at in self.ranked_parts().into_iter().take(3) {
            width += self.parts[at].part.text.width();
            chosen.extend((chosen.is_empty() || width <= EXCERPT_WIDTH).then_some(at));
        }
        chosen.sort_unstable();
        let excerpt =
            chosen.into_iter().fold(heading, |text, at| text + " " + &self.parts[at].part.text);
        text::normalize(text::first_chars(excerpt.trim(), MAX_EXCERPT_CHARS))
    }
}
