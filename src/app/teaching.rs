//! What a desk learns: typed answers, more wordings for its entries, and the gaps that call for them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use jiff::ToSpan;
use jiff::tz::TimeZone;

use super::gaps::{self, Group};
use super::stats::Stats;
use crate::agent::Agent;
use crate::audience::{Audience, Viewer};
use crate::dialogue::Inquiry;
use crate::export;
use crate::index::{InForce, Library, Request, Snapshot};
use crate::knowledge::Entry;
use crate::memory::{Anchor, Lesson, Memory, Target};
use crate::passage::{Passage, TAUGHT_FILE};
use crate::progress::{OnProgress, Stage};
use crate::text::{self, day, locale};
use crate::turn;
use crate::user::UserId;

const MAX_QUESTION_CHARS: usize = 500;
/// Of the gaps that are older than the documents, this many are searched again.
const RECHECKED_GAPS: usize = 50;
const LISTED_MATCHES: usize = 10;

/// What the desk says about a gap.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Link(Passage),
    /// Under the question as staff left it, which is the only wording that anyone is shown.
    Answer {
        question: String,
        answer: String,
    },
    Dismiss,
}

pub struct Teacher<'a> {
    agent: &'a Agent,
    /// Each entry in force after its text as a phrase is looked for in it, read once for a batch of lessons.
    entries: OnceLock<Vec<(String, Passage)>>,
}

impl<'a> Teacher<'a> {
    pub(super) fn new(agent: &'a Agent) -> Self {
        Self { agent, entries: OnceLock::new() }
    }

    /// Stores it. A search knows it after the next sync, or after [`Self::apply`].
    pub fn answer(&self, question: &str, answer: &str) -> Result<()> {
        self.store(question, typed(answer)?, None)
    }

    /// Adds a wording to the one entry that holds the phrase, and returns that entry.
    pub fn source(&self, question: &str, phrase: &str) -> Result<Passage> {
        turn::check_message(phrase)?;
        let passage = match self.holding(phrase)?[..] {
            [only] => only.clone(),
            [] => bail!(t!("teach.no_entry", phrase = phrase)),
            ref several => {
                let listed = several.iter().take(LISTED_MATCHES).map(|passage| {
                    format!("\n  {}  {}", passage.citation(), text::excerpt(passage.title(), 40))
                });
                bail!(t!(
                    "teach.several",
                    phrase = phrase,
                    count = several.len(),
                    entries = listed.collect::<String>()
                ))
            }
        };
        self.store(
            question,
            Target::Entry(Anchor { passage: passage.clone(), phrase: Some(phrase.to_owned()) }),
            None,
        )?;
        Ok(passage)
    }

    /// The entries in force that hold a phrase, whatever its case, width or spacing.
    fn holding(&self, phrase: &str) -> Result<Vec<&Passage>> {
        if self.entries.get().is_none() {
            let passages = self
                .library()
                .snapshot(Viewer::Staff)?
                .entries_in_force()?
                .into_iter()
                .map(|found| found.entry.passage);
            self.entries.get_or_init(|| {
                passages.map(|passage| (text::squeeze(&passage.text), passage)).collect()
            });
        }
        let phrase = text::squeeze(phrase);
        Ok(self
            .entries
            .get()
            .into_iter()
            .flatten()
            .filter(|(text, _)| text.contains(&phrase))
            .map(|(_, passage)| passage)
            .collect())
    }

    /// Unlike a verdict on a gap, a pick in passing never replaces an answer that was typed.
    pub(super) fn learn_pick(&self, question: &str, passage: Passage, user: &UserId) -> Result<()> {
        let answers_it = |lesson: &Lesson| {
            matches!(lesson.target, Target::Answer(_))
                && text::identity(&lesson.question) == text::identity(question)
        };
        if self.lessons()?.iter().any(answers_it) {
            return Ok(());
        }
        self.link(question, passage, user)?;
        self.apply()
    }

    fn link(&self, question: &str, passage: Passage, user: &UserId) -> Result<()> {
        // A taught answer must not be replaced by a pointer to itself.
        if passage.file == TAUGHT_FILE
            && text::identity(passage.title()) == text::identity(question)
        {
            return Ok(());
        }
        self.store(question, Target::Entry(Anchor { passage, phrase: None }), Some(user))
    }

    pub fn forget(&self, question: &str) -> Result<bool> {
        self.memory().forget(self.desk(), question)
    }

    pub fn apply(&self) -> Result<()> {
        self.library().refresh(&|_| {}).map(drop)
    }

    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        self.memory().lessons(self.desk())
    }

    /// An FAQ sheet that `--docs` reads back, and so holds only what customers may read. A wording gets
    /// its entry's text as its answer, if that entry is public and in force.
    pub fn sheet(&self) -> Result<Vec<u8>> {
        let entries = self.library().snapshot(Viewer::Customer(None))?.entries_in_force()?;
        let by_wording: HashMap<&String, &InForce> = entries
            .iter()
            .flat_map(|found| found.entry.taught.iter().map(move |wording| (wording, found)))
            .collect();
        let typed = entries
            .iter()
            .map(|found| &found.entry)
            .filter(|entry| entry.passage.file == TAUGHT_FILE);
        let typed_answers: HashMap<&str, &Entry> =
            typed.filter_map(|entry| Some((entry.lead()?, entry))).collect();
        let row = |Lesson { question, target, .. }| match target {
            Target::Answer(_) => {
                let answer = typed_answers.get(question.as_str())?.body();
                Some([question, answer, String::new(), String::new(), String::new()])
            }
            Target::Entry(_) => {
                let InForce { entry, scopes } = by_wording.get(&question)?;
                let last_day = entry.validity().1.map(|day| day.to_string()).unwrap_or_default();
                Some([
                    question,
                    entry.body(),
                    locale::list(scopes),
                    entry.passage.citation(),
                    last_day,
                ])
            }
        };
        let header =
            ["teach.question", "teach.answer", "teach.scope", "teach.source", "teach.valid_until"]
                .map(|key| t!(key));
        let lessons = self.lessons()?.into_iter().filter(|lesson| lesson.writer.is_none());
        export::csv([header].into_iter().chain(lessons.filter_map(row)))
    }

    /// The most frequent first. One that the documents have since come to answer is left out.
    pub fn gaps(&self, progress: OnProgress) -> Result<Vec<Group>> {
        let mut groups = gaps::group(self.memory().gaps(self.desk())?, self.library())?;
        let changed_at = self.library().changed_at()?;
        let is_stale = |group: &Group| {
            group.disliked == 0
                && changed_at.is_some_and(|changed_at| group.last_asked < changed_at)
        };
        let stale: Vec<usize> =
            (0..groups.len()).filter(|at| is_stale(&groups[*at])).take(RECHECKED_GAPS).collect();
        for (done, at) in stale.iter().rev().enumerate() {
            progress(Stage::CheckingGaps.at(done, stale.len()));
            let inquiry = Inquiry::One(Request::new(&groups[*at].questions[0]));
            let verdict =
                self.agent.workspace.decider(&self.askers_view()?).choose(&inquiry)?.draft.verdict;
            if matches!(verdict, turn::Verdict::Answer { .. } | turn::Verdict::Ask { .. }) {
                groups.remove(*at);
            }
        }
        Ok(groups)
    }

    pub fn has_gaps(&self) -> Result<bool> {
        Ok(!self.memory().gaps(self.desk())?.is_empty())
    }

    /// What users picked, and then what a search finds.
    pub fn closest(&self, gap: &Group) -> Result<Vec<Passage>> {
        let findings = self.agent.workspace.searcher.search(
            &self.askers_view()?,
            &Request { k: Some(5), ..Request::new(&gap.questions[0]) },
        )?;
        let others = findings
            .hits
            .into_iter()
            .map(|hit| hit.passage)
            .filter(|passage| !gap.suggested.contains(passage));
        Ok(gap.suggested.iter().cloned().chain(others).take(5).collect())
    }

    /// Holds for every wording of the gap.
    pub fn settle(&self, gap: &Group, verdict: &Verdict) -> Result<()> {
        let passage = match verdict {
            Verdict::Dismiss => {
                return gap
                    .questions
                    .iter()
                    .try_for_each(|question| self.memory().dismiss(self.desk(), question));
            }
            Verdict::Link(passage) => passage.clone(),
            Verdict::Answer { question, answer } => {
                self.answer(question, answer)?;
                Passage {
                    file: TAUGHT_FILE.into(),
                    ..Entry::taught(&tidied(question), answer.trim()).passage
                }
            }
        };
        for (wording, user) in gap.questions.iter().zip(&gap.askers) {
            self.link(wording, passage.clone(), user)?;
        }
        self.apply()
    }

    pub fn stats(&self, days: u16) -> Result<Stats> {
        let today = day::today();
        let first_day = today.saturating_sub((i32::from(days) - 1).days());
        let since = TimeZone::system().to_timestamp(first_day.into())?;
        Ok(Stats::of(self.memory().questions(self.desk(), since)?, today))
    }

    fn store(&self, question: &str, target: Target, writer: Option<&UserId>) -> Result<()> {
        let question = tidied(question);
        ensure!(!text::bare(&question).is_empty(), t!("message.empty"));
        let count = text::char_count(&question);
        ensure!(
            count <= MAX_QUESTION_CHARS,
            t!("message.too_long", count = count, limit = MAX_QUESTION_CHARS)
        );
        self.memory().teach(self.desk(), &Lesson { question, target, writer: writer.cloned() })
    }

    /// An entry that customers cannot get closes none of their gaps.
    fn askers_view(&self) -> Result<Snapshot> {
        self.library()
            .snapshot(self.agent.workspace.services.settings.viewer(Audience::Customer, None))
    }

    fn desk(&self) -> &str {
        &self.agent.workspace.assistant.desk
    }

    fn library(&self) -> &Arc<Library> {
        &self.agent.workspace.library
    }

    fn memory(&self) -> &Memory {
        &self.agent.workspace.services.memory
    }
}

fn typed(answer: &str) -> Result<Target> {
    turn::check_message(answer)?;
    Ok(Target::Answer(text::printable(answer).trim().to_owned()))
}

fn tidied(question: &str) -> String {
    text::one_line(&text::printable(question))
}
