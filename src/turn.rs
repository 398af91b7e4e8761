//! One question and its answer: the events that tell it, and the record that they add up to.
//!
//! The agent and the interface both build their [`Turn`] with [`Turn::apply`]. How it ended, which
//! engine ended it and any document reach the interface with [`Event::Finished`], which carries the
//! record that is saved.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::mastery::Change;
use crate::passage::{Confidence, Hit, Timings};
use crate::text;

const MAX_MESSAGE_CHARS: usize = 20_000;

/// Refuses a message or query that is empty or too long.
pub fn check_message(message: &str) -> Result<()> {
    ensure!(!message.trim().is_empty(), t!("message.empty"));
    check_length(text::char_count(message))
}

pub fn check_length(char_count: usize) -> Result<()> {
    ensure!(
        char_count <= MAX_MESSAGE_CHARS,
        t!("message.too_long", count = char_count, limit = MAX_MESSAGE_CHARS)
    );
    Ok(())
}

#[derive(Clone, Debug)]
pub enum Event {
    /// `query` is the question made to stand alone, if it will be searched.
    Routed {
        intent: Intent,
        query: Option<String>,
    },
    Text(String),
    Reasoning(String),
    ToolStarted {
        name: String,
        arguments: Value,
    },
    /// Of the call that started last.
    ToolFinished(ToolOutcome),
    ModeChanged(Mode),
    /// All the passages that the answer may cite; number 1 is the first.
    Sources {
        hits: Vec<Hit>,
        confidence: Confidence,
    },
    ProgressChanged(Vec<Change>),
    Retrying {
        attempt: u32,
        seconds: u64,
        reason: String,
    },
    Usage(Usage),
    Notice(String),
    /// The last event of every turn in a conversation.
    Finished(Box<Turn>),
}

/// Stored as JSON in the user database, so a new field needs a default.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Turn {
    pub question: String,
    pub reply: String,
    pub reasoning: String,
    /// `builtin`, or the chat model's name.
    pub engine: String,
    pub outcome: Outcome,
    pub error: Option<String>,
    pub intent: Option<Intent>,
    pub query: Option<String>,
    pub mode: Mode,
    pub confidence: Option<Confidence>,
    pub tool_calls: Vec<ToolCall>,
    pub sources: Vec<Hit>,
    pub changes: Vec<Change>,
    pub document: Option<Document>,
    pub usage: Option<Usage>,
    pub notices: Vec<String>,
    /// A provider's moderation refused it, so it must never be sent to a model again.
    pub withheld: bool,
}

impl Turn {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Routed { intent, query } => {
                (self.intent, self.query) = (Some(*intent), query.clone())
            }
            Event::Text(text) => self.reply.push_str(text),
            Event::Reasoning(text) => self.reasoning.push_str(text),
            Event::ToolStarted { name, arguments } => {
                self.tool_calls.push(ToolCall {
                    name: name.clone(),
                    arguments: arguments.clone(),
                    outcome: None,
                });
            }
            Event::ToolFinished(outcome) => {
                if let Some(call) = self.tool_calls.last_mut() {
                    call.outcome = Some(outcome.clone());
                }
            }
            Event::ModeChanged(mode) => self.mode = *mode,
            Event::Sources { hits, confidence } => {
                (self.sources, self.confidence) = (hits.clone(), Some(*confidence))
            }
            Event::ProgressChanged(changes) => self.changes.clone_from(changes),
            Event::Retrying { .. } => {}
            Event::Usage(more) => {
                let usage = self.usage.get_or_insert_default();
                usage.prompt_tokens += more.prompt_tokens;
                usage.completion_tokens += more.completion_tokens;
            }
            Event::Notice(notice) => self.notices.push(notice.clone()),
            Event::Finished(turn) => self.clone_from(turn),
        }
    }

    /// The answer at its best: a finished document has lost any remarks made on the way to it.
    pub fn text(&self) -> &str {
        self.document.as_ref().map_or(&self.reply, |document| &document.markdown)
    }

    /// The sources that the reply cites, by number. A document lists its own.
    pub fn cited_sources(&self) -> impl Iterator<Item = (usize, &Hit)> {
        (1..).zip(&self.sources).filter(|(number, _)| {
            self.document.is_none() && self.reply.contains(&format!("[{number}]"))
        })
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

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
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

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Service,
    Report,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    Search,
    Report,
    Weather,
    Chat,
    Recommend,
    Update,
    UpdateRecommend,
}

impl Intent {
    pub fn label(self) -> String {
        t!(match self {
            Self::Search => "intent.search",
            Self::Report => "intent.report",
            Self::Weather => "intent.weather",
            Self::Chat => "intent.chat",
            Self::Recommend => "intent.recommend",
            Self::Update => "intent.update",
            Self::UpdateRecommend => "intent.update_recommend",
        })
    }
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

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

/// A report or note that can be exported.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Document {
    /// Safe to use as it is.
    pub file_name: String,
    pub markdown: String,
}
