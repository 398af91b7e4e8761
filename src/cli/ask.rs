//! `zhisao ask`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, IsTerminal};
use std::thread;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::arguments::Ask;
use super::context::{Context, Status, conclude};
use super::{console, lines};
use crate::app::{Confirmation, Conversation, Task};
use crate::audience::Audience;
use crate::turn::{Check, Engine, Event, Outcome, Reply, Turn};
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
    // What a program passes on is a customer's message.
    let audience =
        if options.jsonl || options.text == ["-"] { Audience::Customer } else { Audience::Staff };
    let is_unattended = audience == Audience::Customer;
    let courier =
        is_unattended.then(|| app.courier(|failure| console::tell(&failure))).transpose()?;
    let open = |named: Option<&UserId>| {
        let user = named.unwrap_or(&app.settings.user).clone();
        let mut conversation = desk
            .conversation(user, desk.viewer(audience, named), chat.clone())?
            .handing_off_by(courier.clone());
        if options.new {
            conversation.switch_to(None);
        }
        anyhow::Ok(conversation)
    };

    let status = if options.jsonl {
        let mut conversations = HashMap::new();
        let answer = |Line { user_id, message }| {
            let named = user_id.or_else(|| app.settings.named_user().cloned());
            let conversation = match conversations.entry(named.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(open(named.as_ref())?),
            };
            let (task, cancel) = (Task::message(&message), CancellationToken::new());
            Ok(to_json(context.runtime.block_on(conversation.send(&task, &cancel, &mut |_| {}))))
        };
        let engine = chat.as_ref().map_or(Engine::Builtin, |chat| chat.engine());
        lines::answer_each(answer, |error| {
            let (outcome, error, engine) = (Outcome::Error, Some(error), engine.clone());
            to_json(Turn { outcome, error, engine, ..Turn::default() })
        })
    } else {
        let mut conversation = open(None)?;
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            conversation = conversation.confirming_by(confirm);
        }
        stream(context, conversation, &lines::message(&options.text)?)
    };
    courier.inspect(|courier| context.runtime.block_on(courier.finish()));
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
    if let Some((learned, question)) = conversation.take_learned().zip(turn.decision.topic.as_ref())
    {
        console::tell(&t!("learned.at_prompt", summary = learned.summary, question = question));
    }
    if turn.check == Some(Check::Passed) {
        console::tell(&t!("check.passed"));
    }
    if turn.engine == Engine::Builtin && !turn.reply.is_empty() {
        console::tell(&t!("turn.by_builtin"));
    }
    Ok(conclude(&turn))
}

fn to_json(turn: Turn) -> Value {
    json!(Reply::from(turn))
}

/// Asks the person at the terminal before a tool that needs their leave.
fn confirm(Confirmation { tool, arguments, verdict }: Confirmation) {
    thread::spawn(move || {
        console::tell(&t!("confirm.at_prompt", tool = tool, arguments = format!("{arguments:#}")));
        let typed = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        let _ = verdict.send(["y", "yes"].contains(&typed.trim().to_lowercase().as_str()));
    });
}
