//! A forecast in words, with the assistant's advice for such a day.

use anyhow::Result;
use serde_json::json;

use super::open_meteo::Forecast;
use crate::agent::{self, ActiveTurn, search};
use crate::index::Request;
use crate::passage::Confidence;
use crate::settings::Climate;
use crate::text::{locale, markdown};

const HUMID_PERCENT: f64 = 75.0;
const DRY_PERCENT: f64 = 35.0;
const WET_MILLIMETRES: f64 = 1.0;
const FREEZING_CELSIUS: f64 = 0.0;
const HOT_CELSIUS: f64 = 35.0;

pub async fn tell(turn: &mut ActiveTurn<'_>, forecast: &Forecast) -> Result<()> {
    let (facts, usual) =
        (describe(forecast), turn.workspace.assistant.weather.get(&climate_of(forecast)));
    turn.say(&facts);
    let searched = match usual.and_then(|usual| usual.search.as_ref()) {
        Some(question) => {
            Some(search::run(turn, Request::new(question.get()), Confidence::Found).await?)
        }
        None => None,
    };
    let advice = usual.map(|usual| usual.advice.get().clone());
    let values = [
        ("input", turn.record.question.clone()),
        ("forecast", facts.clone()),
        ("advice", advice.clone().unwrap_or_default()),
        (
            "context",
            searched.as_ref().map(|searched| searched.numbered.clone()).unwrap_or_default(),
        ),
    ];
    let prompt = turn.resources().prompt("prompts/weather.txt", &values)?;
    if agent::advise(turn, prompt, json!([forecast, facts, advice]).to_string()).await?.is_none() {
        advice.inspect(|advice| turn.say(advice));
        searched
            .iter()
            .filter_map(|searched| searched.passages.first())
            .for_each(|passage| turn.quote(passage));
    }
    turn.say(&format!("*{}*", t!("weather.credit")));
    Ok(())
}

fn describe(forecast: &Forecast) -> String {
    let range = forecast.low_celsius.zip(forecast.high_celsius);
    let facts = [
        forecast.conditions.clone(),
        range.map(|(low, high)| t!("weather.temperature", low = low, high = high)),
        forecast.humidity_percent.map(|percent| t!("weather.humidity", percent = percent)),
        forecast.precipitation_mm.map(|depth| t!("weather.precipitation", depth = depth)),
    ];
    t!(
        "weather.summary",
        place = markdown::escape(&forecast.place),
        date = forecast.date,
        facts = locale::list(facts.into_iter().flatten())
    )
}

fn climate_of(forecast: &Forecast) -> Climate {
    let at_least = |figure: Option<f64>, limit| figure.is_some_and(|figure| figure >= limit);
    let below = |figure: Option<f64>, limit| figure.is_some_and(|figure| figure < limit);
    match () {
        _ if below(forecast.low_celsius, FREEZING_CELSIUS) => Climate::Cold,
        _ if at_least(forecast.precipitation_mm, WET_MILLIMETRES) => Climate::Rain,
        _ if at_least(forecast.humidity_percent, HUMID_PERCENT) => Climate::Humid,
        _ if at_least(forecast.high_celsius, HOT_CELSIUS) => Climate::Hot,
        _ if below(forecast.humidity_percent, DRY_PERCENT) => Climate::Dry,
        _ => Climate::Mild,
    }
}
