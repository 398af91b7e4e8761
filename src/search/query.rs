//! A question, prepared for each stage of the search.

use std::collections::BTreeMap;

use super::analysis::{self, Term};
use super::fusion::tune;
use super::keyword::{Clause, KeywordIndex, Part};
use super::synonyms::Synonyms;
use crate::text;

/// Manual terms beyond these come from a rambling question's asides more than from its point.
const MAX_MANUAL_TERMS: usize = 12;

pub struct Query {
    /// As the models read it.
    pub text: String,
    /// Folded, with the words that carry no subject taken out.
    pub content: String,
    /// What the synonym file adds: the terms of one entry each.
    pub manual_terms: Vec<String>,
}

impl Query {
    pub fn new(question: &str, synonyms: &Synonyms) -> Self {
        let text = text::one_line(&text::normalize(question));
        let folded = text.to_lowercase();
        let mut manual_terms: Vec<String> =
            synonyms.manual_terms(&folded).into_iter().map(str::to_owned).collect();
        manual_terms.drain(..manual_terms.len().saturating_sub(MAX_MANUAL_TERMS));
        let filler = regex!(concat!(
            "请问|怎么办|怎么回事|怎么样|怎么|怎样|为什么|是什么|什么|如何|是不是|有没有|能不能|可不可以|哪些|哪个|一下|我们|你们|我家|这个|那个",
            "|[的了吗呢啊呀吧嘛啦哦咋啥我你它他她这那就都也还又很是]",
            r"|(?-u:\b)(a|an|the|is|are|was|do|does|did|i|my|it|its|to|of|in|on|for|and|or|how|what|why|when|which|can|should)(?-u:\b)($|[^-0-9])",
        ));
        let content = filler.replace_all(&folded, " ").into_owned();
        // A question made only of such words is still searched.
        let content = if content.contains(char::is_alphanumeric) { content } else { folded };
        Self { text, content, manual_terms }
    }

    /// The question followed by the manual's words for it.
    pub fn expanded(&self) -> String {
        let mut expanded = self.text.clone();
        let mut added = 0;
        for terms in &self.manual_terms {
            for term in terms.split(' ').take(tune("PERKEY", 3.0) as usize) {
                if !expanded.contains(term) && added < tune("MAXEXP", 8.0) as usize {
                    expanded.extend([" ", term]);
                    added += 1;
                }
            }
        }
        expanded
    }

    pub fn clauses(&self, index: &KeywordIndex) -> Vec<Clause> {
        let mut weights: BTreeMap<Term, f32> = BTreeMap::new();
        let mut add = |text: &str, weight: f32| {
            for term in analysis::terms(text) {
                let kind = match &term {
                    Term::Character(_) => tune("CHAR", 0.7),
                    Term::Pair(..) => 1.0,
                    Term::Word(_) => tune("WORD", 1.5),
                };
                let best = weights.entry(term).or_default();
                *best = best.max(weight * kind);
            }
        };
        add(&self.content, 1.0);
        for terms in &self.manual_terms {
            add(
                terms,
                tune("SYN", 0.8) / (terms.split(' ').count() as f32).powf(tune("SYNPOW", 0.3)),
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
                    weight: weight * tune("SOUND", 0.6),
                });
            }
            for (part, share) in [
                (Part::Text, 1.0),
                (Part::Lead, tune("LEAD", 0.3)),
                (Part::Headings, tune("HEAD", 0.3)),
            ] {
                clauses.push(Clause { part, term: spelt.clone(), weight: weight * share });
            }
        }
        clauses
    }
}
