//! The rolling summary, written in the background after a turn.

use std::sync::Arc;

use anyhow::Result;

use super::history::{self, History};
use super::session::Session;
use super::workspace::Workspace;
use crate::audience::Viewer;
use crate::llm::Message;
use crate::memory::ConversationId;
use crate::text;

const REPLY_CHARS: usize = 400;

pub fn start(workspace: &Arc<Workspace>, session: &Session, conversation: ConversationId) {
    let mut pending = workspace.services.summaries();
    pending.retain(|_, task| !task.is_finished());
    let (workspace, session) = (workspace.clone(), session.clone());
    pending.entry(conversation).or_insert_with(|| {
        tokio::spawn(async move {
            // More turns may be saved while one summary is being written.
            while let Ok(true) = summarize(&workspace, &session, conversation).await {}
        })
    });
}

/// Returns whether it saved a summary. A failure changes nothing, and is tried again later.
async fn summarize(
    workspace: &Workspace,
    session: &Session,
    conversation: ConversationId,
) -> Result<bool> {
    let (services, owner) = (&workspace.services, session.owner.clone());
    let settings = &services.settings;
    let limits = settings.general.memory;
    let mut older = services.with_memory(move |memory| memory.recent(&owner, conversation)).await?;
    let turn_count = older.saved.len();
    if older.saved.iter().map(|saved| saved.turn.message_count()).sum::<usize>()
        <= limits.summarize_after_messages
    {
        return Ok(false);
    }
    older.saved.truncate(turn_count.saturating_sub(limits.keep_messages / 2));
    let (previous, Some(through)) =
        (older.summarized_through, older.saved.last().map(|saved| saved.id))
    else {
        return Ok(false);
    };
    let library = workspace.library.clone();
    let without_restricted = move || {
        history::update_restrictions(&mut older.saved, &library.snapshot(Viewer::Staff)?)?;
        older.saved.retain(|saved| saved.turn.restriction.is_none());
        Ok(older)
    };
    let mut history = History::new(workspace.services.blocking(without_restricted).await?, limits);
    let mut summary = None;
    if let Some(chat) = session.chat.as_ref().filter(|_| !history.turns.is_empty()) {
        let values = [
            ("limit", limits.summary_chars.to_string()),
            ("summary", history.summary.clone()),
            ("turns", history.script(REPLY_CHARS)),
        ];
        let prompt = settings.resources.prompt(&workspace.assistant.prompts.summary, &values)?;
        tracing::info!(model = chat.model.name, "calling the model for a summary");
        match chat.complete(vec![Message::User(prompt)]).await {
            Ok((written, _)) => summary = Some(text::excerpt(&written, limits.summary_chars)),
            Err(failure) => {
                tracing::warn!(fault = ?failure.fault, "the summary failed");
                if turn_count < limits.backlog_turns() {
                    return Ok(false);
                }
            }
        }
    }
    history.compact();
    let summary = summary.unwrap_or(history.summary);
    services.with_memory(move |memory| memory.save_summary(previous, through, &summary)).await
}
