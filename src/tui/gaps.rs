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
    /// The answer that is being typed.
    pub draft: Option<Box<Editor>>,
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

    pub fn press(&mut self, key: KeyEvent) -> Option<Request> {
        let verdict = match (&mut self.draft, key.code) {
            (Some(draft), KeyCode::Enter) if key.modifiers.is_empty() => {
                Verdict::Answer(Some(draft.text()).filter(|answer| !answer.trim().is_empty())?)
            }
            (Some(draft), _) => {
                draft.press(key);
                return None;
            }
            (None, KeyCode::Up) => return self.select(self.selected.checked_sub(1)?, None),
            (None, KeyCode::Down) if self.selected + 1 < self.groups.len() => {
                return self.select(self.selected + 1, None);
            }
            (None, KeyCode::Enter) => {
                self.draft = self.current().map(|_| Box::new(Editor::new()));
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
