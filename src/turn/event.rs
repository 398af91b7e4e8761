//! The events that tell a turn as it happens.
//!
//! The agent and the interface both build their [`Turn`] with [`Turn::apply`]. What the turn
//! concluded reaches the interface with [`Event::Finished`], which carries the record that is saved.

use serde_json::Value;

use super::decision::Decision;
use super::intent::Intent;
use super::record::{Mode, ToolCall, ToolOutcome, Turn, Usage};
use crate::audience::Restriction;
use crate::passage::Hit;

/// Receives each event of a turn.
pub type Listener<'a> = &'a mut (dyn FnMut(&Event) + Send);

#[derive(Clone, Debug)]
pub enum Event {
    /// `pending` has what the message alone tells: its topic, its scope and any hazard.
    Routed {
        intent: Intent,
        pending: Box<Decision>,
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

    /// The reply's next source.
    Source(Box<Hit>),
    /// What follows may draw on something that is not for everyone.
    Restricted(Restriction),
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

impl Turn {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Routed { intent, pending } => {
                (self.intent, self.decision) = (Some(intent.clone()), Decision::clone(pending))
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

            Event::Source(hit) => self.sources.push(Hit::clone(hit)),
            Event::Restricted(restriction) => self.restriction = Some(*restriction),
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
}
