//! A turn while it runs: what tools and skills see, and how they speak.

use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;
use tokio::sync::oneshot;

use super::history::{self, History};
use super::session::{Confirmation, Session};
use super::workspace::Workspace;
use crate::answer::{self, ToolResult};
use crate::audience::Restriction;
use crate::index::Snapshot;
use crate::llm::Chat;
use crate::memory::{Memory, Owner};
use crate::net::{Failure, Fault};
use crate::passage::{Hit, Passage, Stages};
use crate::rank::Match;
use crate::settings::resources::Resources;
use crate::text::{self, day};
use crate::turn::{Document, Engine, Event, Listener, Outcome, Turn, Verdict};

pub struct ActiveTurn<'a> {
    pub workspace: &'a Arc<Workspace>,
    pub session: &'a Session,
    /// The one state of the documents and lessons that this turn sees.
    pub snapshot: Snapshot,
    pub history: History,
    pub today: Date,
    /// It outlives the work, so that a cancelled turn keeps what it had.
    pub record: &'a mut Turn,

    /// Shown just before the next words, if there are any.
    pub preface: String,
    /// What the turn's searches have found, by the numbers that a chat model knows it by.
    pub retrieved: Vec<Match>,
    /// What the turn's other tools have returned.
    pub results: Vec<ToolResult>,
    /// Set by a tool after which code, and not the chat model, runs the rest of a report's steps.
    pub is_handed_over: bool,
    /// Where in the reply a chat model's words begin, while staff see them unchecked.
    pub(super) draft_start: Option<usize>,
    listener: Listener<'a>,
}

impl<'a> ActiveTurn<'a> {
    pub(super) async fn begin(
        workspace: &'a Arc<Workspace>,
        session: &'a Session,
        record: &'a mut Turn,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let (own, of) = (workspace.clone(), session.clone());
        let (snapshot, recent) = workspace
            .services
            .blocking(move || {
                let snapshot = own.library.snapshot(of.viewer.clone())?;
                let recent = history::visible_to(&of, &own.services.memory, &snapshot)?;
                Ok((snapshot, recent))
            })
            .await?;
        // A scope lasts until the user names another.
        record.decision.scope =
            recent.saved.last().map(|last| last.turn.decision.scope.clone()).unwrap_or_default();
        Ok(Self {
            workspace,
            session,
            snapshot,
            history: History::new(recent, workspace.services.settings.general.memory),
            today: day::today(),
            record,
            results: Vec::new(),
            is_handed_over: false,
            draft_start: None,
            preface: String::new(),
            retrieved: Vec::new(),
            listener,
        })
    }

    /// Uses the users' database, on a thread that may wait for it.
    pub async fn with_memory<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Memory, &Owner) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let owner = self.owner().clone();
        self.workspace.services.with_memory(move |memory| work(memory, &owner)).await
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

    /// Notes that the reply may draw on something with this restriction.
    pub fn restrict(&mut self, restriction: Option<Restriction>) {
        if let Some(stricter) = restriction.filter(|_| restriction > self.record.restriction) {
            self.emit(Event::Restricted(stricter));
        }
    }

    /// Makes a passage one of the reply's sources, and returns its number among them.
    pub fn cite(&mut self, passage: &Passage) -> usize {
        if let Some(at) = self.record.sources.iter().position(|source| source.passage == *passage) {
            return at + 1;
        }
        let retrieved =
            self.retrieved.iter().find(|found| found.entry.passage == *passage).map(Match::hit);
        let unranked = || Hit { passage: passage.clone(), score: 0.0, stages: Stages::default() };
        self.restrict(passage.restriction);
        self.emit(Event::Source(Box::new(retrieved.unwrap_or_else(unranked))));
        self.record.sources.len()
    }

    /// Says a verdict in the documents' own words.
    pub fn say_verdict(&mut self, verdict: &Verdict, is_second_try: bool) {
        for paragraph in answer::say(verdict, is_second_try, &mut |passage| self.cite(passage)) {
            self.say(&paragraph);
        }
        for remark in verdict.claims().iter().flat_map(|claim| &claim.remarks) {
            self.notify(t!("turn.remark", remark = remark));
        }
    }

    /// Adds a source's own words, with its citation.
    pub fn quote(&mut self, passage: &Passage) {
        let number = self.cite(passage);
        self.say(&passage.quotation(number));
    }

    /// Ends the turn with a document that code wrote.
    pub fn present(&mut self, document: Document) {
        self.say(&document.markdown);
        (self.record.document, self.record.engine) = (Some(document), Engine::Builtin);
    }

    /// Returns where in the reply the words begin.
    pub(super) fn write(&mut self, words: &str, starts_paragraph: bool) -> usize {
        let (reply, preface) = (&self.record.reply, std::mem::take(&mut self.preface));
        let gap = if starts_paragraph && !reply.is_empty() && !reply.ends_with("\n\n") {
            "\n\n"
        } else {
            ""
        };
        let start = reply.len() + gap.len() + preface.len();
        self.emit(Event::Text(format!("{gap}{preface}{}", text::printable(words))));
        start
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
        work: impl FnOnce(&Workspace, &Snapshot) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (workspace, snapshot) = (self.workspace.clone(), self.snapshot.clone());
        self.workspace.services.blocking(move || work(&workspace, &snapshot)).await
    }
}
