//! What a desk learns: typed answers, more wordings for its entries, and corrections of what it inferred.

use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};

use super::gaps::Group;
use crate::agent::Workspace;
use crate::audience::Viewer;
use crate::knowledge::Entry;
use crate::knowledge::tickets::REMOVED;
use crate::memory::{Anchor, Draft, Edit, Lesson, Target};
use crate::passage::{Passage, TAUGHT_FILE};
use crate::settings::{ColumnRole, Correction};
use crate::text;
use crate::turn;
use crate::user::UserId;

const MAX_QUESTION_CHARS: usize = 500;
const LISTED_MATCHES: usize = 10;
const TOLD_CHARS: usize = 40;

/// What staff tell a desk in the interface. One about a gap holds for each of its wordings.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Link(Group, Passage),
    /// The question as staff left it is the only wording that anyone is shown.
    Answer(Group, Typed),
    Dismiss(Group),
    Restore(Group),
    Approve(Draft, Typed),
    Reject(Draft),
    /// The lesson for this question.
    Rewrite(String, Typed),
    Forget(String),
    Correct(Correction),
    Withdraw(Correction),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub question: String,
    pub answer: String,
}

/// What a desk has just learned, with the way back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learned {
    pub summary: String,
    undoing: Vec<Edit>,
}

pub struct Teacher<'a> {
    workspace: &'a Workspace,
    /// Each entry in force after its text as a phrase is looked for in it, read once for a batch of lessons.
    entries: OnceLock<Vec<(String, Passage)>>,
}

impl<'a> Teacher<'a> {
    pub(super) fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, entries: OnceLock::new() }
    }

    /// Stores it. A search knows it after the next sync, or after [`Self::apply`].
    pub fn answer(&self, question: &str, answer: &str) -> Result<()> {
        self.edit(&[typed(question, answer)?]).map(drop)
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
        let anchor = Anchor { passage: passage.clone(), phrase: Some(phrase.to_owned()) };
        self.edit(&[lesson(question, Target::Entry(anchor), None)?])?;
        Ok(passage)
    }

    /// The entries in force that hold a phrase, whatever its case, width or spacing.
    fn holding(&self, phrase: &str) -> Result<Vec<&Passage>> {
        if self.entries.get().is_none() {
            let passages = self
                .workspace
                .library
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

    /// Unlike an instruction, a pick in passing never replaces an answer that was typed.
    pub(super) fn learn_pick(
        &self,
        question: &str,
        passage: Passage,
        user: UserId,
    ) -> Result<Option<Learned>> {
        let answers_it = |lesson: &Lesson| {
            matches!(lesson.target, Target::Answer(_))
                && text::identity(&lesson.question) == text::identity(question)
        };
        if self.lessons()?.iter().any(answers_it) {
            return Ok(None);
        }
        self.follow(&Instruction::Link(Group::of_question(question, Some(user)), passage)).map(Some)
    }

    /// The next search knows it.
    pub fn follow(&self, instruction: &Instruction) -> Result<Learned> {
        let undoing = self.edit(&self.edits_for(instruction)?)?;
        self.apply()?;
        let learned = Learned { summary: instruction.summary(), undoing };
        // A misspelt heading hides nothing, which only reading the files shows.
        if let Instruction::Correct(Correction::Column(name, ColumnRole::Private)) = instruction
            && !self.workspace.library.findings()?.iter().any(|(_, found)| found.hides(name))
        {
            self.undo(&learned)?;
            bail!(t!("correction.no_column", name = name));
        }
        Ok(learned)
    }

    pub fn undo(&self, learned: &Learned) -> Result<()> {
        self.edit(&learned.undoing)?;
        self.apply()
    }

    fn edits_for(&self, instruction: &Instruction) -> Result<Vec<Edit>> {
        let dismissals = |gap: &Group, is_dismissed| {
            let questions = gap.questions.iter().cloned();
            questions.map(|question| Edit::Dismiss { question, is_dismissed }).collect()
        };
        let close = |draft: &Draft| Edit::OpenDraft { id: draft.id, is_open: false };
        let set = |correction: &Correction, holds| Edit::Correct {
            correction: correction.clone(),
            holds,
        };
        Ok(match instruction {
            Instruction::Link(gap, passage) => links(gap, passage)?,
            Instruction::Answer(gap, new) => {
                [vec![new.edit()?], links(gap, &new.passage())?].concat()
            }
            Instruction::Dismiss(gap) => dismissals(gap, true),
            Instruction::Restore(gap) => dismissals(gap, false),
            Instruction::Approve(draft, new) => {
                let has_hole = new.question.contains(REMOVED) || new.answer.contains(REMOVED);
                ensure!(!has_hole, t!("import.has_hole", mark = REMOVED));
                vec![new.edit()?, close(draft)]
            }
            Instruction::Reject(draft) => vec![close(draft)],
            Instruction::Rewrite(question, new) => {
                let mut edits = vec![Edit::Forget { question: question.clone() }, new.edit()?];
                for Lesson { question, writer, .. } in self.wordings_of(question)? {
                    edits.extend(links(&Group::of_question(&question, writer), &new.passage())?);
                }
                edits
            }
            Instruction::Forget(question) => {
                let wordings =
                    self.wordings_of(question)?.into_iter().map(|lesson| lesson.question);
                wordings
                    .chain([question.clone()])
                    .map(|question| Edit::Forget { question })
                    .collect()
            }
            Instruction::Correct(new) => {
                let standing = self.workspace.library.corrected()?;
                let replaced = standing.iter().filter(|old| new.replaces(old));
                replaced.map(|old| set(old, false)).chain([set(new, true)]).collect()
            }
            Instruction::Withdraw(correction) => vec![set(correction, false)],
        })
    }

    /// The lessons that point to the typed answer for this question.
    fn wordings_of(&self, question: &str) -> Result<Vec<Lesson>> {
        let points_to_it = |lesson: &Lesson| matches!(&lesson.target, Target::Entry(anchor) if is_answer_to(&anchor.passage, question));
        Ok(self.lessons()?.into_iter().filter(points_to_it).collect())
    }

    /// Returns whether it had been taught.
    pub fn forget(&self, question: &str) -> Result<bool> {
        Ok(!self.edit(&self.edits_for(&Instruction::Forget(question.to_owned()))?)?.is_empty())
    }

    pub fn apply(&self) -> Result<()> {
        self.workspace.library.refresh(&|_| {}).map(drop)
    }

    /// Oldest first.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        self.workspace.services.memory.lessons(&self.workspace.assistant.desk)
    }

    pub(super) fn edit(&self, edits: &[Edit]) -> Result<Vec<Edit>> {
        self.workspace.services.memory.edit(&self.workspace.assistant.desk, edits)
    }
}

impl Instruction {
    fn summary(&self) -> String {
        let short = |words: &str| text::excerpt(words, TOLD_CHARS);
        match self {
            Self::Link(gap, passage) => {
                t!(
                    "learned.answer",
                    question = short(&gap.wordings()[0]),
                    answer = passage.caption()
                )
            }
            Self::Answer(_, new) | Self::Approve(_, new) | Self::Rewrite(_, new) => {
                t!("learned.answer", question = short(&new.question), answer = short(&new.answer))
            }
            Self::Dismiss(gap) => t!("learned.dismissed", question = short(&gap.wordings()[0])),
            Self::Restore(gap) => t!("learned.restored", question = short(&gap.wordings()[0])),
            Self::Reject(draft) => t!("learned.rejected", question = short(&draft.question)),
            Self::Forget(question) => t!("learned.forgotten", question = short(question)),
            Self::Correct(correction) => correction.describe(),
            Self::Withdraw(correction) => {
                t!("learned.withdrawn", correction = correction.describe())
            }
        }
    }
}

impl Typed {
    fn edit(&self) -> Result<Edit> {
        typed(&self.question, &self.answer)
    }

    fn passage(&self) -> Passage {
        let entry = Entry::taught(&tidied(&self.question), text::printable(&self.answer).trim());
        Passage { file: TAUGHT_FILE.into(), ..entry.passage }
    }
}

pub(super) fn typed(question: &str, answer: &str) -> Result<Edit> {
    turn::check_message(answer)?;
    lesson(question, Target::Answer(text::printable(answer).trim().to_owned()), None)
}

pub(super) fn links(gap: &Group, passage: &Passage) -> Result<Vec<Edit>> {
    let target = Target::Entry(Anchor { passage: passage.clone(), phrase: None });
    // A taught answer must not be replaced by a pointer to itself.
    (gap.questions.iter().zip(&gap.askers))
        .filter(|(wording, _)| !is_answer_to(passage, wording))
        .map(|(wording, asker)| lesson(wording, target.clone(), asker.clone()))
        .collect()
}

fn is_answer_to(passage: &Passage, question: &str) -> bool {
    passage.file == TAUGHT_FILE && text::identity(passage.title()) == text::identity(question)
}

fn lesson(question: &str, target: Target, writer: Option<UserId>) -> Result<Edit> {
    let question = tidied(question);
    ensure!(!text::bare(&question).is_empty(), t!("message.empty"));
    turn::check_length(text::char_count(&question), MAX_QUESTION_CHARS)?;
    Ok(Edit::Teach(Lesson::new(question, target, writer)))
}

fn tidied(question: &str) -> String {
    text::one_line(&text::printable(question))
}
