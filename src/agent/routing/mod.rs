//! Works out what a message wants, and what to search for. Only `by_model` needs a chat model.

mod by_model;
pub mod city;
mod classifier;
mod follow_up;
mod statements;

use std::sync::OnceLock;

use anyhow::Result;
use classifier::Classifier;
use indexmap::IndexMap;

use super::active::ActiveTurn;
use super::{Agent, safety};
use crate::mastery::Mastery;
use crate::passage::Passage;
use crate::search::Library;
use crate::settings::resources::Resources;
use crate::settings::{Assistant, Routing, ToolName};
use crate::text::month::Month;
use crate::text::{self, day};
use crate::turn::{Intent, Turn};

/// The router reads this much of a message. Anything longer is a question.
const MAX_ROUTED_CHARS: usize = 200;
const SHORT_FOLLOW_UP_CHARS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub intent: Intent,
    /// The message, made to stand alone.
    pub query: String,
    /// Passages that the user says did not help.
    pub except: Vec<Passage>,
    pub progress: IndexMap<String, Mastery>,
    pub stated_city: Option<String>,
}

pub struct Router {
    examples: Vec<(String, Intent)>,
    by_spelling: OnceLock<Classifier>,
    by_meaning: OnceLock<Classifier>,
}

impl Router {
    pub fn load(resources: &Resources, assistant: &Assistant) -> Result<Self> {
        let file = assistant
            .intents
            .as_ref()
            .map(|file| resources.yaml::<IndexMap<Intent, Vec<String>>>(file));
        let can_do = |intent: &Intent| match (intent, assistant.routing) {
            (Intent::Search | Intent::Chat, _) => true,
            (Intent::Weather, routing) => {
                routing == Routing::React && assistant.has(ToolName::GetWeather)
            }
            (Intent::Report, Routing::React) => assistant.writes_usage_reports(),
            (_, routing) => routing == Routing::Intent,
        };
        let groups = file.transpose()?.into_iter().flatten().filter(|(intent, _)| can_do(intent));
        let examples = groups
            .flat_map(|(intent, texts)| texts.into_iter().map(move |text| (text, intent)))
            .collect();
        Ok(Self { examples, by_spelling: OnceLock::new(), by_meaning: OnceLock::new() })
    }

    pub fn learn_meanings(&self, library: &Library) -> Result<()> {
        let texts: Vec<&str> = self.examples.iter().map(|(text, _)| text.as_str()).collect();
        if self.by_meaning.get().is_none()
            && let Some(vectors) = library.phrase_vectors(&texts)?
        {
            self.by_meaning.get_or_init(|| Classifier::train(&self.examples, vectors));
        }
        Ok(())
    }

    /// The likeliest intent first.
    fn rank(&self, message: &str, library: &Library) -> Vec<Intent> {
        if text::char_count(message) > MAX_ROUTED_CHARS {
            return Vec::new();
        }
        let embedded = || {
            Some((
                self.by_meaning.get()?,
                library.models.embedder()?.queries(&[message]).ok()?.concat(),
            ))
        };
        let by_spelling = || {
            (
                self.by_spelling.get_or_init(|| Classifier::train(&self.examples, Vec::new())),
                Vec::new(),
            )
        };
        let (classifier, vector) = embedded().unwrap_or_else(by_spelling);
        classifier.rank(message, vector)
    }
}

impl ActiveTurn<'_> {
    pub async fn route(&mut self) -> Result<Route> {
        let (message, earlier, today) =
            (self.turn.question.clone(), self.history.turns.clone(), self.today);
        let mut route =
            self.blocking(move |agent| Ok(agent.route(&message, &earlier, today))).await?;

        if let Some(chat) = self.chat().filter(|_| self.agent.assistant.routing == Routing::Intent)
        {
            route = self.route_by_model(chat, &route).await?.unwrap_or(route);
        }
        Ok(route)
    }
}

impl Agent {
    pub(super) fn route(&self, message: &str, earlier: &[Turn], today: jiff::civil::Date) -> Route {
        let previous = earlier.last();
        let follow_up = follow_up::resolve(message, earlier, &|text| self.subjects_in(text));
        let awaits_city = previous.is_some_and(city::was_asked_in);
        let stated_city = city::stated_in(message, awaits_city)
            .filter(|_| self.assistant.has(ToolName::GetUserLocation));
        let ranked = self.router.rank(message, &self.library);
        let mut intent = ranked.first().copied().unwrap_or(Intent::Search);
        let mut progress = IndexMap::new();
        if self.assistant.routing == Routing::Intent {
            (intent, progress) = statements::refine(&self.curriculum, message, &ranked);
        }

        // "那后天呢" means nothing alone; it repeats the request before it with one thing changed.
        let is_short = text::char_count(message) <= SHORT_FOLLOW_UP_CHARS
            && self.subjects_in(message).is_empty();
        let names_day = matches!(day::mentioned_in(message, today), Ok(Some(_)));
        let names_month = matches!(Month::mentioned_in(message, Month::of(today)), Ok(Some(_)));
        let intent = match previous.and_then(|turn| turn.intent) {
            _ if safety::advice(&self.assistant.safety, message).is_some() => Intent::Search,
            _ if awaits_city && stated_city.is_some() => Intent::Weather,
            _ if stated_city.is_some() && city::is_all_about_place(message) => Intent::Chat,
            Some(Intent::Weather)
                if is_short && (names_day || city::mentioned_in(message).is_some()) =>
            {
                Intent::Weather
            }
            Some(Intent::Report) if is_short && names_month && intent != Intent::Weather => {
                Intent::Report
            }
            Some(Intent::Search)
                if follow_up.is_certain
                    && progress.is_empty()
                    && intent != Intent::Recommend
                    && !names_day
                    && !names_month =>
            {
                Intent::Search
            }
            _ => intent,
        };
        Route { intent, query: follow_up.query, except: follow_up.except, progress, stated_city }
    }

    /// What a text is about, in the manual's words.
    fn subjects_in(&self, text: &str) -> Vec<String> {
        let folded = text::fold(text);
        let named = |text: &str| -> Vec<String> {
            let subjects = self.assistant.subjects.iter().map(|subject| text::fold(subject));
            subjects
                .filter(|subject| {
                    text.match_indices(subject)
                        .any(|(at, _)| text::is_whole_word(text, at..at + subject.len()))
                })
                .collect()
        };
        let mut subjects = named(&folded);
        subjects.extend(
            self.curriculum
                .mentions(&folded)
                .into_iter()
                .map(|(range, _)| folded[range].to_owned()),
        );
        subjects.extend(
            regex!(r"(?-u:\b)[a-z]-?[0-9]{1,3}(?-u:\b)")
                .find_iter(&folded)
                .map(|code| code.as_str().to_owned()),
        );
        if subjects.is_empty() {
            subjects = named(&self.library.synonyms.manual_terms(&folded).join(" "));
        }
        let all = subjects.clone();
        subjects.retain(|subject| {
            !all.iter().any(|longer| longer != subject && longer.contains(subject))
        });
        subjects.dedup();
        subjects
    }
}
