//! The tools that a usage report is made with.

use std::sync::Arc;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::figures::Figures;
use super::records::{Records, RecordsFile};
use super::rules::Rules;
use crate::agent::{ActiveTurn, NoArguments, Tool, Workspace};
use crate::text::month::Month;
use crate::turn::{Event, Mode};
use crate::user::UserId;

const PROBLEMS_SHOWN: usize = 20;

/// The records fetched in this turn. A model may fetch a second month to compare with.
#[derive(Clone, Default)]
pub struct Fetched(pub Vec<Arc<Figures>>);

/// The current user's record, and nobody else's.
#[derive(Clone, Default)]
pub struct FetchRecord(Arc<RecordsFile>);

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    #[schemars(with = "String")]
    user_id: UserId,
    month: String,
}

impl FetchRecord {
    /// The records as their file now stands, and whether this call read it.
    pub fn records(&self, workspace: &Workspace) -> Result<(Arc<Records>, bool)> {
        let path = workspace.resources().on_disk(&workspace.services.settings.records)?;
        self.0.current(&path, &Rules::load(workspace.resources())?.columns)
    }
}

#[async_trait]
impl Tool for FetchRecord {
    type Arguments = Arguments;
    type Output = Arc<Figures>;

    fn name(&self) -> &str {
        "fetch_external_data"
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, arguments: Arguments) -> Result<Arc<Figures>> {
        let (user, tool) = (&turn.owner().user, self.clone());
        ensure!(arguments.user_id == *user, t!("tool.other_user", user = user));
        let (records, is_fresh) = turn.blocking(move |workspace| tool.records(workspace)).await?;
        if is_fresh {
            let unlisted = records.problems.len().saturating_sub(PROBLEMS_SHOWN);
            let rest = (unlisted > 0).then(|| t!("records.more_problems", count = unlisted));
            for notice in records.problems.iter().take(PROBLEMS_SHOWN).cloned().chain(rest) {
                turn.emit(Event::Notice(notice));
            }
        }
        let (month, rules) = (arguments.month.parse()?, Rules::load(turn.resources())?);
        let figures = Arc::new(records.figures(user, month, Month::of(turn.today), &rules)?);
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
