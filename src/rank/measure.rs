//! Measures how a match's entry stands to the question.

use super::coverage::{Coverage, Held, LackingNoun};
use super::excerpt;
use super::matches::{Match, ScoredPart};
use super::signals::Signals;
use crate::index::{Query, Request, analysis};
use crate::knowledge::catalog::Catalog;
use crate::knowledge::{Shape, without_number};
use crate::models::vectors::{self, dot};
use crate::text;

const SHORT_QUESTION_CHARS: f32 = 16.0;
/// What a heading's words count for in a sentence under it.
const CONTEXT_SHARE: f32 = 0.8;
// A question asks for a whole section if its headings hold this share of the question, the question
// holds this share of its own heading, and less of the sub-heading.
const SECTION_COVERAGE: f32 = 0.8;
const SECTION_ECHO: f32 = 0.5;
/// From this many entries up, a desk is not small.
const USUAL_DESK_ENTRIES: f32 = 40.0;

impl Match {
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
        let mut wordings: Vec<Held> = entry.all_wordings().map(held).collect();
        let wording_count = wordings.len();
        let cosines: Vec<f32> =
            self.vectors.iter().map(|vector| dot(vector, query_vector)).collect();
        let (of_wordings, of_parts) = cosines.split_at(wording_count.min(cosines.len()));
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

        // A piece of a long section is asked for by that section's heading.
        if entry.wordings.is_empty() && !entry.context().is_empty() {
            wordings.push(held(entry.context()));
        }
        let shares: Vec<f32> =
            wordings.iter().map(|wording| coverage.share(&coverage.cover(wording))).collect();
        let echoes: Vec<f32> = wordings.iter().map(|wording| coverage.echo(wording)).collect();
        let nearness = |at: &usize| {
            shares[*at] + echoes[*at] + 2.0 * of_wordings.get(*at).copied().unwrap_or(0.0)
        };
        self.nearest_wording =
            (0..wording_count).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0);
        self.trail = excerpt::trail(entry, catalog);
        self.own_coverage = coverage.share_from(&whole, query.own_start);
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
        let bm25 = self.stages.keyword.map_or(0.0, |by| by.score);
        self.signals = Signals {
            keyword_strength: (bm25 / coverage.index.rarity_of_one()).ln_1p(),
            coverage: coverage.share(&whole),
            known_coverage: coverage.known_share(&whole),
            part_coverage: best_part_share,
            wording_coverage: greatest(&shares),
            heading_coverage: coverage.share(&above),
            amount: coverage.amount(&whole).ln_1p(),
            echo: greatest(&echoes),
            row_echo: f32::from(is_row) * row_echo,
            column_echo,
            unknown_share: coverage.unknown_share(),
            lacking_nouns: count(|noun| noun.is_known),
            unknown_nouns: count(|noun| !noun.is_known),
            lacking_topic: count(|noun| noun.opens_question),
            unknown_topic: count(|noun| noun.opens_question && !noun.is_known),
            lacking_names: count(|noun| noun.is_name),
            other_language: f32::from(!is_same_language),
            length: (text::char_count(&query.text) as f32).ln() / 3.0,
            shows_kind: f32::from(best_shows_kind),
            lacks_kind: f32::from(query.kind.is_some() && !shows_kind),
            code_in_title: f32::from(asked_codes.iter().any(|code| titled_codes.contains(code))),
            is_question: f32::from(entry.shape == Shape::Question),
            is_row: f32::from(is_row),
            is_prepared: f32::from(!entry.prepared.is_empty()),
            prepared_cosine: greatest(of_wordings.get(entry.prepared_range()).unwrap_or_default()),
            part_count: (self.parts.len() as f32).ln_1p(),
            ..self.signals
        };
        let passage = &entry.passage;
        let is_subsection = passage.section_path().len() > passage.headings.len().max(2);
        let parent_echo = || {
            passage.headings.last().map_or(0.0, |last| coverage.echo(&held(without_number(last))))
        };
        self.is_part_of_asked = is_subsection
            && self.signals.heading_coverage >= SECTION_COVERAGE
            && self.signals.echo < SECTION_ECHO
            && parent_echo() >= SECTION_ECHO;
        if let Some(first) = self.vectors.first() {
            let sum = (0..first.len()).map(|at| self.vectors.iter().map(|vector| vector[at]).sum());
            self.signals.best_cosine = greatest(&cosines);
            self.signals.wording_cosine =
                greatest(if of_wordings.is_empty() { &cosines } else { of_wordings });
            self.signals.mean_cosine = dot(&vectors::normalized(sum.collect()), query_vector);
        }
    }
}

/// Sets the signals that come from the conversation and the desk.
pub fn add_setting(matches: &mut [Match], request: &Request, entry_count: u64) {
    let small_desk = 1.0 - (entry_count.max(1) as f32).log(USUAL_DESK_ENTRIES).min(1.0);
    for Match { signals, entry, .. } in matches {
        // The rows of one sheet are about anything.
        let is_same =
            entry.fields.is_empty() && request.after.as_ref() == Some(&entry.passage.file);
        (signals.same_document, signals.small_desk) = (f32::from(is_same), small_desk);
        signals.small_desk_lack =
            small_desk * (1.0 - signals.coverage) * (1.0 - signals.other_language);
    }
}

/// An entry about a person has no vectors, and is taken to be as near as the others are on average.
pub fn fill_in_cosines(matches: &mut [Match]) {
    let (lacking, embedded): (Vec<&mut Match>, Vec<&mut Match>) =
        matches.iter_mut().partition(|found| found.vectors.is_empty());
    let mean = |signal: fn(&Signals) -> f32| {
        embedded.iter().map(|found| signal(&found.signals)).sum::<f32>()
            / embedded.len().max(1) as f32
    };
    for Match { signals, .. } in lacking {
        signals.best_cosine = mean(|of| of.best_cosine);
        signals.wording_cosine = mean(|of| of.wording_cosine);
        signals.mean_cosine = mean(|of| of.mean_cosine);
    }
}
