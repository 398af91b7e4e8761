//! Groups the questions that went unanswered, so that a desk knows what to write next.

use std::collections::HashSet;

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;

use crate::memory::Gap;
use crate::models::{Embedder, vectors};
use crate::text;

/// Two questions are one gap if their meanings or their spellings are this alike.
const SAME_MEANING: f32 = 0.8;
const SAME_SPELLING: f32 = 0.6;

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Group {
    pub count: usize,
    pub none: usize,
    pub uncertain: usize,
    pub disliked: usize,
    /// Each wording once, the most frequent first.
    pub questions: Vec<String>,
}

struct Likeness {
    pairs: HashSet<[char; 2]>,
    vector: Vec<f32>,
}

impl Likeness {
    fn matches(&self, other: &Self) -> bool {
        let shared = 2.0 * self.pairs.intersection(&other.pairs).count() as f32;
        shared >= SAME_SPELLING * (self.pairs.len() + other.pairs.len()).max(1) as f32
            || vectors::dot(&self.vector, &other.vector) >= SAME_MEANING
    }
}

/// The most frequent group first.
pub fn group(gaps: Vec<Gap>, embedder: Option<&Embedder>) -> Result<Vec<Group>> {
    let mut by_wording: IndexMap<String, Vec<Gap>> = IndexMap::new();
    for gap in gaps {
        by_wording.entry(text::excerpt(&gap.question, 200)).or_default().push(gap);
    }
    by_wording.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    let wordings: Vec<&str> = by_wording.keys().map(String::as_str).collect();
    let mut vectors = embedder
        .map(|embedder| embedder.queries(&wordings))
        .transpose()?
        .unwrap_or_default()
        .into_iter();

    let mut groups: Vec<(Likeness, Group)> = Vec::new();
    for (wording, gaps) in by_wording {
        let letters: Vec<char> =
            text::fold(&wording).chars().filter(|c| c.is_alphanumeric()).collect();
        let likeness = Likeness {
            pairs: letters.array_windows().copied().collect(),
            vector: vectors.next().unwrap_or_default(),
        };
        let at =
            groups.iter().position(|(first, _)| first.matches(&likeness)).unwrap_or_else(|| {
                groups.push((likeness, Group::default()));
                groups.len() - 1
            });
        let (_, group) = &mut groups[at];
        group.questions.push(wording);
        for gap in gaps {
            group.count += 1;
            *match gap {
                Gap { disliked: true, .. } => &mut group.disliked,
                Gap { not_covered: true, .. } => &mut group.none,
                _ => &mut group.uncertain,
            } += 1;
        }
    }
    groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.count));
    Ok(groups.into_iter().map(|(_, group)| group).collect())
}
