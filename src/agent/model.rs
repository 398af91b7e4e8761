//! Requests to a chat model within a turn.

use anyhow::Result;

use super::active::ActiveTurn;
use super::citations::CitationFilter;
use crate::llm::{Chat, Ending, Message, Prompt, Reply, ToolSpec};
use crate::net::{Failure, Fault};
use crate::passage::Hit;
use crate::turn::{Event, Mode, Outcome};

/// Calls that a model may make in one turn, refused ones included. Searches by code are free.
pub const MAX_TOOL_CALLS: usize = 5;

/// What is sent, apart from the conversation before it.
pub struct Request {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// Whether the reply's words go to the user as they come.
    pub is_shown: bool,
}

impl Request {
    pub fn new(turn: &ActiveTurn, question: String) -> Result<Self> {
        let (system, messages) = (system_prompt(turn)?, vec![Message::User(question)]);
        Ok(Self { system, messages, tools: Vec::new(), is_shown: true })
    }
}

/// The hook that picks the system prompt by mode.
pub fn system_prompt(turn: &ActiveTurn) -> Result<String> {
    let prompts = &turn.workspace.assistant.prompts;
    let file = match turn.record.mode {
        Mode::Service => &prompts.system,
        Mode::Report => &prompts.report,
    };
    let values = [
        ("today", turn.today.to_string()),
        ("limit", MAX_TOOL_CALLS.to_string()),
        ("language", t!("language.name")),
    ];
    turn.resources().prompt(file, &values)
}

/// Streams one reply. If the request is too long, it is tried once more with less history.
pub async fn ask(turn: &mut ActiveTurn<'_>, chat: &Chat, request: &Request) -> Result<Reply> {
    let overflowed = |failure: &Failure| failure.fault == Fault::ContextOverflow;
    match ask_once(turn, chat, request).await {
        Err(error) if error.downcast_ref().is_some_and(overflowed) && turn.history.compact() => {
            turn.emit(Event::Notice(t!("turn.compacted")));
            ask_once(turn, chat, request).await
        }
        settled => settled,
    }
}

async fn ask_once(turn: &mut ActiveTurn<'_>, chat: &Chat, request: &Request) -> Result<Reply> {
    let mut messages = turn.history.messages(turn.resources(), &request.system, &chat.engine())?;
    messages.extend_from_slice(&request.messages);
    let prompt = Prompt { messages, tools: request.tools.clone() };
    // The hook that logs before each model call.
    tracing::info!(model = chat.model.name, mode = ?turn.record.mode, messages = prompt.messages.len(), "calling the model");

    // The model may repeat anything that it is sent.
    turn.restrict(turn.history.sendable().filter_map(|earlier| earlier.restriction).max());
    let mut filter = CitationFilter::new(turn.retrieved.len());
    let number_of =
        |source: &Hit| turn.retrieved.iter().position(|hit| hit == source).map_or(0, |at| at + 1);
    filter.cited = turn.record.sources.iter().map(number_of).collect();
    let mut shown = String::new();
    let mut show = |turn: &mut ActiveTurn, words: String, cited: &[usize]| {
        if request.is_shown && !words.is_empty() {
            for number in &cited[turn.record.sources.len()..] {
                turn.cite(&turn.retrieved[number - 1].passage.clone());
            }
            turn.write(&words, shown.is_empty());
        }
        shown += &words;
    };
    let mut relay = |event| match event {
        Event::Text(words) => show(turn, filter.push(&words), &filter.cited),
        other => turn.emit(other),
    };
    let reply = chat.stream(&prompt, &mut relay).await;
    show(turn, filter.finish(), &filter.cited);
    let reply = Reply { text: shown, ..reply? };
    if reply.ending != Ending::Complete {
        turn.record.outcome = Outcome::Truncated;
    }
    Ok(reply)
}

/// One short request that the user does not watch. `None` if it fails.
pub async fn ask_aside(turn: &mut ActiveTurn<'_>, chat: &Chat, prompt: String) -> Option<String> {
    tracing::info!(model = chat.model.name, "calling the model aside");
    let (answer, usage) = chat.complete(vec![Message::User(prompt)]).await.ok()?;
    if let Some(usage) = usage {
        turn.emit(Event::Usage(usage));
    }
    Some(answer)
}
