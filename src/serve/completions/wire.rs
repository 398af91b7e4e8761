//! The JSON of OpenAI's routes. Fields that a desk has no use for are accepted and ignored.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::clients;
use crate::passage::{Confidence, Passage};
use crate::turn::{self, Outcome, Reply, Turn};
use crate::user::UserId;

const NAME: &str = "zhisao";

#[derive(Deserialize, JsonSchema)]
pub struct CompletionRequest {
    /// The last must be the user's. System and tool messages are not read.
    #[schemars(length(min = 1))]
    messages: Vec<GivenMessage>,
    pub stream: Option<bool>,
    /// Whose profile and records to use. Without it, the caller has none.
    #[serde(default, deserialize_with = "unless_empty")]
    user: Option<UserId>,
    /// OpenAI's newer name for `user`.
    #[serde(default, deserialize_with = "unless_empty")]
    safety_identifier: Option<UserId>,
}

#[derive(Deserialize, JsonSchema)]
struct GivenMessage {
    role: String,
    content: Option<Content>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize, JsonSchema)]
struct Part {
    text: Option<String>,
}

fn unless_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<UserId>, D::Error> {
    let given = Value::deserialize(deserializer)?;
    let is_empty = given.is_null() || given.as_str().is_some_and(|id| id.trim().is_empty());
    (!is_empty).then(|| UserId::deserialize(given).map_err(de::Error::custom)).transpose()
}

impl CompletionRequest {
    pub fn user(&self) -> Option<&UserId> {
        self.user.as_ref().or(self.safety_identifier.as_ref())
    }

    /// Each earlier question with its reply, and the question to answer.
    pub fn dialogue(&self) -> Result<(Vec<(String, String)>, String)> {
        let mut exchanges: Vec<(String, Option<String>)> = Vec::new();
        for GivenMessage { role, content } in &self.messages {
            let text = match content {
                Some(Content::Text(text)) => text.clone(),
                Some(Content::Parts(parts)) => parts
                    .iter()
                    .filter_map(|part| part.text.as_deref())
                    .collect::<Vec<_>>()
                    .join("\n"),
                None => String::new(),
            };
            match (role.as_str(), exchanges.last_mut()) {
                ("user", _) => exchanges.push((clients::without_notes(&text), None)),
                ("assistant", Some((_, reply))) => *reply = Some(text),
                _ => {}
            }
        }
        let (question, _) = exchanges
            .pop()
            .filter(|(_, reply)| reply.is_none())
            .with_context(|| t!("serve.no_question"))?;
        Ok((
            exchanges
                .into_iter()
                .map(|(question, reply)| (question, reply.unwrap_or_default()))
                .collect(),
            question,
        ))
    }
}

/// A whole reply, or with `delta` in place of `message` one chunk of a stream.
#[derive(Clone, JsonSchema, Serialize)]
pub struct Completion {
    id: String,
    object: &'static str,
    created: i64,
    model: &'static str,
    choices: Vec<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Usage>,
    /// In a stream, on the last chunk. Citation 1 is the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<Passage>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    zhisao: Option<Conclusion>,
}

#[derive(Clone, JsonSchema, Serialize)]
struct Choice {
    index: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delta: Option<Message>,
    finish_reason: Option<&'static str>,
}

#[derive(Clone, JsonSchema, Serialize)]
struct Message {
    /// Clients join the strings of all chunks, so only the first has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    content: String,
}

#[derive(Clone, JsonSchema, Serialize)]
struct Usage {
    prompt_tokens: u64,
    completion_tokens: u64,
    total_tokens: u64,
}

/// As `/chat` gives them.
#[derive(Clone, JsonSchema, Serialize)]
struct Conclusion {
    answer: Option<String>,
    choices: Vec<String>,
    escalate: bool,
    staff_only: bool,
    confidence: Option<Confidence>,
}

impl Completion {
    /// The first chunk, from which the rest are made.
    pub fn opening(serial: &str) -> Self {
        let delta = Some(Message { role: Some("assistant"), content: String::new() });
        Self {
            id: format!("chatcmpl-{serial}"),
            object: "chat.completion.chunk",
            created: jiff::Timestamp::now().as_second(),
            model: NAME,
            choices: vec![Choice { index: 0, message: None, delta, finish_reason: None }],
            usage: None,
            sources: None,
            zhisao: None,
        }
    }

    pub fn saying(&self, content: String) -> Self {
        let mut chunk = self.clone();
        chunk.choices[0].delta = Some(Message { role: None, content });
        chunk
    }

    pub fn closing(&self, turn: Turn) -> Self {
        let mut chunk = self.saying(String::new());
        chunk.choices[0].finish_reason =
            Some(if turn.outcome == Outcome::Truncated { "length" } else { "stop" });
        let turn::Usage { prompt_tokens, completion_tokens } = turn.usage.unwrap_or_else(|| {
            // Some bots take a reply of no tokens for a failure.
            let [prompt_tokens, completion_tokens] =
                [&turn.question, &turn.reply].map(|text| estimated_tokens(text));
            turn::Usage { prompt_tokens, completion_tokens }
        });
        let Reply { answer, choices, escalate, staff_only, confidence, sources, .. } = turn.into();
        Self {
            usage: Some(Usage {
                prompt_tokens,
                completion_tokens,
                total_tokens: prompt_tokens + completion_tokens,
            }),
            sources: Some(sources),
            zhisao: Some(Conclusion { answer, choices, escalate, staff_only, confidence }),
            ..chunk
        }
    }

    pub fn whole(&self, content: String, turn: Turn) -> Self {
        let mut whole = Self { object: "chat.completion", ..self.closing(turn) };
        (whole.choices[0].delta, whole.choices[0].message) =
            (None, Some(Message { role: Some("assistant"), content }));
        whole
    }
}

/// About one for each Chinese character or for three letters, and never none.
fn estimated_tokens(text: &str) -> u64 {
    text.len().div_ceil(3).max(1) as u64
}

#[derive(JsonSchema, Serialize)]
pub struct Models {
    object: &'static str,
    data: [Model; 1],
}

#[derive(JsonSchema, Serialize)]
pub struct Model {
    id: &'static str,
    object: &'static str,
    created: i64,
    owned_by: &'static str,
}

pub const MODEL: Model = Model { id: NAME, object: "model", created: 0, owned_by: NAME };
pub const MODELS: Models = Models { object: "list", data: [MODEL] };
