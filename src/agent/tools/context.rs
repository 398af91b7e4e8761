//! The tools that take no arguments.

use anyhow::{Context, Result};
use serde_json::Value;

use super::ActiveTurn;
use crate::settings::ToolName;
use crate::text::month::Month;
use crate::turn::{Event, Mode};
use crate::user::UserId;

impl ActiveTurn<'_> {
    pub fn get_user_id(&mut self, arguments: Value) -> UserId {
        let call = self.start_tool(ToolName::GetUserId, &arguments);
        let user = self.owner().user.clone();
        self.finish_tool(call, &Ok(&user));
        user
    }

    pub fn get_user_location(&mut self, arguments: Value) -> Result<String> {
        let call = self.start_tool(ToolName::GetUserLocation, &arguments);
        let services = &self.agent.services;
        let city = services.memory.profile(self.owner()).and_then(|profile| {
            profile
                .city
                .or_else(|| services.settings.general.city.clone())
                .with_context(|| t!("tool.no_city"))
        });
        self.finish_tool(call, &city);
        city
    }

    pub fn get_current_month(&mut self, arguments: Value) -> Month {
        let call = self.start_tool(ToolName::GetCurrentMonth, &arguments);
        let month = Month::of(self.today);
        self.finish_tool(call, &Ok(month));
        month
    }

    pub fn fill_context_for_report(&mut self, arguments: Value) {
        let call = self.start_tool(ToolName::FillContextForReport, &arguments);
        self.emit(Event::ModeChanged(Mode::Report));
        self.finish_tool(call, &Ok(t!("tool.report_mode")));
    }
}
