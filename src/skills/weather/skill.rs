//! How questions about the weather, and news of where the user lives, join a turn.

use anyhow::Result;
use async_trait::async_trait;
use serde_json::json;

use super::city::Cities;
use super::home::set_home_city;
use super::reply;
use super::tools::{GetUserLocation, GetWeather};
use crate::agent::{ActiveTurn, AnyTool, Handled, Reading, Route, Skill, Tool, Workspace, tool};
use crate::settings::Routing;
use crate::text::day;
use crate::turn::{Event, Intent, Turn};

const WEATHER: Intent = Intent::named("weather");

pub struct Weather {
    cities: Cities,
    forecasts: bool,
    remembers_city: bool,
}

/// The city that this turn's message gave as the user's own.
#[derive(Clone)]
struct Stated(String);

impl Weather {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let assistant = &workspace.assistant;
        Ok(Self {
            cities: Cities::load(workspace.resources())?,
            forecasts: assistant.routing == Routing::React && assistant.has(GetWeather.name()),
            remembers_city: assistant.has(GetUserLocation.name()),
        })
    }

    fn stated_city(&self, message: &str, previous: Option<&Turn>) -> Option<String> {
        let was_asked = previous.is_some_and(lacked_city);
        self.remembers_city.then(|| self.cities.stated_in(message, was_asked))?
    }

    async fn forecast(&self, turn: &mut ActiveTurn<'_>) -> Result<()> {
        // "那明天呢" keeps the city of the weather question before it, and "上海呢" keeps its day.
        let earlier = turn.history.turns.iter().rev().take_while(|earlier| earlier.is(&WEATHER));
        let mut messages = vec![turn.record.question.clone()];
        messages.extend(earlier.map(|earlier| earlier.question.clone()));
        let date =
            messages.iter().find_map(|message| day::mentioned_in(message, turn.today).transpose());
        let date = date.transpose()?.unwrap_or(turn.today);
        let city = match messages.iter().find_map(|message| self.cities.mentioned_in(message)) {
            Some(city) => Ok(city),
            None => tool::call(turn, &GetUserLocation, json!({})).await,
        };
        let Ok(city) = city else {
            turn.say(&t!("builtin.which_city"));
            return Ok(());
        };
        let forecast = tool::call(turn, &GetWeather, json!({"city": city, "date": date})).await?;
        reply::tell(turn, &forecast).await
    }
}

#[async_trait]
impl Skill for Weather {
    fn tools(&self) -> Vec<Box<dyn AnyTool>> {
        vec![Box::new(GetWeather), Box::new(GetUserLocation)]
    }

    fn intents(&self) -> Vec<Intent> {
        Vec::from_iter(self.forecasts.then_some(WEATHER))
    }

    fn claim(&self, reading: &Reading) -> Option<Intent> {
        let Reading { message, previous, today, .. } = *reading;
        let names_day_or_city = || {
            matches!(day::mentioned_in(message, today), Ok(Some(_)))
                || self.cities.mentioned_in(message).is_some()
        };
        match self.stated_city(message, previous) {
            Some(_) if self.forecasts && previous.is_some_and(lacked_city) => Some(WEATHER),
            Some(city) if !reading.names_subject && self.cities.is_all_about(&city, message) => {
                Some(Intent::CHAT)
            }
            _ => (reading.may_vary(&WEATHER) && names_day_or_city()).then_some(WEATHER),
        }
    }

    async fn listen(&self, turn: &mut ActiveTurn<'_>, _: &mut Route) -> Result<()> {
        if let Some(city) = self.stated_city(&turn.record.question, turn.history.turns.last()) {
            set_home_city(turn.memory(), turn.owner(), &city)?;
            turn.emit(Event::Notice(t!("turn.city_noted", city = city)));
            turn.scratch.insert(Stated(city));
        }
        Ok(())
    }

    async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Handled> {
        match turn.scratch.remove() {
            _ if route.intent == WEATHER => self.forecast(turn).await?,
            Some(Stated(city)) if route.intent == Intent::CHAT => {
                turn.say(&t!("builtin.city_noted", city = city))
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }
}

/// Whether the assistant needed a city in this turn and had none.
fn lacked_city(turn: &Turn) -> bool {
    let succeeded = |tool: &str| {
        let call = turn.tool_calls.iter().rfind(|call| call.name == tool)?;
        call.outcome.as_ref().map(|outcome| outcome.ok)
    };
    succeeded(GetWeather.name()).is_none()
        && (turn.is(&WEATHER) || succeeded(GetUserLocation.name()) == Some(false))
}
