//! What can open over the conversation: a page to read, a list to choose from, or a board.

use serde_json::Value;

use super::board::Board;
use super::message::{Action, Excerpt};
use super::request::{Request, View};
use crate::app::{Offered, Profile};
use crate::turn::ToolCall;
use crate::user::UserId;

pub enum Overlay {
    Page(Page),
    Picker(Picker),
    Board(Box<Board>),
}

pub struct Page {
    pub title: String,
    pub body: Body,
    /// `None` until it is first drawn, which puts the part that matters in view.
    pub scroll: Option<usize>,
}

pub enum Body {
    Help,
    Source(Box<Excerpt>),
    /// Headings, each with plain text.
    Sections(Vec<(String, String)>),
}

pub struct Picker {
    pub title: String,
    pub filter: String,
    pub choices: Vec<Choice>,
    pub selected: usize,
    /// Conversations are searched in full by the backend; other lists are filtered here.
    pub lists_conversations: bool,
    /// Whether Delete has been pressed once on the selected choice.
    pub is_confirming: bool,
}

pub struct Choice {
    pub label: String,
    pub detail: String,
    /// `None` just closes the list.
    pub action: Option<Action>,
    pub delete: Option<Action>,
}

impl Choice {
    pub fn new(label: impl Into<String>, action: impl Into<Action>) -> Self {
        Self {
            label: label.into(),
            detail: String::new(),
            action: Some(action.into()),
            delete: None,
        }
    }
}

impl Picker {
    /// Folders that have been used, the way to a new one, and the assistants.
    pub fn of_desks(desks: &[Offered], current: &str) -> Self {
        let choice = |desk: &Offered| Choice {
            detail: match &desk.folder {
                _ if desk.is_sample => t!("desks.sample"),
                _ if desk.name == current => t!("desks.open_now"),
                Some(folder) => folder.display().to_string(),
                None => desk.name.clone(),
            },
            ..Choice::new(&desk.title, Request::SwitchDesk(desk.name.clone()))
        };
        let (recent, rest): (Vec<_>, Vec<_>) =
            desks.iter().partition(|desk| desk.is_chosen || desk.folder.is_some());
        let browse = Request::Show(View::Folders(".".into()), String::new());
        let new = Choice {
            detail: t!("desks.own_documents"),
            ..Choice::new(t!("desks.choose_folder"), browse)
        };
        let choices =
            recent.into_iter().map(choice).chain([new]).chain(rest.into_iter().map(choice));
        Self::new(t!("desks.title"), choices.collect())
    }

    pub fn new(title: String, choices: Vec<Choice>) -> Self {
        Self {
            title,
            filter: String::new(),
            choices,
            selected: 0,
            lists_conversations: false,
            is_confirming: false,
        }
    }

    pub fn shown(&self) -> Vec<&Choice> {
        let filter = self.filter.to_lowercase();
        self.choices
            .iter()
            .filter(|choice| {
                self.lists_conversations || choice.label.to_lowercase().contains(&filter)
            })
            .collect()
    }
}

impl Page {
    pub fn new(title: String, body: Body) -> Self {
        Self { title, body, scroll: None }
    }

    pub fn of_tool_call(call: &ToolCall) -> Self {
        let pretty = |value: &Value| format!("{value:#}");
        let mut sections = vec![(t!("page.arguments"), pretty(&call.arguments))];
        if let Some(outcome) = &call.outcome {
            let time = outcome.timings.map_or_else(
                || format!("{} ms", outcome.milliseconds),
                |timings| timings.explain(),
            );
            sections.push((t!("page.time"), time));
            let ranks: Vec<String> = outcome
                .ranks
                .iter()
                .map(|(place, stages)| format!("{place}\n  {}", stages.explain()))
                .collect();
            sections.extend((!ranks.is_empty()).then(|| (t!("page.ranks"), ranks.join("\n"))));
            sections.push((
                t!("page.result"),
                serde_json::from_str(&outcome.result)
                    .map_or_else(|_| outcome.result.clone(), |json| pretty(&json)),
            ));
        }
        Self::new(call.name.clone(), Body::Sections(sections))
    }

    pub fn of_profile(user: &UserId, profile: &Profile) -> Self {
        let mut sections =
            vec![(t!("page.city"), profile.city.clone().unwrap_or_else(|| "—".to_owned()))];
        let topics: Vec<String> = profile
            .topics
            .iter()
            .map(|(topic, mastery)| format!("{topic}  {}", mastery.label()))
            .collect();
        sections.extend((!topics.is_empty()).then(|| (t!("panel.progress"), topics.join("\n"))));
        sections.push((t!("page.correcting"), t!("page.how_to_correct")));
        Self::new(t!("screen.user", user = user), Body::Sections(sections))
    }
}
