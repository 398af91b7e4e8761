//! The record of one question and its answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::check::Check;
use super::decision::Decision;
use super::intent::Intent;
use crate::audience::Restriction;
use crate::passage::{Hit, Timings};

/// Stored as JSON in the user database, so a new field needs a default.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Turn {
    pub question: String,
    pub reply: String,
    pub reasoning: String,
    pub engine: Engine,
    pub outcome: Outcome,
    pub error: Option<String>,
    pub intent: Option<Intent>,

    pub mode: Mode,

    pub tool_calls: Vec<ToolCall>,
    /// What the reply cites and then what it offers; number 1 is the first.
    pub sources: Vec<Hit>,
    /// The best matches of its question, whether or not the reply uses them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closest: Vec<Closest>,
    /// The strictest of all that the reply may draw on.
    pub restriction: Option<Restriction>,
    pub decision: Decision,
    /// `None` if no chat model drafted the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    pub document: Option<Document>,
    pub usage: Option<Usage>,
    pub notices: Vec<String>,
    /// A provider's moderation refused it, so it must never be sent to a model again.
    pub withheld: bool,
    /// What skills keep with the turn, each under a name of its own.
    #[serde(flatten)]
    pub kept: Map<String, Value>,
}

impl Turn {
    /// The answer at its best: a finished document has lost any remarks made on the way to it.
    pub fn text(&self) -> &str {
        self.document.as_ref().map_or(&self.reply, |document| &document.markdown)
    }

    /// The question as it was searched, which for a follow-up is more than was typed.
    pub fn topic(&self) -> &str {
        self.decision.topic.as_ref().unwrap_or(&self.question)
    }

    /// The reply without a draft that was withdrawn.
    pub fn standing_reply(&self) -> String {
        let Some(Check::Withdrawn { shown, .. }) = &self.check else { return self.reply.clone() };
        [self.reply.get(..shown.start), self.reply.get(shown.end..)]
            .into_iter()
            .flatten()
            .collect::<String>()
            .trim_start()
            .to_owned()
    }

    /// The text without a draft that was withdrawn.
    pub fn standing_text(&self) -> String {
        self.document
            .as_ref()
            .map_or_else(|| self.standing_reply(), |document| document.markdown.clone())
    }

    pub fn is(&self, intent: &Intent) -> bool {
        self.intent.as_ref() == Some(intent)
    }

    /// The sources by number. A document lists its own.
    pub fn cited_sources(&self) -> impl Iterator<Item = (usize, &Hit)> {
        (1..).zip(&self.sources).filter(|_| self.document.is_none())
    }

    /// Whether the reply must not be sent to a customer.
    pub fn is_staff_only(&self) -> bool {
        self.restriction.is_some_and(Restriction::is_staff_only)
    }

    /// Why the reply is not a whole answer, if it is not.
    pub fn problem(&self) -> Option<String> {
        match self.outcome {
            Outcome::Ok => None,
            Outcome::Error => self.error.clone(),
            Outcome::Truncated => Some(t!("turn.truncated")),
            Outcome::Cancelled => Some(t!("turn.cancelled")),
        }
    }

    /// The user's message, and the assistant's if there was one.
    pub fn message_count(&self) -> usize {
        1 + usize::from(!self.reply.is_empty())
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Ok,
    Error,
    /// The reply stopped before its end.
    Truncated,
    /// The user stopped it.
    Cancelled,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Service,
    Report,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Closest {
    pub title: String,
    pub probability: f32,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct ToolCall {
    pub name: String,
    /// As the model gave them: a string, if they were not JSON.
    pub arguments: Value,
    /// `None` while it runs, or if the turn was stopped first.
    pub outcome: Option<ToolOutcome>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ToolOutcome {
    pub ok: bool,
    /// What the model was told.
    pub result: String,
    pub milliseconds: u64,
    /// Of a search: each hit's place and per-stage ranks, and the time per stage.
    pub ranks: Vec<(String, crate::passage::Stages)>,
    pub timings: Option<Timings>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, JsonSchema)]
#[serde(default)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

/// A report or note that can be exported.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Document {
    /// Safe to use as it is.
    pub file_name: String,
    pub markdown: String,
    /// For the formats that can draw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub charts: Vec<Chart>,
}

impl Document {
    pub fn new(file_name: String, markdown: String) -> Self {
        Self { file_name, markdown, charts: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Chart {
    pub name: String,
    pub unit: String,
    /// Each month, with its value if it has one.
    pub points: Vec<(String, Option<f64>)>,
}

/// Who wrote a reply. In JSON it is `builtin` or the model's name.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Builtin,
    #[serde(untagged)]
    Model(String),
}

impl Engine {
    pub fn label(&self) -> String {
        match self {
            Self::Builtin => t!("screen.builtin"),
            Self::Model(name) => name.clone(),
        }
    }
}
