//! Builds one reply from stream chunks. Servers differ in almost every field, so chunks are read
//! as loose JSON, and an empty string counts as absent.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde_json::Value;

use super::message::Call;
use super::think::ThinkSplitter;
use crate::turn::{Event, Usage};

#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// Empty unless the reply is complete: half a call must never run.
    pub calls: Vec<Call>,
    /// Whether calls were begun and discarded.
    pub lost_calls: bool,
    pub ending: Ending,
}

#[derive(Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Complete,
    /// It reached the model's output limit.
    OutOfRoom,
    /// The stream closed with no finish reason.
    Dropped,
    /// The finish reason names a failure.
    Failed(String),
}

#[derive(Default)]
pub struct Assembler {
    reply: Reply,
    /// The server's index for each of `reply.calls`.
    call_indexes: Vec<Option<u64>>,
    think: ThinkSplitter,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

impl Assembler {
    pub fn push(&mut self, chunk: &Value) -> Vec<Event> {
        // Some servers repeat a running total on every chunk.
        self.usage = usage_in(chunk).or(self.usage);
        let choice = &chunk["choices"][0];
        if let Some(reason) = filled(&choice["finish_reason"]) {
            self.finish_reason = Some(reason.to_owned());
        }
        let delta = &choice["delta"];
        for fragment in delta["tool_calls"].as_array().into_iter().flatten() {
            self.push_call(fragment);
        }
        let reasoning = filled(&delta["reasoning_content"]).or(filled(&delta["reasoning"]));
        let mut events: Vec<Event> =
            reasoning.map(|text| Event::Reasoning(text.to_owned())).into_iter().collect();
        events.extend(
            filled(&delta["content"]).into_iter().flat_map(|content| self.think.push(content)),
        );
        self.record(&events);
        events
    }

    fn push_call(&mut self, fragment: &Value) {
        let (id, index) = (filled(&fragment["id"]), fragment["index"].as_u64());
        let name = filled(&fragment["function"]["name"]);
        let calls = &mut self.reply.calls;
        let latest = self.call_indexes.iter().rposition(|known| index.is_none() || *known == index);
        // Ollama gives parallel calls one index, and only their ids tell them apart.
        let continued =
            latest.filter(|at| id.is_none_or(|id| calls[*at].id.is_empty() || calls[*at].id == id));
        let at = match continued {
            Some(at) => at,
            None if id.is_none() && name.is_none() => return,
            None => {
                calls.push(Call::default());
                self.call_indexes.push(index);
                calls.len() - 1
            }
        };
        let call = &mut calls[at];
        if let Some(id) = id {
            call.id = id.to_owned();
        }
        // Gateways either split the name or repeat all of it.
        call.name.extend(name.filter(|name| *name != call.name));
        match &fragment["function"]["arguments"] {
            Value::String(piece) => call.arguments.push_str(piece),
            whole @ Value::Object(_) => call.arguments = whole.to_string(),
            _ => {}
        }
    }

    fn record(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::Text(text) => self.reply.text.push_str(text),
                Event::Reasoning(text) => self.reply.reasoning.push_str(text),
                _ => {}
            }
        }
    }

    pub fn finish_reason(&self) -> Option<&str> {
        self.finish_reason.as_deref()
    }

    pub fn has_text(&self) -> bool {
        !self.reply.text.is_empty()
    }

    /// Whether the model wrote a call as text, which is neither shown nor run.
    pub fn wrote_a_call(&self) -> bool {
        self.think.dropped_a_call()
    }

    pub fn byte_count(&self) -> usize {
        let calls = self.reply.calls.iter().map(|call| call.name.len() + call.arguments.len());
        self.reply.text.len() + self.reply.reasoning.len() + calls.sum::<usize>()
    }

    /// The last events, and the reply.
    pub fn finish(mut self) -> (Vec<Event>, Reply) {
        let events: Vec<Event> =
            self.think.finish().into_iter().chain(self.usage.map(Event::Usage)).collect();
        self.record(&events);
        let ending = match self.finish_reason() {
            None => Ending::Dropped,
            Some("length") => Ending::OutOfRoom,
            Some(
                reason @ ("content_filter"
                | "insufficient_system_resource"
                | "error"
                | "abort"
                | "aborted"),
            ) => Ending::Failed(reason.to_owned()),
            // Calls often end with `stop`, and servers have other words for it too.
            Some(_) => Ending::Complete,
        };
        let mut reply = Reply { ending, ..self.reply };
        if reply.ending != Ending::Complete {
            reply.lost_calls = !std::mem::take(&mut reply.calls).is_empty();
        }
        static UNNAMED_CALLS: AtomicU64 = AtomicU64::new(0);
        for call in reply.calls.iter_mut().filter(|call| call.id.is_empty()) {
            call.id = format!("call_{}", UNNAMED_CALLS.fetch_add(1, Ordering::Relaxed));
        }
        (events, reply)
    }
}

pub fn usage_in(body: &Value) -> Option<Usage> {
    Usage::deserialize(body.get("usage").filter(|usage| usage.is_object())?).ok()
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
