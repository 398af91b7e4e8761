//! A turn while it runs: what tools and skills see, and how they speak.

use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;
use tokio::sync::oneshot;

use super::history::History;
use super::session::{Confirmation, Session};
use super::workspace::Workspace;
use crate::llm::Chat;
use crate::memory::{Memory, Owner, SavedTurn, TurnId};
use crate::net::{Failure, Fault};
use crate::passage::Passage;
use crate::settings::resources::Resources;
use crate::text::day;
use crate::turn::{Document, Engine, Event, Listener, Outcome, Turn};

pub struct ActiveTurn<'a> {
    pub workspace: &'a Arc<Workspace>,
    pub session: &'a Session,
    pub history: History,
    pub today: Date,
    /// It outlives the work, so that a cancelled turn keeps what it had.
    pub record: &'a mut Turn,
    /// Where a skill keeps what it needs between its steps: one value of each type.
    pub scratch: http::Extensions,
    /// Shown just before the next words, if there are any.
    pub preface: String,
    listener: Listener<'a>,
}

impl<'a> ActiveTurn<'a> {
    pub(super) fn begin(
        workspace: &'a Arc<Workspace>,
        session: &'a Session,
        record: &'a mut Turn,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let services = &workspace.services;
        let stored = session.conversation.filter(|_| session.given_history.is_none());
        let mut recent = stored
            .map(|id| services.memory.recent(&session.owner, id))
            .transpose()?
            .unwrap_or_default();
        recent.saved.retain(|saved| Some(saved.id) != session.replacing);
        let given = session.given_history.iter().flatten().cloned();
        recent.saved.extend(given.map(|turn| SavedTurn { id: TurnId::default(), turn }));
        // A scope lasts until the user names another.
        record.dialogue.scope =
            recent.saved.last().map(|last| last.turn.dialogue.scope.clone()).unwrap_or_default();
        Ok(Self {
            workspace,
            session,
            history: History::new(recent, services.settings.general.memory),
            today: day::today(),
            record,
            scratch: http::Extensions::new(),
            preface: String::new(),
            listener,
        })
    }

    pub fn memory(&self) -> &'a Memory {
        &self.workspace.services.memory
    }

    /// From here on the built-in engine answers, and says so.
    pub fn switch_to_builtin(&mut self, failure: &Failure) {
        (self.record.outcome, self.record.error) = (Outcome::Error, Some(failure.to_string()));
        self.record.withheld |= failure.fault == Fault::Moderation;
        self.record.engine = Engine::Builtin;
        self.say(&t!("turn.stand_in"));
    }

    /// `None` for the built-in engine, and once the provider has failed in this turn.
    pub fn chat(&self) -> Option<&'a Chat> {
        self.session.chat.as_deref().filter(|_| self.record.outcome != Outcome::Error)
    }

    pub fn owner(&self) -> &'a Owner {
        &self.session.owner
    }

    pub fn resources(&self) -> &'a Resources {
        self.workspace.resources()
    }

    pub fn emit(&mut self, event: Event) {
        self.record.apply(&event);
        (self.listener)(&event);
    }

    /// A remark beside the answer, made once.
    pub fn notify(&mut self, notice: String) {
        if !self.record.notices.contains(&notice) {
            self.emit(Event::Notice(notice));
        }
    }

    /// Adds a paragraph that code wrote.
    pub fn say(&mut self, paragraph: &str) {
        self.write(paragraph, true);
    }

    /// Adds a source's own words, with its citation.
    pub fn quote(&mut self, number: usize, passage: &Passage) {
        self.say(&passage.quotation(number));
        self.record.dialogue.give(number);
    }

    /// Ends the turn with a document that code wrote.
    pub fn present(&mut self, document: Document) {
        self.say(&document.markdown);
        (self.record.document, self.record.engine) = (Some(document), Engine::Builtin);
    }

    pub(super) fn write(&mut self, words: &str, starts_paragraph: bool) {
        let (reply, preface) = (&self.record.reply, std::mem::take(&mut self.preface));
        let gap = if starts_paragraph && !reply.is_empty() && !reply.ends_with("\n\n") {
            "\n\n"
        } else {
            ""
        };
        self.emit(Event::Text(format!("{gap}{preface}{words}")));
    }

    /// Whether the user allows this call. With nobody to ask, they do not.
    pub async fn confirm(&mut self, tool: &str, arguments: Value) -> bool {
        let Some(ask) = &self.session.confirmer else { return false };
        let (verdict, answer) = oneshot::channel();
        ask(Confirmation { tool: tool.to_owned(), arguments, verdict });
        answer.await.unwrap_or(false)
    }

    /// Runs slow work where it holds up no other task.
    pub async fn blocking<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let workspace = self.workspace.clone();
        let permit = workspace.services.slow_work.clone().acquire_owned().await?;
        tokio::task::spawn_blocking(move || {
            let _held = permit;
            work(&workspace)
        })
        .await?
    }
}
