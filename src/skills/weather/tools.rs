//! The tools that find a place and its weather.

use anyhow::{Context, Result};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::home::home_city;
use super::open_meteo::{Forecast, OpenMeteo};
use crate::agent::{ActiveTurn, NoArguments, Tool};
use crate::text::day;

pub struct GetWeather;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    city: String,
    // A union with null in the schema upsets some servers.
    #[serde(default)]
    #[schemars(with = "String", skip_serializing_if = "Option::is_none")]
    date: Option<String>,
}

#[async_trait]
impl Tool for GetWeather {
    type Arguments = Arguments;
    type Output = Forecast;

    fn name(&self) -> &str {
        "get_weather"
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        Arguments { city, date }: Arguments,
    ) -> Result<Forecast> {
        let (services, today) = (&turn.workspace.services, turn.today);
        let date = match date.filter(|date| !date.trim().is_empty()) {
            Some(written) => day::mentioned_in(&written, today)?
                .with_context(|| t!("day.invalid", text = written))?,
            None => today,
        };
        let service = OpenMeteo { service: &services.settings.weather, http: &services.http };
        service.weather(&city, date, today).await
    }

    /// The licence asks for the credit, and a model may leave it out.
    async fn after_models_call(&self, turn: &mut ActiveTurn<'_>, _: &mut Forecast) {
        turn.notify(t!("weather.credit"));
    }
}

pub struct GetUserLocation;

#[async_trait]
impl Tool for GetUserLocation {
    type Arguments = NoArguments;
    type Output = String;

    fn name(&self) -> &str {
        "get_user_location"
    }

    async fn run(&self, turn: &mut ActiveTurn<'_>, _: NoArguments) -> Result<String> {
        let configured = turn.workspace.services.settings.general.city.clone();
        turn.with_memory(home_city).await?.or(configured).with_context(|| t!("tool.no_city"))
    }
}
