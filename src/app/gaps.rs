//! Groups the questions that went unanswered, so that a desk knows what to write next.

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;

use super::alike::{COMPARED_BY_MEANING, Groups, Wording};
use crate::index::Library;
use crate::memory::{Gap, GapKind};
use crate::passage::Passage;
use crate::text::personal;
use crate::turn::Turn;
use crate::user::UserId;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Group {
    pub count: usize,
    pub none: usize,
    pub uncertain: usize,
    pub disliked: usize,
    /// Each wording once as it was searched, the most frequent first.
    pub questions: Vec<String>,
    /// Of the first wording, if that continued an earlier question.
    pub follow_up: Option<FollowUp>,
    /// The entries that users chose when they were offered the closest.
    pub suggested: Vec<Passage>,
    /// What the wrong reply was taken from.
    #[serde(skip)]
    pub rejected: Vec<Passage>,
    /// Who first asked each of `questions`. No one, if staff wrote it.
    #[serde(skip)]
    pub(super) askers: Vec<Option<UserId>>,
    /// The scopes that its conversation was about, and that its words do not name.
    #[serde(skip)]
    unnamed_scopes: Vec<String>,
    #[serde(skip)]
    pub(super) last_asked: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FollowUp {
    pub message: String,
    pub topic: String,
}

impl FollowUp {
    fn of(searched: &str, message: &str) -> Option<Self> {
        let topic = searched.strip_suffix(message)?.trim();
        (!topic.is_empty()).then(|| Self { message: message.to_owned(), topic: topic.to_owned() })
    }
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

    let (mut known, mut groups) = (Groups::default(), Vec::<Group>::new());
    for (question, gaps) in by_wording {
        let follow_up = gaps.iter().find_map(|gap| FollowUp::of(&question, &gap.message));
        let wording = Wording::new(&question, vectors.next().unwrap_or_default());
        let wording = follow_up.iter().fold(wording, |own, of| own.following_up(&of.message));
        let at = known.of(&wording).unwrap_or_else(|| {
            groups.push(Group { follow_up, ..Group::default() });
            known.start(wording)
        });
        groups[at].add(question, gaps);
    }
    groups.retain(|group| group.count > 0);
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    Ok(groups)
}

impl Group {
    pub fn of_question(question: &str, asker: Option<UserId>) -> Self {
        Self { questions: vec![question.to_owned()], askers: vec![asker], ..Self::default() }
    }

    /// The question of a reply that staff say is wrong.
    pub fn of_turn(turn: &Turn, asker: &UserId) -> Self {
        let searched = turn.topic();
        let unnamed = turn.decision.scope.iter().filter(|scope| !searched.contains(scope.as_str()));
        Self {
            follow_up: FollowUp::of(searched, &turn.question),
            rejected: turn.decision.given().cloned().collect(),
            unnamed_scopes: unnamed.cloned().collect(),
            ..Self::of_question(searched, Some(asker.clone()))
        }
    }

    /// Its wordings for a person to read, where a follow-up stands apart from its topic.
    pub fn wordings(&self) -> Vec<String> {
        let mut wordings = self.questions.clone();
        if let Some(FollowUp { message, topic }) = &self.follow_up {
            wordings[0] = t!("gaps.follow_up", message = message, topic = topic);
        }
        wordings
    }

    /// The question to offer staff for a typed answer: the commonest wording that says nothing of its
    /// writer. It names its scope, so that the answer is not given for another.
    pub fn public_question(&self) -> String {
        let mut cleaned =
            self.questions.iter().map(|wording| (wording, personal::without_details(wording)));
        let untouched = cleaned.clone().find(|(wording, cleaned)| *wording == cleaned);
        let question = untouched.or(cleaned.next()).map(|(_, cleaned)| cleaned);
        self.unnamed_scopes.iter().cloned().chain(question).collect::<Vec<_>>().join(" ")
    }

    fn add(&mut self, wording: String, gaps: Vec<Gap>) {
        self.questions.push(wording);
        self.askers.push(gaps.last().map(|first| first.user.clone()));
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
