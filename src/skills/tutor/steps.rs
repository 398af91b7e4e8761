//! What a learner should study next, and where to read about it.

use anyhow::Result;
use serde::Serialize;

use super::curriculum::Curriculum;
use super::mastery::Mastery;
use super::progress::Progress;
use crate::agent::ActiveTurn;
use crate::answer::Searcher;
use crate::index::{Method, Request, Snapshot};
use crate::passage::Confidence;
use crate::text::{self, locale, markdown};

const MAX_STEPS: usize = 3;

#[derive(Serialize)]
pub struct Step {
    topic: String,
    goal: String,
    is_begun: bool,
    /// Files that are really in the corpus.
    documents: Vec<String>,
}

pub async fn next(
    turn: &mut ActiveTurn<'_>,
    curriculum: &Curriculum,
    progress: &Progress,
) -> Result<Vec<Step>> {
    let topics = curriculum.next(progress, &text::fold(&turn.record.question));
    let steps = topics.into_iter().take(MAX_STEPS).map(|(name, topic)| Step {
        topic: name.clone(),
        goal: topic.goal.as_ref().map_or_else(|| t!("study.no_goal"), |goal| goal.get().clone()),
        is_begun: progress.mastery(name) == Mastery::Learning,
        documents: topic.documents.clone(),
    });
    let steps: Vec<Step> = steps.collect();
    turn.blocking(|workspace, snapshot| {
        steps
            .into_iter()
            .map(|step| step.located_in(&snapshot.public(), &workspace.searcher))
            .collect()
    })
    .await
}

pub fn describe(steps: &[Step]) -> String {
    if steps.is_empty() {
        return t!("study.all_done");
    }
    let lines =
        (1..).zip(steps).map(|(position, step)| format!("\n{position}. {}", step.describe()));
    t!("study.next") + &lines.collect::<String>()
}

impl Step {
    fn located_in(mut self, snapshot: &Snapshot, searcher: &Searcher) -> Result<Self> {
        self.documents.retain(|file| snapshot.library.corpus.path.join(file).is_file());
        if self.documents.is_empty() {
            let findings = searcher.search(
                snapshot,
                &Request { method: Method::Keyword, ..Request::new(&self.topic) },
            )?;
            let best = findings.hits.first().filter(|_| findings.confidence != Confidence::None);
            self.documents.extend(best.map(|hit| hit.passage.file.clone()));
        }
        Ok(self)
    }

    fn describe(&self) -> String {
        let key = if self.is_begun { "study.continue" } else { "study.begin" };
        let what = t!(key, topic = markdown::escape(&self.topic), goal = self.goal);
        if self.documents.is_empty() {
            return what;
        }
        what + &t!("study.read", documents = markdown::escape(&locale::list(&self.documents)))
    }
}
