//! A turn with only what the page shows: no path, tool, notice or cause of a failure.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::passage::Passage;
use crate::text::{self, markdown};
use crate::turn::{Intent, Turn};

#[derive(JsonSchema, Serialize)]
pub struct Shown {
    /// Its place in the conversation, by which it is rated.
    turn: usize,
    message: String,
    /// Plain text.
    reply: String,
    /// The titles of what the answer was taken from.
    sources: Vec<String>,
    /// To choose one, send it as the next message.
    choices: Vec<String>,
    /// Whether the reply needs a person.
    escalate: bool,
    can_be_rated: bool,
    helpful: Option<bool>,
}

impl Shown {
    pub fn of(position: usize, turn: &Turn, helpful: Option<bool>) -> Self {
        let (decision, plain) = (&turn.decision, markdown::to_plain(&turn.standing_text()));
        let choices = decision.choices();
        // The page has a button for each.
        let listed: Vec<String> = (1..)
            .zip(&choices)
            .map(|(number, choice)| format!("{number}. {}", text::one_line(choice)))
            .collect();
        let lines: Vec<&str> =
            plain.lines().filter(|line| !listed.iter().any(|own| own == line)).collect();
        let reply = match regex!("\n{3,}").replace_all(lines.join("\n").trim(), "\n\n").into_owned()
        {
            nothing if nothing.is_empty() => t!("chat.unable"),
            words if turn.is_staff_only() => format!("{}\n\n{words}", t!("turn.staff_only")),
            words => words,
        };
        let sources: IndexSet<String> = decision.given().map(Passage::caption).collect();
        Self {
            turn: position,
            message: turn.question.clone(),
            reply,
            sources: sources.into_iter().collect(),
            choices,
            escalate: decision.escalation.is_some(),
            can_be_rated: turn.is(&Intent::SEARCH) && decision.answer().is_some(),
            helpful,
        }
    }
}
