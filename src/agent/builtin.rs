//! The engine that needs no key. It calls the same tools, and quotes where a model would write.

use anyhow::Result;
use serde_json::json;

use super::active::ActiveTurn;
use super::routing::{Route, city};
use crate::passage::{Confidence, Passage};
use crate::text::{self, day, locale, markdown};
use crate::turn::Intent;
use crate::weather::Weather;

const HUMID_PERCENT: f64 = 75.0;
const DRY_PERCENT: f64 = 35.0;
const WET_MILLIMETRES: f64 = 1.0;
const FREEZING_CELSIUS: f64 = 0.0;
const HOT_CELSIUS: f64 = 35.0;

impl ActiveTurn<'_> {
    pub async fn answer_locally(&mut self, route: &Route) -> Result<()> {
        match route.intent {
            Intent::Report => return self.report_for_message().await,
            Intent::Weather => return self.advise_on_weather().await,
            Intent::Recommend | Intent::Update | Intent::UpdateRecommend => {
                return self.list_next_steps().await;
            }
            Intent::Chat => self.make_small_talk(route),
            Intent::Search => {
                // A model that failed midway may have searched already.
                let confidence = match self.turn.confidence {
                    Some(confidence) => confidence,
                    None => self.search(&route.query, &route.except).await?.confidence,
                };
                self.quote(confidence, route);
            }
        }
        Ok(())
    }

    /// Answers from the turn's sources.
    pub fn quote(&mut self, confidence: Confidence, route: &Route) {
        let sources = self.turn.sources.iter().map(|hit| hit.passage.clone());
        let passages: Vec<(usize, Passage)> = (1..).zip(sources).collect();
        let is_repeat = !route.except.is_empty();
        match (confidence, passages.split_first()) {
            (Confidence::None, _) | (_, None) => {
                self.say(&t!(if is_repeat { "builtin.exhausted" } else { "builtin.not_covered" }))
            }
            (Confidence::Found, Some(((number, best), others))) => {
                if is_repeat {
                    self.say(&t!("builtin.next_steps"));
                }
                self.say(&quotation(*number, best));
                if !others.is_empty() {
                    let titles = others.iter().map(|(number, passage)| {
                        format!(
                            "\n- {} [{number}]",
                            markdown::escape(&text::excerpt(passage.title(), 40))
                        )
                    });
                    self.say(&(t!("builtin.related") + &titles.collect::<String>()));
                }
            }
            (Confidence::Uncertain, _) => {
                self.say(&t!(if is_repeat { "builtin.next_steps" } else { "builtin.closest" }));
                for (number, passage) in &passages {
                    self.say(&quotation(*number, passage));
                }
            }
        }
    }

    fn make_small_talk(&mut self, route: &Route) {
        let message = text::fold(&self.turn.question);
        let reply = match &route.stated_city {
            Some(city) => t!("builtin.city_noted", city = city),
            None if regex!("人工|真人|human").is_match(&message) => t!("builtin.human"),
            None if regex!("谢|多亏|thank").is_match(&message) => t!("builtin.welcome"),
            None if regex!("再见|拜拜|晚安|bye").is_match(&message) => t!("builtin.goodbye"),
            None => self.agent.assistant.introduction.get().clone(),
        };
        self.say(&reply);
    }

    async fn advise_on_weather(&mut self) -> Result<()> {
        // "那明天呢" keeps the city of the weather question before it, and "上海呢" keeps its day.
        let earlier =
            self.history.turns.iter().rev().take_while(|turn| turn.intent == Some(Intent::Weather));
        let mut messages = vec![self.turn.question.clone()];
        messages.extend(earlier.map(|turn| turn.question.clone()));
        let date = messages
            .iter()
            .find_map(|message| day::mentioned_in(message, self.today).transpose())
            .transpose()?;
        let city = messages.iter().find_map(|message| city::mentioned_in(message));
        let Some(city) = city.or_else(|| self.get_user_location(json!({})).ok()) else {
            self.say(&t!("builtin.which_city"));
            return Ok(());
        };
        let weather =
            self.get_weather(json!({"city": city, "date": date.unwrap_or(self.today)})).await?;
        self.say(&describe(&weather));
        let (advice, query) = advice_for(&weather);
        self.say(&t!(advice));
        if let Some(query) = query {
            let searched = self.search(&t!(query), &[]).await?;
            if let Some((number, passage)) =
                searched.passages.first().filter(|_| searched.confidence == Confidence::Found)
            {
                self.say(&quotation(*number, passage));
            }
        }
        self.say(&format!("*{}*", t!("weather.credit")));
        Ok(())
    }
}

fn quotation(number: usize, passage: &Passage) -> String {
    let body = passage.body();
    if body.len() < passage.text.trim().len() {
        return format!("**{}** [{number}]\n\n{body}", markdown::escape(passage.title()));
    }
    // After a code fence or a table row, the mark needs a paragraph of its own.
    format!("{body}{}[{number}]", if body.ends_with(['`', '|']) { "\n\n" } else { " " })
}

fn describe(weather: &Weather) -> String {
    let facts = [
        weather.conditions.clone(),
        weather
            .low_celsius
            .zip(weather.high_celsius)
            .map(|(low, high)| t!("weather.temperature", low = low, high = high)),
        weather.humidity_percent.map(|percent| t!("weather.humidity", percent = percent)),
        weather.precipitation_mm.map(|depth| t!("weather.precipitation", depth = depth)),
    ];
    t!(
        "weather.summary",
        place = markdown::escape(&weather.place),
        date = weather.date,
        facts = locale::list(facts.into_iter().flatten())
    )
}

/// The keys of the advice, and of a question that finds more of it in the knowledge base.
fn advice_for(weather: &Weather) -> (&'static str, Option<&'static str>) {
    let at_least = |figure: Option<f64>, limit| figure.is_some_and(|figure| figure >= limit);
    let below = |figure: Option<f64>, limit| figure.is_some_and(|figure| figure < limit);
    match weather {
        _ if below(weather.low_celsius, FREEZING_CELSIUS) => {
            ("advice.cold", Some("advice.cold_query"))
        }
        _ if at_least(weather.precipitation_mm, WET_MILLIMETRES) => {
            ("advice.rain", Some("advice.rain_query"))
        }
        _ if at_least(weather.humidity_percent, HUMID_PERCENT) => {
            ("advice.humid", Some("advice.humid_query"))
        }
        _ if at_least(weather.high_celsius, HOT_CELSIUS) => {
            ("advice.hot", Some("advice.hot_query"))
        }
        _ if below(weather.humidity_percent, DRY_PERCENT) => {
            ("advice.dry", Some("advice.dry_query"))
        }
        _ => ("advice.mild", None),
    }
}
