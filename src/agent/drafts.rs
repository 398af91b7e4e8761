//! A chat model's words are a draft. They are checked, and then released or withdrawn.

use std::time::Instant;

use anyhow::Result;

use super::active::ActiveTurn;
use super::model::{self, Request};
use crate::answer::{Checked, Checker, Failed, Source, Strictness, ToolResult};
use crate::audience::Viewer;
use crate::net::Failure;
use crate::text::{self, markdown};
use crate::turn::{Check, Engine, Flaw, Outcome};

const SHOWN_CLAIM_CHARS: usize = 80;

/// Has the chat model word advice on facts that code has worked out, and returns the advice as it was
/// shown. `None` if there is no model or its draft fails, so that the caller gives advice of its own.
pub async fn advise(
    turn: &mut ActiveTurn<'_>,
    prompt: String,
    facts: String,
) -> Result<Option<String>> {
    if let Some(chat) = turn.chat() {
        match model::ask(turn, chat, &Request::new(turn, prompt)?).await {
            Ok(reply) => {
                turn.results.push(ToolResult {
                    tool: String::new(),
                    text: facts,
                    is_remote: false,
                });
                match check(turn, &reply.text, Strictness::Facts).await? {
                    Ok(_) if reply.text.trim().is_empty() => {}
                    Ok(_) => return Ok(Some(release(turn, &reply.text))),
                    Err(failed) => withdraw(turn, &failed.claim, failed.flaw),
                }
            }
            Err(error) => {
                abandon(turn);
                turn.switch_to_builtin(&error.downcast::<Failure>()?);
            }
        }
    }
    turn.record.engine = Engine::Builtin;
    Ok(None)
}

/// Against all that the turn's searches and tools have returned.
pub(super) async fn check(
    turn: &mut ActiveTurn<'_>,
    draft: &str,
    strictness: Strictness,
) -> Result<Result<Checked, Failed>> {
    if turn.record.outcome == Outcome::Truncated && strictness == Strictness::Claims {
        return Ok(Err(Failed { claim: draft.to_owned(), flaw: Flaw::CutOff, chosen: Vec::new() }));
    }
    let (draft, retrieved, results) =
        (draft.to_owned(), turn.retrieved.clone(), turn.results.clone());
    let question = turn.record.topic().to_owned();
    turn.blocking(move |workspace, snapshot| {
        let (started, catalog) = (Instant::now(), snapshot.catalog());
        let entries = retrieved
            .iter()
            .map(|found| Source::of_entry(&found.entry, &catalog.names(catalog.labels(found.id))));
        let sources: Vec<Source> = entries.chain(results.iter().map(Source::of_result)).collect();
        let checker = Checker {
            words: &workspace.claim_words,
            library: &workspace.library,
            question: &question,
            sources: &sources,
            strictness,
        };
        let checked = checker.check(&draft);
        tracing::info!(
            microseconds = started.elapsed().as_micros(),
            passed = checked.is_ok(),
            "draft checked"
        );
        Ok(checked)
    })
    .await
}

/// Lets a draft stand, and returns it as the user has it. A customer gets it only now.
pub(super) fn release(turn: &mut ActiveTurn, draft: &str) -> String {
    let words = model::renumbered(turn, draft);
    if turn.session.viewer != Viewer::Staff {
        turn.say(&words);
    }
    (turn.record.check, turn.draft_start) = (Some(Check::Passed), None);
    words
}

/// Staff have seen the draft, so it is marked. What follows is the built-in engine's.
pub(super) fn withdraw(turn: &mut ActiveTurn, claim: &str, flaw: Flaw) {
    let (claim, start) =
        (text::excerpt(&text::printable(claim), SHOWN_CLAIM_CHARS), turn.draft_start.take());
    if start.is_some() {
        // A code block that was left open would take in the mark.
        let closing =
            if turn.record.reply.matches("```").count() % 2 == 1 { "```\n\n" } else { "" };
        turn.say(&format!(
            "{closing}> {}",
            t!("check.withdrawn", claim = markdown::escape(&claim), flaw = flaw.label())
        ));
    }
    let end = turn.record.reply.len();
    turn.record.check = Some(Check::Withdrawn { claim, flaw, shown: start.unwrap_or(end)..end });
    turn.record.engine = Engine::Builtin;
}

/// Withdraws whatever staff have seen of a draft that will never be finished.
pub(super) fn abandon(turn: &mut ActiveTurn) {
    if let Some(start) = turn.draft_start {
        withdraw(turn, &turn.record.reply.clone()[start..], Flaw::CutOff);
    }
}
