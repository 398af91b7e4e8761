//! One assistant, open for conversations.

use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::ToSpan;
use jiff::tz::TimeZone;

use super::audit::Auditor;
use super::backlog::Backlog;
use super::browsing::Browser;
use super::conversation::Conversation;
use super::preparing::Preparer;
use super::sharing::LessonSheet;
use super::stats::Stats;
use super::teaching::Teacher;
use super::understanding::Understanding;
use crate::agent::{Agent, Services, Workspace};
use crate::answer::Searcher;
use crate::audience::{Audience, Viewer};
use crate::index::{IfBusy, Library, Method, Snapshot};
use crate::llm::Chat;
use crate::memory::{Customer, Memory};
use crate::progress::OnProgress;
use crate::settings::Assistant;
use crate::skills;
use crate::skills::usage::{Overview, Usage};
use crate::text::day;
use crate::text::month::Month;
use crate::turn::{Decision, Intent, Turn};
use crate::user::UserId;

const LISTED_CUSTOMERS: u32 = 200;
const EXAMPLE_COUNT: usize = 3;

#[derive(Clone)]
pub struct Desk(pub(super) Arc<Agent>);

impl Desk {
    /// Reads config only.
    pub(super) fn open(services: Arc<Services>, assistant: Assistant) -> Result<Self> {
        let workspace = Workspace::open(services, assistant)?;
        let skills = skills::open_all(&workspace)?;
        Ok(Self(Arc::new(Agent::new(workspace, skills)?)))
    }

    pub fn assistant(&self) -> &Assistant {
        &self.0.workspace.assistant
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.0.workspace.library
    }

    pub fn searcher(&self) -> &Searcher {
        &self.0.workspace.searcher
    }

    pub fn teacher(&self) -> Teacher<'_> {
        Teacher::new(&self.0.workspace)
    }

    pub fn lesson_sheet(&self) -> LessonSheet<'_> {
        LessonSheet(&self.0.workspace)
    }

    pub fn backlog(&self) -> Backlog<'_> {
        Backlog(&self.0.workspace)
    }

    pub fn auditor(&self) -> Auditor<'_> {
        Auditor(&self.0)
    }

    pub fn browser(&self) -> Browser<'_> {
        Browser(&self.0)
    }

    pub fn understanding(&self) -> Result<Understanding> {
        Understanding::of(self.library())
    }

    /// How many customers wait for a person.
    pub fn waiting_count(&self) -> Result<u32> {
        self.memory().waiting_count(&self.assistant().desk)
    }

    /// Those first, and then the latest.
    pub fn customers(&self) -> Result<Vec<Customer>> {
        self.memory().customers(&self.assistant().desk, LISTED_CUSTOMERS)
    }

    pub fn stats(&self, days: u16) -> Result<Stats> {
        let today = day::today();
        let first_day = today.saturating_sub((i32::from(days) - 1).days());
        let since = TimeZone::system().to_timestamp(first_day.into())?;
        Ok(Stats::of(self.memory().questions(&self.assistant().desk, since)?, today))
    }

    fn memory(&self) -> &Memory {
        &self.0.workspace.services.memory
    }

    pub fn preparer(&self) -> Preparer<'_> {
        Preparer(&self.0.workspace)
    }

    /// Its own, or else a few of the questions that its public documents ask.
    pub fn example_questions(&self) -> Result<Vec<String>> {
        match &self.assistant().examples {
            Some(own) => Ok(own.get().clone()),
            None => self.library().snapshot(Viewer::Customer(None))?.first_questions(EXAMPLE_COUNT),
        }
    }

    pub fn writes_reports(&self) -> bool {
        self.0.can(&Intent::REPORT)
    }

    /// Syncs the documents and loads the models now. An `Indexer` does so in the background.
    pub fn warm_up(&self, progress: OnProgress) -> Result<()> {
        self.library().make_ready(Method::Rerank, IfBusy::Proceed, progress)?;
        self.0.train_router(progress);
        Ok(())
    }

    /// Continues the user's latest conversation.
    /// The viewer is whom the answers are for, and need not be the user.
    pub fn conversation(
        &self,
        user: UserId,
        viewer: Viewer,
        chat: Option<Arc<Chat>>,
    ) -> Result<Conversation> {
        Conversation::latest(self.0.clone(), user, viewer, chat)
    }

    /// The viewer of a front end whose audience is `default` unless `--audience` says otherwise.
    pub fn viewer(&self, default: Audience, named: Option<&UserId>) -> Viewer {
        self.0.workspace.services.settings.viewer(default, named)
    }

    /// An exchange that is known only by its words, as a turn that a follow-up can continue.
    pub fn turn_from(
        &self,
        snapshot: &Snapshot,
        question: &str,
        reply: &str,
        scope: &[String],
    ) -> Turn {
        let question = &self.0.workspace.services.settings.without_keys(question);
        let scope = snapshot.scope_after(question, scope);
        let is_search = !self.0.router.is_small_talk(question);
        let decision = Decision {
            topic: is_search.then(|| question.to_owned()),
            scope,
            ..Decision::default()
        };
        let (question, reply) = (question.to_owned(), reply.to_owned());
        Turn {
            question,
            reply,
            intent: Some(if is_search { Intent::SEARCH } else { Intent::CHAT }),
            decision,
            ..Turn::default()
        }
    }

    pub fn overview(&self, month: Option<Month>) -> Result<Overview> {
        self.0
            .skill::<Usage>()
            .with_context(|| t!("report.unavailable"))?
            .overview(&self.0.workspace, month)
    }

    /// Readies a batch of reports. Returns those with records, and a message for each bad row.
    pub fn begin_reports(&self) -> Result<(Vec<UserId>, Vec<String>)> {
        self.0.workspace.remember_searches();
        let users = self.0.skill::<Usage>().map(|usage| usage.users(&self.0.workspace));
        users.unwrap_or(Ok(Default::default()))
    }
}
