//! The tools that a usage report is made with.

use std::sync::Arc;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::figures::Figures;
use super::source::Source;
use crate::agent::{ActiveTurn, NoArguments, Tool};
use crate::text::month::Month;
use crate::turn::{Event, Mode, Turn};
use crate::user::UserId;

pub const FETCH_RECORD: &str = "fetch_external_data";

/// The current user's record, and nobody else's.
pub struct FetchRecord(pub Arc<Source>);

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    #[schemars(with = "String")]
    user_id: UserId,
    month: String,
}

#[async_trait]
impl Tool for FetchRecord {
    type Arguments = Arguments;
    type Output = Arc<Figures>;

    fn name(&self) -> &str {
        FETCH_RECORD
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, arguments: Arguments) -> Result<Arc<Figures>> {
        let user = &turn.owner().user;
        ensure!(arguments.user_id == *user, t!("tool.other_user", user = user));
        let (records, month) = (self.0.read(turn).await?, arguments.month.parse()?);
        let figures =
            Arc::new(records.figures(user, month, Month::of(turn.today), &self.0.rules)?);
        turn.is_handed_over = turn.record.mode == Mode::Report;
        Ok(figures)
    }

    fn is_offered_in(&self, _: Mode) -> bool {
        true
    }
}

pub struct EnterReportMode;

#[async_trait]
impl Tool for EnterReportMode {
    type Arguments = NoArguments;
    type Output = String;

    fn name(&self) -> &str {
        "fill_context_for_report"
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, _: NoArguments) -> Result<String> {
        turn.emit(Event::ModeChanged(Mode::Report));
        turn.is_handed_over = fetched_months(turn.record).next().is_some();
        Ok(t!("tool.report_mode"))
    }
}

/// The months whose records this turn has fetched.
pub fn fetched_months(turn: &Turn) -> impl Iterator<Item = Month> {
    let succeeded = turn.tool_calls.iter().filter(|call| {
        call.name == FETCH_RECORD && call.outcome.as_ref().is_some_and(|outcome| outcome.ok)
    });
    succeeded.filter_map(|call| call.arguments["month"].as_str()?.parse().ok())
}
