//! `zhisao ask`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::arguments::Ask;
use super::{Context, Status, conclude, console, lines, prepare};
use crate::agent::{Agent, Session, Task};
use crate::search::Method;
use crate::settings::BUILTIN;
use crate::turn::{Event, Outcome, Turn};
use crate::user::UserId;

#[derive(Deserialize)]
struct Line {
    user_id: Option<UserId>,
    message: String,
}

pub fn run(context: &Context, options: &Ask) -> Result<Status> {
    let agent = Arc::new(context.agent()?);
    let chat = agent.services.chosen_chat()?;
    prepare(&agent.library, Method::Rerank)?;
    console::with_progress(|progress| agent.train_router(progress));
    let open = |user: UserId| {
        let session = agent.session(user, chat.clone())?;
        anyhow::Ok(Session {
            conversation: session.conversation.filter(|_| !options.new),
            ..session
        })
    };

    let status = if options.jsonl {
        let mut sessions = HashMap::new();
        let answer = |Line { user_id, message }| {
            let user = user_id.unwrap_or_else(|| context.settings.user.clone());
            let session = match sessions.entry(user.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(open(user)?),
            };
            let (turn, _) = context.runtime.block_on(agent.respond(
                session,
                &Task::Message(message),
                &CancellationToken::new(),
                &mut |_| {},
            ));
            Ok(to_json(&turn))
        };
        let engine = chat.as_ref().map_or(BUILTIN, |chat| &chat.model.name);
        lines::answer_each(answer, |error| {
            to_json(&Turn {
                outcome: Outcome::Error,
                error: Some(error),
                engine: engine.to_owned(),
                ..Turn::default()
            })
        })
    } else {
        stream(
            context,
            &agent,
            open(context.settings.user.clone())?,
            lines::message(&options.text)?,
        )
    };
    context.runtime.block_on(agent.services.summaries.finish());
    status
}

fn stream(
    context: &Context,
    agent: &Arc<Agent>,
    mut session: Session,
    message: String,
) -> Result<Status> {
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
    let (turn, _) = context.runtime.block_on(agent.respond(
        &mut session,
        &Task::Message(message),
        &cancel,
        &mut show,
    ));
    written?;
    if !turn.reply.is_empty() && !turn.reply.ends_with('\n') {
        console::line("")?;
    }
    let cited: String = turn
        .cited_sources()
        .map(|(number, hit)| format!("\n[{number}] {}", hit.passage.place()))
        .collect();
    if !cited.is_empty() {
        console::line(&cited)?;
    }
    if turn.engine == BUILTIN && !turn.reply.is_empty() {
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
