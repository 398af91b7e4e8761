//! How usage reports join a turn, with either engine.

use std::sync::Arc;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use super::overview::Overview;
use super::question::Words;
use super::reply::Teller;
use super::report::Report;
use super::source::Source;
use super::tools::{self, EnterReportMode, FETCH_RECORD, FetchRecord};

use crate::agent::{
    ActiveTurn, AnyTool, GetCurrentMonth, GetUserId, Installed, Proposed, Skill, Tool, Workspace,
    tool,
};
use crate::answer::Draft;
use crate::dialogue::Message;

use crate::settings::Routing;
use crate::text::month::Month;
use crate::text::{self, day};
use crate::turn::{Claim, Engine, Intent, Mode, Reason, Support, Verdict};
use crate::user::UserId;

const FIGURES: Intent = Intent::named("figures");
/// The name under which a turn keeps the figures that it told.
const TOLD: &str = "figures";
const SHORT_FOLLOW_UP_CHARS: usize = 10;

pub struct Usage {
    source: Arc<Source>,
    words: Words,
    writes_reports: bool,

    has_examples: bool,
}

/// The answer to a question about the user's own figures.
pub struct Told {
    /// Of the figures that were asked for.
    names: Vec<String>,
    words: String,
}

impl Usage {
    pub fn install(workspace: &Workspace) -> Result<Installed> {
        let (assistant, settings) = (&workspace.assistant, &workspace.services.settings);
        let (tools, records) =
            ([FETCH_RECORD, EnterReportMode.name()], settings.records_of(assistant));
        let has_records = records.is_some() || tools.iter().all(|tool| assistant.has(tool));
        let writes_reports = has_records && assistant.routing == Routing::React;
        let skill = Self {
            source: Arc::new(Source::new(workspace, records)?),
            words: Words::load(workspace.resources())?,
            writes_reports,
            has_examples: assistant.intents.is_some(),
        };
        Ok(Installed::new(skill)
            .with_intents(writes_reports.then_some(Intent::REPORT))
            .with_tools(&tools))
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
        let words = Teller { history, rules: &self.source.rules, current }.tell(&question);
        Ok(Some(Told { names: question.names, words }))
    }

    /// Runs the steps that a chat model has not, with one more request at most.
    async fn write_report(&self, turn: &mut ActiveTurn<'_>) -> Result<()> {
        let (current, user) = (Month::of(turn.today), &turn.owner().user);
        let fetched: Vec<Month> = tools::fetched_months(turn.record).collect();
        let month = Month::mentioned_in(&turn.record.question, current)?
            .or(fetched.first().copied())
            .unwrap_or(current);
        if fetched.is_empty() {
            tool::call(turn, &GetUserId, json!({})).await?;
            tool::call(turn, &GetCurrentMonth, json!({})).await?;
        }
        if turn.record.mode != Mode::Report {
            tool::call(turn, &EnterReportMode, json!({})).await?;
        }
        let figures = match fetched.contains(&month) {
            true => Arc::new(self.source.read(turn).await?.figures(
                user,
                month,
                current,
                &self.source.rules,
            )?),
            false => {
                tool::call(
                    turn,
                    &FetchRecord(self.source.clone()),
                    json!({"user_id": user, "month": month}),
                )
                .await?
            }
        };
        let report = Report::prepare(turn, figures, &self.source.rules).await?;
        // A report stands alone, and says the same whatever was discussed before.
        turn.history.forget();
        let advice = report.advise(turn).await?;
        report.finish(turn, &advice)
    }

    pub fn check(&self, workspace: &Workspace) -> Option<(String, Result<String>)> {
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

#[async_trait]
impl Skill for Usage {
    type Plan = Told;

    async fn propose(
        &self,
        turn: &mut ActiveTurn<'_>,
        message: &Message,
    ) -> Result<Option<Proposed<Told>>> {
        if !self.writes_reports {
            return Ok(None);
        }
        let wants_whole = self.words.asks_for_report.are_in(&message.folded);
        if !wants_whole && let Some(told) = self.own_figures(turn).await? {
            return Ok(Some(Proposed::new(FIGURES, Some(told))));
        }
        let names_month =
            matches!(Month::mentioned_in(&message.text, Month::of(turn.today)), Ok(Some(_)));
        let is_unclaimed = [Intent::SEARCH, Intent::CHAT].contains(&message.likeliest);
        let varies = message.may_vary(&Intent::REPORT) && names_month && is_unclaimed;
        Ok((varies || wants_whole && !self.has_examples)
            .then(|| Proposed::new(Intent::REPORT, None)))
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        _: &Intent,
        plan: Option<&Told>,
    ) -> Result<Draft> {
        let Some(Told { names, words }) = plan else {
            return self.write_report(turn).await.map(|()| Draft::other(Reason::Skill));
        };
        let verdict = Verdict::answer(vec![Claim::new(
            words.clone(),
            Support::Tool(FETCH_RECORD.to_owned()),
        )]);
        turn.record.kept.insert(TOLD.to_owned(), json!(names));
        turn.record.engine = Engine::Builtin;
        turn.say_verdict(&verdict, false);
        Ok(Draft { verdict, ..Draft::other(Reason::OwnFigures) })
    }

    async fn tools(&self, _: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        vec![Box::new(FetchRecord(self.source.clone())), Box::new(EnterReportMode)]
    }
}
