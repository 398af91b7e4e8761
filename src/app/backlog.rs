//! What waits for staff: the gaps, and the drafts that were imported from solved tickets.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::alike::{Groups, Wording};
use super::gaps::{self, Group};
use crate::agent::Workspace;
use crate::answer;
use crate::audience::Audience;
use crate::dialogue::Inquiry;
use crate::index::{Request, Snapshot};
use crate::knowledge::tickets::{self, Exchange};
use crate::memory::{Draft, Gap};
use crate::passage::Passage;
use crate::progress::{OnProgress, Stage};
use crate::text::{self, words};
use crate::turn::Verdict;

/// Of the gaps that are older than the documents, this many are searched again.
const RECHECKED_GAPS: usize = 50;
const CLOSEST_COUNT: usize = 5;
/// Two tickets whose questions share some words are one if their answers are this alike.
const SAME_ANSWER: f32 = 0.6;

pub struct Backlog<'a>(pub(super) &'a Workspace);

impl Backlog<'_> {
    /// The most frequent first. One that the documents have since come to answer is left out.
    pub fn gaps(&self, progress: OnProgress) -> Result<Vec<Group>> {
        let mut groups = gaps::group(self.stored_gaps(false)?, &self.0.library)?;
        let changed_at = self.0.library.changed_at()?;
        let is_stale = |group: &Group| {
            group.disliked == 0
                && changed_at.is_some_and(|changed_at| group.last_asked < changed_at)
        };
        let stale: Vec<usize> =
            (0..groups.len()).filter(|at| is_stale(&groups[*at])).take(RECHECKED_GAPS).collect();
        for (done, at) in stale.iter().rev().enumerate() {
            progress(Stage::CheckingGaps.at(done, stale.len()));
            let inquiry = Inquiry::One(Request::new(&groups[*at].questions[0]));
            let verdict = self.0.decider(&self.askers_view()?).choose(&inquiry)?.draft.verdict;
            if matches!(verdict, Verdict::Answer { .. } | Verdict::Ask { .. }) {
                groups.remove(*at);
            }
        }
        Ok(groups)
    }

    pub fn has_gaps(&self) -> Result<bool> {
        Ok(!self.stored_gaps(false)?.is_empty())
    }

    pub fn dismissed(&self) -> Result<Vec<Group>> {
        gaps::group(self.stored_gaps(true)?, &self.0.library)
    }

    /// What users picked, and then what a search finds.
    pub fn closest(&self, gap: &Group) -> Result<Vec<Passage>> {
        let request = Request { k: Some(CLOSEST_COUNT), ..Request::new(&gap.questions[0]) };
        let hits = self.0.searcher.search(&self.askers_view()?, &request)?.hits;
        let others =
            hits.into_iter().map(|hit| hit.passage).filter(|found| !gap.suggested.contains(found));
        Ok(gap.suggested.iter().cloned().chain(others).take(CLOSEST_COUNT).collect())
    }

    /// The most often asked first.
    pub fn drafts(&self) -> Result<Vec<Draft>> {
        self.0.services.memory.drafts(&self.0.assistant.desk)
    }

    /// Makes drafts of a file's solved tickets or chats, and returns those that are new.
    pub fn import(&self, path: &Path) -> Result<Vec<Draft>> {
        let words = tickets::Words::load(self.0.resources())?;
        let solved = tickets::read(path, &self.0.library.reader()?, &words)?;
        self.0.services.memory.add_drafts(&self.0.assistant.desk, self.merged(solved))
    }

    /// The first wording stands for its duplicates, so that a longer export gives the same drafts.
    fn merged(&self, solved: Vec<Exchange>) -> Vec<Draft> {
        let (mut groups, mut drafts) = (Groups::default(), Vec::<Draft>::new());
        let mut by_question = HashMap::new();
        for Exchange { question, answer } in solved {
            let question = text::one_line(&self.0.services.settings.without_keys(&question));
            let answer = self.0.services.settings.without_keys(&answer);
            let wording = Wording::new(&question, Vec::new());
            let agrees = |at: &usize| {
                let Draft { question: asked, answer: told, .. } = &drafts[*at];
                text::likeness(told, &answer) >= SAME_ANSWER
                    && !is_about_more([asked, told], [&question, &answer])
                    && !is_about_more([&question, &answer], [asked, told])
                    && !answer::contradict(&question, [told, &answer], &self.0.claim_words)
            };
            let key = text::identity(&question);
            let known =
                by_question.get(&key).copied().or_else(|| groups.near(&wording).find(agrees));
            let at = known.unwrap_or_else(|| {
                drafts.push(Draft { question, answer, ..Draft::default() });
                groups.start(wording)
            });
            by_question.insert(key, at);
            drafts[at].count += 1;
        }
        drafts
    }

    fn stored_gaps(&self, are_dismissed: bool) -> Result<Vec<Gap>> {
        let all = self.0.services.memory.gaps(&self.0.assistant.desk)?;
        Ok(all.into_iter().filter(|gap| gap.is_dismissed == are_dismissed).collect())
    }

    /// An entry that customers cannot get closes none of their gaps.
    fn askers_view(&self) -> Result<Snapshot> {
        self.0.library.snapshot(self.0.services.settings.viewer(Audience::Customer, None))
    }
}

/// Whether a question and its answer both have a word that the other pair lacks, as "renew" beside "cancel".
fn is_about_more([question, answer]: [&str; 2], other: [&str; 2]) -> bool {
    let (answer, other) = (text::fold(answer), text::fold(&other.concat()));
    let is_own = |word: &words::Word| answer.contains(word.text) && !other.contains(word.text);
    words::words(&text::fold(question))
        .iter()
        .filter(|word| text::char_count(word.text) > 1)
        .any(is_own)
}
