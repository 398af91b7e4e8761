//! How far the best hit can be trusted.

use std::collections::BTreeSet;

use serde::Serialize;

use super::analysis::{self, Term};
use super::keyword::{KeywordIndex, Part};
use super::query::Query;
use crate::passage::{Confidence, Hit};
use crate::settings::Thresholds;
use crate::text;
use crate::text::words::{self, Class};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Signals {
    pub logit: Option<f32>,
    pub similarity: Option<f32>,
    pub coverage: f32,
    pub known: f32,
    pub syn_coverage: f32,
    pub syn_count: f32,
    pub code_missing: f32,
    pub name_missing: f32,
    pub name_unknown: f32,
    pub noun_unknown: f32,
    pub length: f32,
}

pub fn signals(query: &Query, hit: &Hit, index: &KeywordIndex) -> Signals {
    let passage = text::fold(&format!("{} {}", hit.passage.headings.join(" "), hit.passage.text));
    let held: BTreeSet<Term> = analysis::terms(&passage).into_iter().collect();
    let asked: BTreeSet<Term> = analysis::terms(&query.content).into_iter().collect();
    let mass = |keep: &dyn Fn(&Term) -> bool| {
        asked.iter().filter(|t| keep(t)).map(|t| index.rarity(&t.text())).sum::<f32>()
    };
    let in_corpus = |t: &Term| {
        index.passages_with(Part::Text, &t.text()) + index.passages_with(Part::Headings, &t.text())
            > 0
    };
    let all = mass(&|_| true).max(f32::EPSILON);
    let entries = &query.manual_terms;
    let covered = entries.iter().filter(|e| e.split(' ').any(|t| passage.contains(t))).count();
    let tagged = words::words(&query.text);
    let count = |classes: &[Class], bad: &dyn Fn(&Term) -> bool| {
        tagged
            .iter()
            .filter(|w| classes.contains(&w.class) && text::char_count(w.text) >= 2)
            .filter(|w| analysis::terms(&w.text.to_lowercase()).iter().any(bad))
            .count() as f32
    };
    Signals {
        logit: hit.stages.rerank.map(|p| p.score),
        similarity: hit.stages.vector.map(|p| p.score),
        coverage: mass(&|t| held.contains(t)) / all,
        known: mass(&in_corpus) / all,
        syn_coverage: covered as f32,
        syn_count: entries.len() as f32,
        code_missing: analysis::codes(&query.content)
            .into_iter()
            .filter(|c| !held.contains(&Term::Word(c.clone())))
            .count() as f32,
        name_missing: count(&[Class::Name, Class::Place], &|t| !held.contains(t)),
        name_unknown: count(&[Class::Name, Class::Place], &|t| !in_corpus(t)),
        noun_unknown: count(&[Class::Noun], &|t| !in_corpus(t)),
        length: text::char_count(&query.text) as f32,
    }
}

pub fn evidence(signals: &Signals) -> f32 {
    signals.logit.unwrap_or(signals.coverage * 10.0 - 4.0)
}

pub fn level(evidence: Option<f32>, thresholds: Thresholds) -> Confidence {
    match evidence {
        Some(evidence) if evidence >= thresholds.found => Confidence::Found,
        Some(evidence) if evidence >= thresholds.none => Confidence::Uncertain,
        _ => Confidence::None,
    }
}
