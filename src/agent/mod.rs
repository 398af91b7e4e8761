//! One assistant at work: from a user's message to a finished, saved turn.

mod active;
mod builtin;
mod citations;
mod curriculum;
pub mod gaps;
mod history;
mod react;
mod reporting;
mod routing;
mod safety;
mod services;
mod study;
mod summary;
mod tools;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use active::ActiveTurn;
use anyhow::{Result, anyhow};
use curriculum::Curriculum;
use futures::FutureExt;
use routing::Router;
pub use services::Services;
use tokio_util::sync::CancellationToken;

use crate::llm::Chat;
use crate::mastery::{Change, Mastery};
use crate::memory::{ConversationId, Owner, Profile, TurnId};
use crate::models;
use crate::progress::{OnProgress, Progress};
use crate::search::{Findings, Library};
use crate::settings::{Assistant, BUILTIN};
use crate::text::month::Month;
use crate::turn::{Event, Outcome, Turn};
use crate::user::UserId;

pub struct Agent {
    pub services: Arc<Services>,
    pub assistant: Assistant,
    pub library: Library,
    /// Empty for an assistant that tracks no progress.
    curriculum: Curriculum,
    router: Router,
    /// Kept only for a batch of reports, which asks the same few questions again and again.
    past_searches: Option<Mutex<HashMap<String, Findings>>>,
}

/// Who is talking, in which conversation, to which engine.
#[derive(Clone)]
pub struct Session {
    pub owner: Owner,
    /// `None` until the first turn of a new conversation is saved.
    pub conversation: Option<ConversationId>,
    /// `None` is the built-in engine.
    pub chat: Option<Arc<Chat>>,
    /// A saved turn that is being answered again, and so is left out of the history.
    pub replacing: Option<TurnId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Message(String),
    /// For the current month, if none is given.
    Report(Option<Month>),
    Handoff,
}

/// Receives each event of a turn as it happens.
pub type Listener<'a> = &'a mut (dyn FnMut(&Event) + Send);

impl Agent {
    /// Reads config only. The corpus is synced, and models loaded, through `library`.
    pub fn open(services: Arc<Services>, assistant: Assistant) -> Result<Self> {
        let settings = &services.settings;
        let library = Library::open(settings, &assistant, services.models.clone())?;
        let curriculum = Curriculum::load(&settings.resources, assistant.curriculum.as_deref())?;
        let router = Router::load(&settings.resources, &assistant)?;
        Ok(Self { services, assistant, library, curriculum, router, past_searches: None })
    }

    pub fn for_batch(self) -> Self {
        Self { past_searches: Some(Mutex::default()), ..self }
    }

    /// Lets the router use the embedder, once that has loaded. Until then it goes by spelling.
    pub fn train_router(&self, progress: OnProgress) {
        if let Err(error) = self.router.learn_meanings(&self.library) {
            progress(Progress::Notice(models::no_embedder(&error)));
        }
    }

    /// A session that continues the user's latest conversation.
    pub fn session(&self, user: UserId, chat: Option<Arc<Chat>>) -> Result<Session> {
        let owner = Owner { user, assistant: self.assistant.name.clone() };
        let conversation = self.services.memory.latest_conversation(&owner)?;
        Ok(Session { owner, conversation, chat, replacing: None })
    }

    /// The stored profile, with every topic of the curriculum in its order.
    pub fn profile(&self, owner: &Owner) -> Result<Profile> {
        Ok(self.curriculum.complete(self.services.memory.profile(owner)?))
    }

    /// The user's own correction of one topic.
    pub fn set_progress(
        &self,
        owner: &Owner,
        topic: &str,
        mastery: Mastery,
    ) -> Result<Vec<Change>> {
        let unknown = || {
            anyhow!(t!(
                "study.unknown_topic",
                topic = topic,
                topics = crate::text::locale::list(self.curriculum.names())
            ))
        };
        let topic = self.curriculum.named(topic).ok_or_else(unknown)?;
        self.services.memory.set_progress(owner, &[(topic.to_owned(), mastery)].into())
    }

    /// Reverses a turn's changes of progress, except those that have been changed again since.
    pub fn take_back(&self, owner: &Owner, changes: &[Change]) -> Result<()> {
        let profile = self.profile(owner)?;
        let standing = changes.iter().filter(|change| profile.mastery(&change.topic) == change.to);
        let earlier = standing.map(|change| (change.topic.clone(), change.from)).collect();
        self.services.memory.set_progress(owner, &earlier).map(drop)
    }

    /// Runs a turn and saves it. Whatever goes wrong, the last event is one `Finished`.
    pub async fn respond(
        self: &Arc<Self>,
        session: &mut Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> (Turn, Option<TurnId>) {
        let mut turn = self.run(session, task, cancel, listener).await;
        let mut saved = None;
        // A message that was refused unread is no part of the conversation.
        if turn.intent.is_some() || !turn.reply.is_empty() || turn.outcome == Outcome::Cancelled {
            match self.services.memory.save_turn(&session.owner, session.conversation, &turn) {
                Ok((conversation, id)) => {
                    (session.conversation, saved) = (Some(conversation), Some(id));
                    self.summarize_in_background(conversation, session.chat.clone());
                }
                Err(error) => turn.notices.push(t!("turn.not_saved", cause = format!("{error:#}"))),
            }
        }
        listener(&Event::Finished(Box::new(turn.clone())));
        (turn, saved)
    }

    /// Runs a turn without saving it.
    pub async fn run(
        self: &Arc<Self>,
        session: &Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> Turn {
        let mut turn = Turn {
            question: task.question(),
            engine: session.engine().to_owned(),
            ..Turn::default()
        };
        let work =
            async { ActiveTurn::begin(self, session, &mut turn, listener)?.perform(task).await };
        // Cancelling drops the work wherever it waits, which closes any open request.
        match cancel.run_until_cancelled(AssertUnwindSafe(work).catch_unwind()).await {
            None => turn.outcome = Outcome::Cancelled,
            Some(result) => {
                if let Err(error) = result.unwrap_or_else(|_| Err(anyhow!(t!("turn.crashed")))) {
                    (turn.outcome, turn.error) = (Outcome::Error, Some(format!("{error:#}")));
                }
            }
        }
        tracing::info!(outcome = ?turn.outcome, intent = ?turn.intent, tools = turn.tool_calls.len(), "turn finished");
        turn
    }
}

impl Session {
    pub fn engine(&self) -> &str {
        self.chat.as_ref().map_or(BUILTIN, |chat| &chat.model.name)
    }
}

impl Task {
    /// The task that gave a saved turn. A report's label asks for the same report in words.
    pub fn of(turn: &Turn) -> Self {
        match (turn.intent, &turn.document) {
            (None, Some(_)) => Self::Handoff,
            _ => Self::Message(turn.question.clone()),
        }
    }

    /// What stands in the transcript as the user's message.
    pub fn question(&self) -> String {
        match self {
            Self::Message(text) => text.trim().to_owned(),
            Self::Report(None) => t!("task.report"),
            Self::Report(Some(month)) => t!("task.report_for", month = month),
            Self::Handoff => t!("task.handoff"),
        }
    }
}

#[cfg(test)]
mod tests;
