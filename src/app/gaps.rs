//! Groups the questions that went unanswered, so that a desk knows what to write next.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;

use crate::index::Library;
use crate::memory::{Gap, GapKind};
use crate::models::vectors;
use crate::passage::Passage;
use crate::text::{self, personal};
use crate::user::UserId;

/// Two questions are one gap if their meanings or their spellings are this alike.
const SAME_MEANING: f32 = 0.8;
const SAME_SPELLING: f32 = 0.6;
// These keep the time in step with the number of questions.
const COMPARED_BY_MEANING: usize = 300;
const GROUPS_PER_PAIR: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Group {
    pub count: usize,
    pub none: usize,
    pub uncertain: usize,
    pub disliked: usize,
    /// Each wording once, the most frequent first.
    pub questions: Vec<String>,
    /// The entries that users chose when they were offered the closest.
    pub suggested: Vec<Passage>,
    /// Who first asked each of `questions`.
    #[serde(skip)]
    pub(super) askers: Vec<UserId>,
    #[serde(skip)]
    pub(super) last_asked: Timestamp,
}

/// The most frequent group first.
pub fn group(gaps: Vec<Gap>, library: &Library) -> Result<Vec<Group>> {
    let mut by_wording: IndexMap<String, Vec<Gap>> = IndexMap::new();
    for gap in gaps {
        by_wording.entry(gap.question.clone()).or_default().push(gap);
    }
    by_wording.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    let frequent: Vec<&str> =
        by_wording.keys().take(COMPARED_BY_MEANING).map(String::as_str).collect();
    let vectors =
        library.models.embedder().map(|embedder| embedder.queries(&frequent)).transpose()?;
    let mut vectors = vectors.into_iter().flatten();

    // Each group is known by its first wording's letters and vector.
    let mut groups: Vec<(String, Vec<f32>, Group)> = Vec::new();
    let mut by_pair: HashMap<(char, char), Vec<usize>> = HashMap::new();
    for (wording, gaps) in by_wording {
        let (letters, vector) = (text::bare(&wording), vectors.next().unwrap_or_default());
        let pairs = || letters.chars().zip(letters.chars().skip(1));
        let mut sharing: Vec<usize> =
            pairs().filter_map(|pair| by_pair.get(&pair)).flatten().copied().collect();
        sharing.sort_unstable();
        let likely = sharing
            .chunk_by(usize::eq)
            .filter(|same| 5 * same.len() >= pairs().count())
            .map(|same| same[0]);
        let spelt_alike =
            likely.into_iter().find(|at| text::likeness(&groups[*at].0, &letters) >= SAME_SPELLING);
        let means_the_same = || {
            groups
                .iter()
                .take(COMPARED_BY_MEANING)
                .position(|(_, other, _)| vectors::dot(other, &vector) >= SAME_MEANING)
        };
        let at = spelt_alike.or_else(means_the_same).unwrap_or(groups.len());
        if at == groups.len() {
            for pair in pairs() {
                let holders = by_pair.entry(pair).or_default();
                holders.extend((holders.len() < GROUPS_PER_PAIR).then_some(at));
            }
            groups.push((letters, vector, Group::default()));
        }
        groups[at].2.add(wording, gaps);
    }
    let mut groups: Vec<Group> =
        groups.into_iter().map(|(.., group)| group).filter(|group| group.count > 0).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    Ok(groups)
}

impl Group {
    /// The question to offer staff for a typed answer: the commonest wording that says nothing of its writer.
    pub fn public_question(&self) -> String {
        let mut cleaned =
            self.questions.iter().map(|wording| (wording, personal::without_details(wording)));
        let untouched = cleaned.clone().find(|(wording, cleaned)| *wording == cleaned);
        untouched.or(cleaned.next()).map(|(_, cleaned)| cleaned).unwrap_or_default()
    }

    fn add(&mut self, wording: String, gaps: Vec<Gap>) {
        self.questions.push(wording);
        self.askers.extend(gaps.last().map(|first| first.user.clone()));
        for Gap { asked_at, kind, .. } in gaps {
            self.last_asked = self.last_asked.max(asked_at);
            match kind {
                GapKind::NotCovered => self.none += 1,
                GapKind::Uncertain => self.uncertain += 1,
                GapKind::Disliked => self.disliked += 1,
                GapKind::Picked(passage) => {
                    self.suggested.extend((!self.suggested.contains(&passage)).then_some(*passage))
                }
            }
        }
        self.count = self.none + self.uncertain + self.disliked;
    }
}
