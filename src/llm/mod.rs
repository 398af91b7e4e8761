//! Chat completions from any OpenAI-compatible server.

mod assemble;
mod message;
mod think;

use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
pub use assemble::Assembler;
pub use assemble::{Ending, Reply};
use futures::StreamExt;
pub use message::{Call, Message, ToolSpec};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::net::http::Http;
use crate::net::{Connection, Failure, Fault, Retries};
use crate::settings::ChatModel;
use crate::turn::{Engine, Event, Usage};

/// A model that loops can stream without end. No real answer comes near this.
const MAX_REPLY_BYTES: usize = 1 << 20;

pub struct Chat {
    pub model: ChatModel,
    connection: Connection,
    request_count: AtomicU32,
}

#[derive(Default)]
pub struct Prompt {
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
}

impl Chat {
    pub fn open(model: ChatModel, http: &Http) -> Result<Self> {
        Ok(Self {
            connection: Connection::open(model.endpoint.clone(), http)?,
            model,
            request_count: AtomicU32::new(0),
        })
    }

    /// How many requests it has made since this was last asked.
    pub fn take_request_count(&self) -> u32 {
        self.request_count.swap(0, Ordering::Relaxed)
    }

    pub fn engine(&self) -> Engine {
        Engine::Model(self.model.name.clone())
    }

    /// Streams one reply as `Text`, `Reasoning`, `Retrying` and `Usage` events. A failure is tried
    /// again only while nothing has been shown, so no text is ever repeated.
    pub async fn stream(
        &self,
        prompt: &Prompt,
        emit: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Reply, Failure> {
        let mut retries = Retries::new(self.connection.network);
        loop {
            let mut shown = false;
            let mut show = |event: Event| {
                shown |= matches!(event, Event::Text(_) | Event::Reasoning(_));
                emit(event);
            };
            match self.stream_once(prompt, &mut show).await {
                Err(failure) if !shown => {
                    let reason = failure.to_string();
                    let wait = retries.after(failure)?;
                    emit(Event::Retrying {
                        attempt: retries.made,
                        seconds: wait.as_secs(),
                        reason,
                    });
                    tokio::time::sleep(wait).await;
                }
                settled => return settled,
            }
        }
    }

    async fn stream_once(
        &self,
        prompt: &Prompt,
        emit: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Reply, Failure> {
        let connection = &self.connection;
        let body =
            self.body(prompt, json!({"stream": true, "stream_options": {"include_usage": true}}));
        let client = connection.openai();
        let chunks = client.chat().create_stream_byot::<_, Value>(body).await;
        let mut chunks = chunks.map_err(|error| connection.explain(error))?;

        let mut assembler = Assembler::default();
        while assembler.byte_count() < MAX_REPLY_BYTES {
            // Keep-alive comments satisfy the socket's own timeout, so chunks have one as well.
            let next = timeout(connection.network.stall_timeout(), chunks.next()).await;
            let failure = match next {
                Ok(None) => break,
                Ok(Some(Ok(chunk))) if is_error(&chunk) => {
                    Failure::from_body(&connection.endpoint, None, &chunk.to_string())
                }
                Ok(Some(Ok(chunk))) => {
                    assembler.push(&chunk).into_iter().for_each(&mut *emit);
                    continue;
                }
                // Only the token counts were still to come.
                _ if assembler.finish_reason().is_some() => break,
                // An empty `data:` line is some gateways' keep-alive.
                Ok(Some(Err(async_openai::error::OpenAIError::JSONDeserialize(_, data))))
                    if data.trim().is_empty() =>
                {
                    continue;
                }
                Ok(Some(Err(error))) => connection.explain(error),
                Err(_) => connection.failure(Fault::Stalled),
            };
            // The connection broke mid-reply: what arrived stands, marked as cut off.
            if failure.fault == Fault::Unreachable && assembler.has_text() {
                break;
            }
            return Err(failure);
        }

        let if_empty =
            if assembler.wrote_a_call() { Fault::WrittenCall } else { Fault::EmptyReply };
        let (events, reply) = assembler.finish();
        events.into_iter().for_each(emit);
        match &reply.ending {
            Ending::Failed(reason) => Err(Failure::from_body(&connection.endpoint, None, reason)),
            Ending::Complete | Ending::Dropped
                if reply.text.trim().is_empty() && reply.calls.is_empty() && !reply.lost_calls =>
            {
                Err(connection.failure(if_empty))
            }
            _ => Ok(reply),
        }
    }

    /// One whole reply at temperature 0, for work that the user does not watch. It is tried once,
    /// because every caller has a local way to do the same job.
    pub async fn complete(
        &self,
        messages: Vec<Message>,
    ) -> Result<(String, Option<Usage>), Failure> {
        let mut fields = json!(self.model.aside_body);
        // OpenAI's reasoning models refuse any temperature.
        if !regex!("^(o[0-9]|gpt-[5-9])").is_match(&self.model.name) {
            fields["temperature"] = json!(0);
        }
        let body = self.body(&Prompt { messages, tools: Vec::new() }, fields);
        let reply = self.connection.openai().chat().create_byot::<_, Value>(body).await;
        let reply = reply.map_err(|error| self.connection.explain(error))?;
        let content = reply["choices"][0]["message"]["content"].as_str().unwrap_or_default();
        let answer = content.rsplit(think::CLOSE).next().unwrap_or(content).trim();
        if answer.is_empty() {
            return Err(self.connection.failure(Fault::EmptyReply));
        }
        Ok((answer.to_owned(), assemble::usage_in(&reply)))
    }

    fn body(&self, prompt: &Prompt, mut body: Value) -> Value {
        self.request_count.fetch_add(1, Ordering::Relaxed);
        body["model"] = json!(self.model.name);
        body["messages"] = prompt.messages.iter().map(Message::to_wire).collect();
        if !prompt.tools.is_empty() {
            body["tools"] = prompt.tools.iter().map(ToolSpec::to_wire).collect();
        }
        for (field, value) in &self.model.extra_body {
            body[field] = value.clone();
        }
        // Null unsets a field, whether a preset added it or this code did.
        body.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        body
    }
}

/// Providers report failures inside a 200, wrapped or flat.
fn is_error(chunk: &Value) -> bool {
    !chunk["error"].is_null() || chunk["choices"].is_null() && chunk["message"].is_string()
}

#[cfg(test)]
mod tests;
