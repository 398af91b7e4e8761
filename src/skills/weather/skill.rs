//! How questions about the weather, and news of where the user lives, join a turn.

use anyhow::Result;
use async_trait::async_trait;
use serde_json::json;

use super::city::Cities;
use super::home::set_home_city;
use super::reply;
use super::tools::{GetUserLocation, GetWeather};
use crate::agent::{ActiveTurn, AnyTool, Installed, Proposed, Skill, Tool, Workspace, tool};
use crate::answer::Draft;
use crate::dialogue::Message;
use crate::settings::Routing;
use crate::text::day;
use crate::turn::{Engine, Event, Intent, Reason, Turn};

const WEATHER: Intent = Intent::named("weather");

pub struct Weather {
    cities: Cities,
    forecasts: bool,
    remembers_city: bool,
}

/// The message does no more than give this as the user's own city.
pub struct Stated(String);

impl Weather {
    pub fn install(workspace: &Workspace) -> Result<Installed> {
        let assistant = &workspace.assistant;
        let forecasts = assistant.routing == Routing::React && assistant.has(GetWeather.name());
        let skill = Self {
            cities: Cities::load(workspace.resources())?,
            forecasts,
            remembers_city: assistant.has(GetUserLocation.name()),
        };
        Ok(Installed::new(skill)
            .with_intents(forecasts.then_some(WEATHER))
            .with_tools(&[GetWeather.name(), GetUserLocation.name()]))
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
            say_plainly(turn, &t!("builtin.which_city"));
            return Ok(());
        };
        let forecast = tool::call(turn, &GetWeather, json!({"city": city, "date": date})).await?;
        reply::tell(turn, &forecast).await
    }
}

#[async_trait]
impl Skill for Weather {
    type Plan = Stated;

    /// A city that the message gives as the user's own is remembered, whatever else it wants.
    async fn propose(
        &self,
        turn: &mut ActiveTurn<'_>,
        message: &Message,
    ) -> Result<Option<Proposed<Stated>>> {
        let (text, previous) = (message.text.as_str(), turn.history.turns.last());
        let (stated, was_asked) =
            (self.stated_city(text, previous), previous.is_some_and(lacked_city));
        if let Some(city) = stated.clone() {
            turn.emit(Event::Notice(t!("turn.city_noted", city = city)));
            turn.with_memory(move |memory, owner| set_home_city(memory, owner, &city)).await?;
        }
        let names_day_or_city = || {
            matches!(day::mentioned_in(text, turn.today), Ok(Some(_)))
                || self.cities.mentioned_in(text).is_some()
        };
        Ok(match stated {
            Some(_) if self.forecasts && was_asked => Some(Proposed::new(WEATHER, None)),
            Some(city) if !message.names_subject && self.cities.is_all_about(&city, text) => {
                Some(Proposed::new(Intent::CHAT, Some(Stated(city))))
            }
            _ => (message.may_vary(&WEATHER) && names_day_or_city())
                .then(|| Proposed::new(WEATHER, None)),
        })
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        _: &Intent,
        plan: Option<&Stated>,
    ) -> Result<Draft> {
        match plan {
            Some(Stated(city)) => say_plainly(turn, &t!("builtin.city_noted", city = city)),
            None => self.forecast(turn).await?,
        }
        Ok(Draft::other(Reason::Skill))
    }

    async fn tools(&self, _: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        vec![Box::new(GetWeather), Box::new(GetUserLocation)]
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

fn say_plainly(turn: &mut ActiveTurn, words: &str) {
    turn.record.engine = Engine::Builtin;
    turn.say(words);
}
