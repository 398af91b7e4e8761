//! Work on the session, which the backend does in order.

use std::path::PathBuf;

use crate::app::{Audit, ConversationId, Gap, Instruction, Mastery, Task};
use crate::net::Key;
use crate::user::UserId;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Run {
        task: Task,
        replaces_last: bool,
    },
    /// The turn with this question and reply. With `corrects`, its right answer is asked for.
    Dislike {
        question: String,
        reply: String,
        corrects: bool,
    },
    NewConversation,
    ListConversations {
        containing: String,
    },
    Resume(ConversationId),
    Delete(ConversationId),
    SwitchUser(UserId),
    /// To the assistant or folder with this name.
    SwitchDesk(String),
    SwitchModel {
        provider: String,
        model: Option<String>,
    },
    SaveKey {
        provider: String,
        key: Key,
    },
    SetCity(String),
    SetProgress(String, Mastery),
    Undo,
    Erase,
    Stats,
    /// The rows of a board, for what is typed in its search line.
    Show(View, String),
    /// The rest of one row, which is too slow to find for them all.
    Complete(Partial),
    Instruct(Box<Instruction>),
    Accept(Audit),
    Import(PathBuf),
    ReadAgain,
}

/// What a board shows.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// Those in this one.
    Folders(PathBuf),
    Understood,
    /// Of one file, or of all.
    Entries(Option<String>),
    /// The entries that could answer this question in place of its wrong answer.
    Correction(Box<Gap>),
    Gaps,
    Lessons,
    Audit,
    Customers,
    Keys,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Partial {
    /// It lacks its closest entries.
    Gap(Box<Gap>),
    /// It lacks what a customer gets for this question.
    Entry(String),
}

impl Request {
    /// Whether it can be stopped, and makes any earlier one of these needless.
    pub fn is_stoppable(&self) -> bool {
        matches!(self, Self::Run { .. } | Self::Show(..) | Self::Complete(_) | Self::SaveKey { .. })
    }
}

impl From<Instruction> for Request {
    fn from(instruction: Instruction) -> Self {
        Self::Instruct(Box::new(instruction))
    }
}

impl View {
    pub fn title(&self) -> String {
        match self {
            Self::Folders(_) => t!("folders.title"),
            Self::Understood => t!("understood.title"),
            Self::Entries(file) => file.clone().unwrap_or_else(|| t!("entries.title")),
            Self::Correction(gap) => t!("correcting.title", question = gap.wordings()[0]),
            Self::Gaps => t!("gaps.title"),
            Self::Lessons => t!("lessons.title"),
            Self::Audit => t!("audit.title"),
            Self::Customers => t!("customers.title"),
            Self::Keys => t!("key.title"),
        }
    }

    /// What its empty search line says. `None` if it has none.
    pub fn search_hint(&self) -> Option<String> {
        Some(t!(match self {
            Self::Folders(_) => "folders.search",
            Self::Entries(None) => "entries.search",
            Self::Correction(_) => "correcting.search",
            Self::Customers => "customers.search",
            Self::Entries(Some(_)) | Self::Understood | Self::Lessons => "board.search",
            Self::Gaps | Self::Audit | Self::Keys => return None,
        }))
    }

    /// What to do when it has no rows.
    pub fn advice(&self) -> String {
        t!(match self {
            Self::Gaps => "gaps.advice",
            Self::Lessons => "lessons.advice",
            Self::Audit => "audit.empty",
            Self::Keys => "key.advice",
            Self::Customers => "customers.advice",
            Self::Folders(_) => "folders.advice",
            _ => "entries.advice",
        })
    }
}
