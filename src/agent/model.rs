//! Requests to a chat model within a turn.

use anyhow::Result;

use super::active::ActiveTurn;
use super::citations::CitationFilter;
use crate::audience::Viewer;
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
    /// Whether staff see the reply's words as they come. A customer never does.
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

/// Streams one reply, which is a draft until it has been checked. If the request is too long, it is tried once more with less history.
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
    let is_live = request.is_shown && turn.session.viewer == Viewer::Staff;
    let (mut filter, mut has_begun) = (citation_filter(turn), false);
    let mut show = |turn: &mut ActiveTurn, words: String, cited: &[usize]| {
        if is_live && !words.is_empty() {
            add_sources(turn, cited);
            let start = turn.write(&words, !std::mem::replace(&mut has_begun, true));
            turn.draft_start.get_or_insert(start);
        }
    };
    let mut relay = |event| match event {
        Event::Text(words) => show(turn, filter.push(&words), &filter.cited),
        other => turn.emit(other),
    };
    let reply = chat.stream(&prompt, &mut relay).await;
    show(turn, filter.finish(), &filter.cited);
    let reply = reply?;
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

/// A model's words with its citations numbered as the reply's sources, which they become.
pub(super) fn renumbered(turn: &mut ActiveTurn, words: &str) -> String {
    let mut filter = citation_filter(turn);
    let renumbered = filter.push(words) + &filter.finish();
    add_sources(turn, &filter.cited);
    renumbered
}

fn citation_filter(turn: &ActiveTurn) -> CitationFilter {
    let mut filter = CitationFilter::new(turn.retrieved.len());
    let number_of = |source: &Hit| {
        turn.retrieved
            .iter()
            .position(|found| found.entry.passage == source.passage)
            .map_or(0, |at| at + 1)
    };
    filter.cited = turn.record.sources.iter().map(number_of).collect();
    filter
}

fn add_sources(turn: &mut ActiveTurn, cited: &[usize]) {
    for number in &cited[turn.record.sources.len()..] {
        turn.cite(&turn.retrieved[number - 1].entry.passage.clone());
    }
}
