//! Documents made from a conversation.

use std::collections::HashSet;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::json;

use super::template::{render, source};

use crate::settings::resources::Resources;
use crate::text::{locale, markdown};
use crate::turn::{Document, Intent, Reason, Turn};
use crate::user::UserId;
use crate::{files, text};

const STEP_CHARS: usize = 240;

/// A note from which a colleague can take over without asking the customer to start again.
pub fn handoff(
    resources: &Resources,
    user: &UserId,
    turns: &[Turn],
    today: Date,
) -> Result<Document> {
    let asked: Vec<&Turn> = turns
        .iter()
        .filter(|turn| {
            turn.is(&Intent::SEARCH) && turn.decision.reason != Reason::NeedsScope
                || turn.decision.escalation.is_some()
        })
        .collect();
    anyhow::ensure!(!asked.is_empty(), t!("handoff.nothing"));
    let exchanges = asked.iter().map(|turn| {
        let steps: Vec<&str> = turn.decision.verdict.claims().iter().map(|claim| claim.text.as_str()).collect();
json!({
            "question": text::excerpt(turn.decision.topic.as_ref().filter(|_| text::char_count(&turn.question) < 6).unwrap_or(&turn.question), 1000),
            "steps": text::excerpt(&steps.join(" "), STEP_CHARS),
            "covered":  !steps.is_empty(),
        })
    });
    let mut seen = HashSet::new();
    let passages = asked
        .iter()
        .flat_map(|turn| &turn.sources)
        .map(|hit| &hit.passage)
        .filter(|passage| seen.insert(&passage.text));
    let values = json!({
        "user": user,
        "date": today,
    "scope": turns.last().map(|turn| locale::list(&turn.decision.scope)),
        "hazard": turns.iter().any(|turn| turn.decision.hazard.is_some()),
        "exchanges": exchanges.collect::<Vec<_>>(),
        "sources": passages.map(source).collect::<Vec<_>>(),
    });
    let file_name = t!("handoff.file", user = files::safe_name(user.as_str()), date = today);
    Ok(Document::new(file_name, render(resources, "handoff", &values)?))
}

pub fn transcript(assistant_title: &str, user: &UserId, turns: &[Turn], today: Date) -> Document {
    let title = t!("transcript.title", assistant = assistant_title, user = user, date = today);
    let mut markdown = format!("# {}\n", markdown::escape(&title));
    for turn in turns {
        let question: Vec<String> =
            turn.question.lines().map(|line| format!("> {}", markdown::escape(line))).collect();
        let label = if turn.is_staff_only() {
            format!("**{}**\n\n", t!("turn.staff_only"))
        } else {
            String::new()
        };
        markdown += &format!(
            "\n---\n\n{}\n\n{label}{}\n",
            question.join("  \n"),
            markdown::defuse(turn.text())
        );
        if let Some(error) = &turn.error {
            markdown += &format!("\n*{}*\n", markdown::escape(error));
        }
        for (number, hit) in (1..).zip(&turn.sources).filter(|_| turn.document.is_none()) {
            markdown +=
                &format!("\n\\[{number}\\] {}\n", markdown::escape(&hit.passage.citation()));
        }
    }
    Document::new(
        t!("transcript.file", user = files::safe_name(user.as_str()), date = today),
        markdown,
    )
}
