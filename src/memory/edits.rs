//! Changes to what a desk has been taught. Each can be taken back.

use anyhow::Result;
use rusqlite::Connection;

use super::database::Memory;
use super::drafts::{self, DraftId};
use super::lessons::{self, Lesson};
use super::{corrections, gaps};
use crate::settings::Correction;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Replaces any lesson for the same question.
    Teach(Lesson),
    Forget {
        question: String,
    },
    Dismiss {
        question: String,
        is_dismissed: bool,
    },
    OpenDraft {
        id: DraftId,
        is_open: bool,
    },
    Correct {
        correction: Correction,
        holds: bool,
    },
}

impl Memory {
    /// Makes all of them or none. Returns the edits that take them back, which are none if nothing changed.
    pub fn edit(&self, assistant: &str, edits: &[Edit]) -> Result<Vec<Edit>> {
        let mut connection = self.for_saving()?;
        let transaction = connection.transaction()?;
        let mut undoing = Vec::new();
        for edit in edits {
            undoing.extend(make(&transaction, assistant, edit)?);
        }
        transaction.commit()?;
        undoing.reverse();
        Ok(undoing)
    }
}

fn make(connection: &Connection, assistant: &str, edit: &Edit) -> Result<Option<Edit>> {
    Ok(match edit.clone() {
        Edit::Teach(lesson) => {
            let replaced = lessons::remove(connection, assistant, &lesson.question)?;
            lessons::insert(connection, assistant, &lesson)?;
            Some(replaced.map_or(Edit::Forget { question: lesson.question }, Edit::Teach))
        }
        Edit::Forget { question } => {
            lessons::remove(connection, assistant, &question)?.map(Edit::Teach)
        }
        Edit::Dismiss { question, is_dismissed } => {
            gaps::set_dismissed(connection, assistant, &question, is_dismissed)?
                .then_some(Edit::Dismiss { question, is_dismissed: !is_dismissed })
        }
        Edit::OpenDraft { id, is_open } => drafts::set_open(connection, assistant, id, is_open)?
            .then_some(Edit::OpenDraft { id, is_open: !is_open }),
        Edit::Correct { correction, holds } => {
            corrections::set(connection, assistant, &correction, holds)?
                .then_some(Edit::Correct { correction, holds: !holds })
        }
    })
}
