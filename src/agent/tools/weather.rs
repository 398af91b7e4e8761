//! `get_weather`.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::ActiveTurn;
use crate::settings::ToolName;
use crate::text::day;
use crate::weather::{OpenMeteo, Weather};

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    city: String,
    // A union with null in the schema upsets some servers.
    #[serde(default)]
    #[schemars(with = "String", skip_serializing_if = "Option::is_none")]
    date: Option<String>,
}

impl ActiveTurn<'_> {
    pub async fn get_weather(&mut self, arguments: Value) -> Result<Weather> {
        let call = self.start_tool(ToolName::GetWeather, &arguments);
        let (services, today) = (&self.agent.services, self.today);
        let look_up = async {
            let Arguments { city, date } = super::parse(arguments)?;
            let date = match date.filter(|date| !date.trim().is_empty()) {
                Some(written) => day::mentioned_in(&written, today)?
                    .with_context(|| t!("day.invalid", text = written))?,
                None => today,
            };
            OpenMeteo { service: &services.settings.weather, http: &services.http }
                .weather(&city, date, today)
                .await
        };
        let weather = look_up.await;
        self.finish_tool(call, &weather);
        weather
    }
}
