//! How usage reports join a turn, with either engine.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use super::overview::Overview;
use super::question::Words;
use super::reply::Teller;
use super::report::Draft;
use super::source::Source;
use super::tools::{EnterReportMode, FETCH_RECORD, FetchRecord, Fetched};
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
use crate::text::{self, day, markdown};
use crate::turn::{Engine, Intent, Mode};
use crate::user::UserId;

const FIGURES: Intent = Intent::named("figures");
/// The name under which a turn keeps the figures that it told.
const TOLD: &str = "figures";
const SHORT_FOLLOW_UP_CHARS: usize = 10;

pub struct Usage {
    source: Arc<Source>,
    words: Words,
    writes_reports: bool,
    /// Whether a chat model has the tools to make a report. If not, code makes it.
    has_tools: bool,
    has_examples: bool,
}

/// The answer to a question about the user's own figures.
#[derive(Clone)]
struct Told(String);

impl Usage {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let (assistant, settings) = (&workspace.assistant, &workspace.services.settings);
        let has_tools = assistant.has(FETCH_RECORD) && assistant.has(EnterReportMode.name());
        let own = settings.records.as_ref().or(assistant.records.as_ref());
        Ok(Self {
            source: Arc::new(Source::new(workspace, settings.records_of(assistant))?),
            words: Words::load(workspace.resources())?,
            writes_reports: (has_tools || own.is_some()) && assistant.routing == Routing::React,
            has_tools,
            has_examples: assistant.intents.is_some(),
        })
    }

    /// Those whom a report can be written for, and a message for each row that was left out.
    pub fn users(&self, workspace: &Workspace) -> Result<(Vec<UserId>, Vec<String>)> {
        if !self.writes_reports {
            return Ok(Default::default());
        }
        let (records, _) = self.source.current(workspace)?;
        Ok((records.by_user.keys().cloned().collect(), records.problems.clone()))
    }

    pub fn overview(&self, workspace: &Workspace, month: Option<Month>) -> Result<Overview> {
        let ((records, _), current) = (self.source.current(workspace)?, Month::of(day::today()));
        let month = month.unwrap_or(current);
        let figures = |user| records.figures(user, month, current, &self.source.rules).ok();
        Overview::of(records.by_user.keys().filter_map(figures), month)
    }

    /// `None` unless the message asks for a figure that this user's records have.
    async fn own_figures(&self, turn: &mut ActiveTurn<'_>) -> Result<Option<Told>> {
        let (message, current) = (text::fold(&turn.record.question), Month::of(turn.today));
        let previous = turn
            .history
            .turns
            .last()
            .filter(|_| text::char_count(&message) <= SHORT_FOLLOW_UP_CHARS);
        let earlier = previous
            .and_then(|previous| Vec::deserialize(previous.kept.get(TOLD)?).ok())
            .unwrap_or_default();
        if !self.words.may_ask(&message, current, !earlier.is_empty()) {
            return Ok(None);
        }
        // The documents can still answer, and a report or `doctor` names what is wrong with the file.
        let Ok(records) = self.source.read(turn).await else { return Ok(None) };
        let Some(history) = records.by_user.get(&turn.owner().user) else { return Ok(None) };
        let Some(question) = self.words.read(&message, history, earlier, current)? else {
            return Ok(None);
        };
        turn.record.kept.insert(TOLD.to_owned(), json!(question.names));
        Ok(Some(Told(Teller { history, rules: &self.source.rules, current }.tell(&question))))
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
            tool::call(turn, &FetchRecord(self.source.clone()), arguments).await?;
        }
        let draft = Draft::prepare(turn, &self.source.rules).await?;
        if let Some(chat) = turn.chat().filter(|_| draft.needs_advice()) {
            // A report stands alone, and says the same whatever was discussed before.
            turn.history.forget();
            match model::ask(turn, chat, &Request::new(turn, draft.brief.clone())?).await {
                Ok(reply) => return draft.finish(turn, &reply.text),
                Err(error) => turn.switch_to_builtin(&error.downcast::<Failure>()?),
            }
        }
        turn.record.engine = Engine::Builtin;
        let advice = draft.quote_advice(turn);
        turn.say(&advice);
        draft.finish(turn, &advice)
    }
}

#[async_trait]
impl Skill for Usage {
    fn tools(&self) -> Vec<Box<dyn AnyTool>> {
        vec![Box::new(FetchRecord(self.source.clone())), Box::new(EnterReportMode)]
    }

    fn intents(&self) -> Vec<Intent> {
        Vec::from_iter(self.writes_reports.then_some(REPORT))
    }

    fn claim(&self, reading: &Reading) -> Option<Intent> {
        let month = Month::mentioned_in(reading.message, Month::of(reading.today));
        let is_unclaimed = [Intent::SEARCH, Intent::CHAT].contains(&reading.likeliest);
        let varies = reading.may_vary(&REPORT) && matches!(month, Ok(Some(_))) && is_unclaimed;
        let is_asked = || {
            self.writes_reports
                && !self.has_examples
                && self.words.asks_for_report.are_in(&text::fold(reading.message))
        };
        (varies || is_asked()).then_some(REPORT)
    }

    async fn listen(&self, turn: &mut ActiveTurn<'_>, route: &mut Route) -> Result<()> {
        let wants_whole = self.words.asks_for_report.are_in(&text::fold(&turn.record.question));
        if self.writes_reports
            && !wants_whole
            && turn.record.dialogue.hazard.is_none()
            && let Some(told) = self.own_figures(turn).await?
        {
            turn.scratch.insert(told);
            *route = Route::to(FIGURES);
        }
        Ok(())
    }

    fn needs_no_tools_for(&self, intent: &Intent) -> bool {
        *intent == FIGURES || *intent == REPORT && self.writes_reports && !self.has_tools
    }

    async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Handled> {
        if route.intent == FIGURES {
            let Told(words) =
                turn.scratch.remove().context("the figures were worked out in routing")?;
            turn.say(&markdown::escape_lines(&words));
            (turn.record.dialogue.answer, turn.record.engine) = (Some(words), Engine::Builtin);
            return Ok(Handled::Yes);
        }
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
            let draft = Draft::prepare(turn, &self.source.rules).await?;
            if let Some(Message::ToolResult { text, .. }) = request.messages.last_mut() {
                *text += &format!("\n\n{}", draft.brief);
            }
            turn.scratch.insert(draft);
        }
        // Advice written before the record was even asked for could only be invented.
        request.is_shown = turn.record.tool_calls.iter().any(|call| call.name == FETCH_RECORD);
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
            let (records, _) = self.source.current(workspace)?;
            ensure!(records.problems.is_empty(), records.problems.join("\n"));
            let rows: usize = records.by_user.values().map(|history| history.len()).sum();
            Ok(t!("doctor.record_count", users = records.by_user.len(), rows = rows))
        };
        (self.writes_reports || workspace.assistant.has(FETCH_RECORD))
            .then(|| (t!("doctor.records"), count()))
    }
}
