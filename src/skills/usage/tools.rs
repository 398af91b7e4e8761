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
use crate::turn::{Event, Mode};
use crate::user::UserId;

pub const FETCH_RECORD: &str = "fetch_external_data";

/// The records fetched in this turn. A model may fetch a second month to compare with.
#[derive(Clone, Default)]
pub struct Fetched(pub Vec<Arc<Figures>>);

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
        turn.scratch.get_or_insert_default::<Fetched>().0.push(figures.clone());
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
        Ok(t!("tool.report_mode"))
    }
}
