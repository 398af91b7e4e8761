//! `zhisao ask`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::arguments::Ask;
use super::context::{Context, Status, conclude};
use super::{console, lines};
use crate::app::{Conversation, Task};
use crate::turn::{Engine, Event, Outcome, Turn};
use crate::user::UserId;

#[derive(Deserialize)]
struct Line {
    user_id: Option<UserId>,
    message: String,
}

pub fn run(context: &Context, options: &Ask) -> Result<Status> {
    let (app, desk) = (&context.app, context.app.desk()?);
    let chat = app.chosen_chat()?;
    console::with_progress(|progress| desk.warm_up(progress))?;
    let open = |user: UserId| {
        let mut conversation = desk.conversation(user, chat.clone())?;
        if options.new {
            conversation.switch_to(None);
        }
        anyhow::Ok(conversation)
    };

    let status = if options.jsonl {
        let mut conversations = HashMap::new();
        let answer = |Line { user_id, message }| {
            let user = user_id.unwrap_or_else(|| app.settings.user.clone());
            let conversation = match conversations.entry(user.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(open(user)?),
            };
            let (task, cancel) = (Task::message(&message), CancellationToken::new());
            Ok(to_json(&context.runtime.block_on(conversation.send(&task, &cancel, &mut |_| {}))))
        };
        let engine = chat.as_ref().map_or(Engine::Builtin, |chat| chat.engine());
        lines::answer_each(answer, |error| {
            let (outcome, error, engine) = (Outcome::Error, Some(error), engine.clone());
            to_json(&Turn { outcome, error, engine, ..Turn::default() })
        })
    } else {
        stream(
            context,
            open(app.settings.user.clone())?.at_terminal(),
            &lines::message(&options.text)?,
        )
    };
    context.runtime.block_on(app.finish());
    status
}

fn stream(context: &Context, mut conversation: Conversation, message: &str) -> Result<Status> {
    let (cancel, mut written) = (CancellationToken::new(), Ok(()));
    let mut show = |event: &Event| match event {
        Event::Text(words) => {
            if let Err(error) = console::write(words) {
                written = Err(error);
                cancel.cancel();
            }
        }
        Event::Retrying { attempt, seconds, reason } => console::tell(&t!(
            "turn.retrying",
            attempt = attempt,
            seconds = seconds,
            reason = reason
        )),
        _ => {}
    };
    let turn =
        context.runtime.block_on(conversation.send(&Task::message(message), &cancel, &mut show));
    written?;
    if !turn.reply.is_empty() && !turn.reply.ends_with('\n') {
        console::line("")?;
    }
    let cited: String = turn
        .cited_sources()
        .map(|(number, hit)| format!("\n[{number}] {}", hit.passage.citation()))
        .collect();
    if !cited.is_empty() {
        console::line(&cited)?;
    }
    if turn.engine == Engine::Builtin && !turn.reply.is_empty() {
        console::tell(&t!("turn.by_builtin"));
    }
    Ok(conclude(&turn))
}

fn to_json(turn: &Turn) -> Value {
    let calls = turn.tool_calls.iter().map(|call| {
        json!({"name": call.name, "arguments": call.arguments, "ok": call.outcome.as_ref().is_some_and(|outcome| outcome.ok)})
    });
    json!({
        "reply": turn.reply,
    "answer": turn.dialogue.answer,
    "choices": turn.dialogue.choices,
    "escalate": turn.dialogue.escalation.is_some(),
    "scope": turn.dialogue.scope,
        "outcome": turn.outcome,
        "error": turn.error,
        "engine": turn.engine,
        "intent": turn.intent,
        "query": turn.query,
        "mode": turn.mode,
        "confidence": turn.confidence,
        "tool_calls": calls.collect::<Vec<_>>(),
        "sources": turn.sources.iter().map(|hit| &hit.passage).collect::<Vec<_>>(),
        "notices": turn.notices,
        "usage": turn.usage,
    })
}
