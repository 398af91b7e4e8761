//! How usage reports join a turn, with either engine.

use anyhow::{Result, ensure};
use async_trait::async_trait;
use serde_json::json;

use super::report::Draft;
use super::tools::{EnterReportMode, FetchRecord, Fetched};
use crate::agent::model::{self, Request};
use crate::agent::{
    ActiveTurn, AnyTool, GetCurrentMonth, GetUserId, Handled, Reading, Route, Skill, Tool,
    Workspace, tool,
};
use crate::llm::{Message, Reply};
use crate::net::Failure;
use crate::settings::Routing;
use crate::skills::report::REPORT;
use crate::text::month::Month;
use crate::turn::{Intent, Mode};
use crate::user::UserId;

pub struct Usage {
    fetch: FetchRecord,
    writes_reports: bool,
}

impl Usage {
    pub fn open(workspace: &Workspace) -> Self {
        let (assistant, fetch) = (&workspace.assistant, FetchRecord::default());
        let has_tools = assistant.has(fetch.name()) && assistant.has(EnterReportMode.name());
        Self { fetch, writes_reports: has_tools && assistant.routing == Routing::React }
    }

    /// Those whom a report can be written for, and a message for each row that was left out.
    pub fn users(&self, workspace: &Workspace) -> Result<(Vec<UserId>, Vec<String>)> {
        if !self.writes_reports {
            return Ok(Default::default());
        }
        let (records, _) = self.fetch.records(workspace)?;
        Ok((records.by_user.keys().cloned().collect(), records.problems.clone()))
    }

    /// Runs the known flow directly, with one model request at most.
    async fn write_report(&self, turn: &mut ActiveTurn<'_>) -> Result<()> {
        let month = Month::mentioned_in(&turn.record.question, Month::of(turn.today))?;
        let mut wanted = None;
        if turn.scratch.get::<Fetched>().is_none() {
            let user = tool::call(turn, &GetUserId, json!({})).await?;
            let current = tool::call(turn, &GetCurrentMonth, json!({})).await?;
            wanted = Some(json!({"user_id": user, "month": month.unwrap_or(current)}));
        }
        if turn.record.mode != Mode::Report {
            tool::call(turn, &EnterReportMode, json!({})).await?;
        }
        if let Some(arguments) = wanted {
            tool::call(turn, &self.fetch, arguments).await?;
        }
        let draft = Draft::prepare(turn).await?;
        if let Some(chat) = turn.chat() {
            // A report stands alone, and says the same whatever was discussed before.
            turn.history.forget();
            match model::ask(turn, chat, &Request::new(turn, draft.brief.clone())?).await {
                Ok(reply) => return draft.finish(turn, &reply.text),
                Err(error) => turn.switch_to_builtin(&error.downcast::<Failure>()?),
            }
        }
        turn.say(&draft.quoted_advice);
        draft.finish(turn, &draft.quoted_advice)
    }
}

#[async_trait]
impl Skill for Usage {
    fn tools(&self) -> Vec<Box<dyn AnyTool>> {
        vec![Box::new(self.fetch.clone()), Box::new(EnterReportMode)]
    }

    fn intents(&self) -> Vec<Intent> {
        Vec::from_iter(self.writes_reports.then_some(REPORT))
    }

    fn claim(&self, reading: &Reading) -> Option<Intent> {
        let month = Month::mentioned_in(reading.message, Month::of(reading.today));
        let is_unclaimed = [Intent::SEARCH, Intent::CHAT].contains(&reading.likeliest);
        (reading.may_vary(&REPORT) && matches!(month, Ok(Some(_))) && is_unclaimed)
            .then_some(REPORT)
    }

    async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Handled> {
        if route.intent != REPORT || !self.writes_reports {
            return Ok(Handled::No);
        }
        self.write_report(turn).await.map(|()| Handled::Yes)
    }

    async fn before_request(&self, turn: &mut ActiveTurn<'_>, request: &mut Request) -> Result<()> {
        if turn.record.mode != Mode::Report {
            return Ok(());
        }
        if turn.scratch.get::<Fetched>().is_some() && turn.scratch.get::<Draft>().is_none() {
            let draft = Draft::prepare(turn).await?;
            if let Some(Message::ToolResult { text, .. }) = request.messages.last_mut() {
                *text += &format!("\n\n{}", draft.brief);
            }
            turn.scratch.insert(draft);
        }
        // Advice written before the record was even asked for could only be invented.
        request.is_shown = turn.record.tool_calls.iter().any(|call| call.name == self.fetch.name());
        Ok(())
    }

    async fn after_reply(
        &self,
        turn: &mut ActiveTurn<'_>,
        request: &Request,
        reply: &Reply,
    ) -> Result<()> {
        match turn.scratch.remove::<Draft>() {
            Some(draft) => draft.finish(turn, &reply.text),
            None if turn.record.mode == Mode::Report && !request.is_shown => {
                ensure!(self.writes_reports, t!("turn.unable", intent = REPORT.label()));
                self.write_report(turn).await
            }
            None => Ok(()),
        }
    }

    fn check(&self, workspace: &Workspace) -> Option<(String, Result<String>)> {
        let count = || {
            let (records, _) = self.fetch.records(workspace)?;
            ensure!(records.problems.is_empty(), records.problems.join("\n"));
            let rows: usize = records.by_user.values().map(|history| history.len()).sum();
            Ok(t!("doctor.record_count", users = records.by_user.len(), rows = rows))
        };
        workspace.assistant.has(self.fetch.name()).then(|| (t!("doctor.records"), count()))
    }
}
