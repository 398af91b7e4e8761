//! A turn as programs are given it, by `ask --jsonl` and over HTTP. Its fields are a promise.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::intent::Intent;
use super::reason::Reason;
use super::record::{Engine, Mode, Outcome, Turn, Usage};
use crate::passage::{Confidence, Passage};

#[derive(JsonSchema, Serialize)]
pub struct Reply {
    /// Markdown, with citations.
    reply: String,
    /// Plain text that can be sent to a customer, if there is an answer.
    pub answer: Option<String>,
    /// What the user is asked to choose between.
    pub choices: Vec<String>,
    /// Whether the reply sends the user to a person.
    pub escalate: bool,
    /// Whether the reply draws on something that must not be sent to a customer.
    pub staff_only: bool,
    /// The models, cities or branches that the conversation is about.
    scope: Vec<String>,
    outcome: Outcome,
    error: Option<String>,
    /// `builtin`, or the chat model's name.
    #[schemars(with = "String")]
    engine: Engine,
    #[schemars(with = "Option<String>")]
    intent: Option<Intent>,
    query: Option<String>,
    mode: Mode,
    /// Of the reply, whichever engine wrote it.
    pub confidence: Option<Confidence>,
    /// Why the decision was what it was.
    #[schemars(with = "String")]
    reason: Reason,
    tool_calls: Vec<Call>,
    /// Only what the reply cites or offers. Citation 1 is the first.
    pub sources: Vec<Passage>,
    notices: Vec<String>,
    usage: Option<Usage>,
}

#[derive(JsonSchema, Serialize)]
struct Call {
    name: String,
    arguments: Value,
    ok: bool,
}

impl From<Turn> for Reply {
    fn from(turn: Turn) -> Self {
        let (staff_only, decision) = (turn.is_staff_only(), turn.decision);
        let calls = turn.tool_calls.into_iter().map(|call| Call {
            name: call.name,
            arguments: call.arguments,
            ok: call.outcome.is_some_and(|outcome| outcome.ok),
        });
        Self {
            reply: turn.reply,
            answer: decision.answer().map(str::to_owned),
            choices: decision.choices(),
            escalate: decision.escalation.is_some(),
            staff_only,
            confidence: decision.confidence(),
            reason: decision.reason,
            scope: decision.scope,
            outcome: turn.outcome,
            error: turn.error,
            engine: turn.engine,
            intent: turn.intent,
            query: decision.topic,
            mode: turn.mode,

            tool_calls: calls.collect(),
            sources: turn.sources.into_iter().map(|hit| hit.passage).collect(),
            notices: turn.notices,
            usage: turn.usage,
        }
    }
}
