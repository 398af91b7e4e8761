//! Who is talking, and what they ask for.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::oneshot;

use crate::audience::Viewer;
use crate::llm::Chat;
use crate::memory::{ConversationId, Owner, TurnId};
use crate::turn::{Engine, Intent, Turn};

/// Who is talking, in which conversation, to which engine.
#[derive(Clone)]
pub struct Session {
    pub owner: Owner,
    pub viewer: Viewer,
    /// `None` until the first turn of a new conversation is saved.
    pub conversation: Option<ConversationId>,
    /// `None` is the built-in engine.
    pub chat: Option<Arc<Chat>>,
    /// A saved turn that is being answered again, and so is left out of the history.
    pub replacing: Option<TurnId>,
    /// What came before, where the client keeps that and the stored turns are not read.
    pub given_history: Option<Vec<Turn>>,
    /// `None` if there is nobody to ask.
    pub confirmer: Option<Arc<dyn Fn(Confirmation) + Send + Sync>>,
}

/// A call that waits for a person's leave. Dropping it refuses.
#[derive(Debug)]
pub struct Confirmation {
    pub tool: String,
    pub arguments: Value,
    pub verdict: oneshot::Sender<bool>,
}

impl Session {
    pub fn engine(&self) -> Engine {
        self.chat.as_ref().map_or(Engine::Builtin, |chat| chat.engine())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// What stands in the transcript as the user's message.
    pub question: String,
    /// Given by a key or a command. Code then runs that intent's steps, with no routing.
    pub intent: Option<Intent>,
}

impl Task {
    pub fn message(text: &str) -> Self {
        Self { question: text.trim().to_owned(), intent: None }
    }

    pub fn handoff() -> Self {
        Self { question: t!("task.handoff"), intent: Some(Intent::HANDOFF) }
    }

    /// The task that gave a saved turn. Any other command's label asks for the same in words.
    pub fn of(turn: &Turn) -> Self {
        if turn.is(&Intent::HANDOFF) { Self::handoff() } else { Self::message(&turn.question) }
    }
}
