//! One request in which a chat model classifies a message and rewrites it for search.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;

use super::curriculum::Curriculum;
use super::intents::{self, RECOMMEND};
use super::mastery::Mastery;
use super::statements::Statement;
use crate::agent::{ActiveTurn, model};
use crate::llm::Chat;
use crate::text::locale;
use crate::turn::Intent;

const ROUTER_REPLY_CHARS: usize = 80;

#[derive(Deserialize)]
struct ModelRoute {
    intent: Intent,
    query: Option<String>,
    progress: Option<IndexMap<String, Mastery>>,
}

/// What the message states, and any query for it. `None` if the model's answer is unusable.
pub async fn read(
    turn: &mut ActiveTurn<'_>,
    chat: &Chat,
    curriculum: &Curriculum,
) -> Result<Option<(Statement, Option<String>)>> {
    let values = [
        ("topics", locale::list(curriculum.names())),
        ("turns", turn.history.script(ROUTER_REPLY_CHARS)),
        ("input", turn.record.question.clone()),
    ];
    let prompt = turn.resources().prompt(&turn.workspace.assistant.prompts.router, &values)?;
    let answer = model::ask_aside(turn, chat, prompt).await.unwrap_or_default();
    // Models wrap JSON in fences and remarks.
    let object = regex!(r"(?s)\{.*\}").find(&answer);
    let Some(ModelRoute { intent, query, progress }) =
        object.and_then(|json| serde_json::from_str(json.as_str()).ok())
    else {
        return Ok(None);
    };
    let is_update = intents::is_update(&intent);
    let stated = progress.into_iter().flatten().filter(|_| is_update);
    let progress: IndexMap<_, _> = stated
        .filter_map(|(topic, mastery)| Some((curriculum.named(&topic)?.to_owned(), mastery)))
        .collect();
    let is_usable = !progress.is_empty()
        || [Intent::SEARCH, Intent::CHAT, RECOMMEND, Intent::REPORT].contains(&intent);
    let query = query.filter(|query| !query.trim().is_empty());
    Ok(is_usable.then_some((Statement { intent, progress }, query)))
}
