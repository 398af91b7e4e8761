//! The gaps screen: one unanswered question at a time, settled with one key.

use crossterm::event::{KeyCode, KeyEvent};

use super::editor::Editor;
use super::message::Request;
use crate::app::{Gap, Verdict};
use crate::passage::Passage;

pub struct Gaps {
    /// The most frequent first.
    pub groups: Vec<Gap>,
    pub selected: usize,
    /// For the selected gap; `None` while they are being searched for.
    pub closest: Option<Vec<Passage>>,
    pub draft: Option<Box<Draft>>,
}

/// An answer that is being typed, and the question that customers will see above it.
pub struct Draft {
    pub question: Editor,
    pub answer: Editor,
    pub is_on_question: bool,
}

impl Draft {
    pub fn focused(&mut self) -> &mut Editor {
        if self.is_on_question { &mut self.question } else { &mut self.answer }
    }

    fn verdict(&self) -> Option<Verdict> {
        let [question, answer] = [&self.question, &self.answer]
            .map(|editor| Some(editor.text()).filter(|text| !text.trim().is_empty()));
        Some(Verdict::Answer { question: question?, answer: answer? })
    }
}

impl Gaps {
    pub fn new(groups: Vec<Gap>) -> Self {
        Self { groups, selected: 0, closest: None, draft: None }
    }

    pub fn current(&self) -> Option<&Gap> {
        self.groups.get(self.selected)
    }

    /// An answer for a gap that is no longer selected is dropped.
    pub fn show_closest(&mut self, question: &str, closest: Vec<Passage>) {
        if self.current().is_some_and(|gap| gap.questions[0] == question) {
            self.closest = Some(closest);
        }
    }

    /// `None` if no gap is left.
    pub fn open_draft(&mut self) -> Option<&mut Draft> {
        let mut question = Editor::new();
        question.set(&self.current()?.public_question());
        Some(self.draft.get_or_insert(Box::new(Draft {
            question,
            answer: Editor::new(),
            is_on_question: false,
        })))
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Request> {
        let verdict = match (&mut self.draft, key.code) {
            (Some(draft), KeyCode::Enter) if key.modifiers.is_empty() && !draft.is_on_question => {
                draft.verdict()?
            }
            (Some(draft), code)
                if matches!(code, KeyCode::Tab | KeyCode::BackTab)
                    || code == KeyCode::Enter && draft.is_on_question =>
            {
                draft.is_on_question ^= true;
                return None;
            }
            (Some(draft), _) => {
                draft.focused().press(key);
                return None;
            }
            (None, KeyCode::Up) => return self.select(self.selected.checked_sub(1)?, None),
            (None, KeyCode::Down) if self.selected + 1 < self.groups.len() => {
                return self.select(self.selected + 1, None);
            }
            (None, KeyCode::Enter) => {
                self.open_draft();
                return None;
            }
            (None, KeyCode::Delete | KeyCode::Char('0')) => Verdict::Dismiss,
            (None, KeyCode::Char(digit)) => Verdict::Link(
                self.closest.as_ref()?.get((digit.to_digit(10)? as usize).checked_sub(1)?)?.clone(),
            ),
            _ => return None,
        };
        self.current()?;
        let settled = (self.groups.remove(self.selected), verdict);
        self.select(self.selected.min(self.groups.len().saturating_sub(1)), Some(settled))
    }

    fn select(&mut self, position: usize, settled: Option<(Gap, Verdict)>) -> Option<Request> {
        (self.selected, self.closest, self.draft) = (position, None, None);
        Some(Request::WorkOnGaps {
            settled: settled.map(Box::new),
            next: self.current().cloned().map(Box::new),
        })
    }
}
