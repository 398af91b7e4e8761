//! What staff have had the open desk learn, in order, so that each can be undone.

use anyhow::Result;

use crate::app::{Desk, Instruction, Learned};
use crate::tui::message::Update;

#[derive(Default)]
pub struct Upkeep {
    learned: Vec<Learned>,
}

impl Upkeep {
    pub fn instruct(&mut self, desk: &Desk, instruction: &Instruction) -> Result<Update> {
        Ok(self.note(desk.teacher().follow(instruction)?))
    }

    pub fn note(&mut self, learned: Learned) -> Update {
        let told = t!("learned.on_screen", summary = learned.summary);
        self.learned.push(learned);
        Update::Changed(told)
    }

    /// `None` if nothing is left to undo.
    pub fn undo(&mut self, desk: &Desk) -> Result<Option<Update>> {
        self.learned.last().map(|last| desk.teacher().undo(last)).transpose()?;
        Ok(self
            .learned
            .pop()
            .map(|last| Update::Relisted(t!("learned.undone", summary = last.summary))))
    }
}
