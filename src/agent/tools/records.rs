//! `fetch_external_data`: the current user's usage record, and nobody else's.

use std::sync::Arc;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::ActiveTurn;
use crate::report::{Figures, Rules};
use crate::settings::ToolName;
use crate::text::month::Month;
use crate::turn::Event;
use crate::user::UserId;

const PROBLEMS_SHOWN: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    #[schemars(with = "String")]
    user_id: UserId,
    month: String,
}

impl ActiveTurn<'_> {
    pub async fn fetch_external_data(&mut self, arguments: Value) -> Result<Arc<Figures>> {
        let call = self.start_tool(ToolName::FetchExternalData, &arguments);
        let figures = self.fetch(arguments).await;
        self.finish_tool(call, &figures);
        self.fetched.extend(figures.as_ref().ok().cloned());
        figures
    }

    async fn fetch(&mut self, arguments: Value) -> Result<Arc<Figures>> {
        let Arguments { user_id, month } = super::parse(arguments)?;
        ensure!(user_id == self.owner().user, t!("tool.other_user", user = self.owner().user));
        let (records, is_fresh) = self.blocking(|agent| agent.services.records()).await?;
        if is_fresh {
            let unlisted = records.problems.len().saturating_sub(PROBLEMS_SHOWN);
            let rest = (unlisted > 0).then(|| t!("records.more_problems", count = unlisted));
            for notice in records.problems.iter().take(PROBLEMS_SHOWN).cloned().chain(rest) {
                self.emit(Event::Notice(notice));
            }
        }
        let rules = Rules::load(self.resources())?;
        records.figures(&user_id, month.parse()?, Month::of(self.today), &rules).map(Arc::new)
    }
}
