//! Recognises a hazard in a message, by the assistant's rules and without any model.

use super::workspace::Workspace;
use crate::text;

pub struct Hazard<'a> {
    pub sign: &'a str,
    pub advice: &'a str,
}

pub fn hazard_in<'a>(workspace: &'a Workspace, message: &str) -> Option<Hazard<'a>> {
    let words = &workspace.words;
    let message = words.no_denial.replace(&text::fold(message), "?");
    // A missed hazard costs more than a needless warning, so only a plain denial cancels a sign.
    let is_denied = |at: usize| words.denial.find_all(&message).any(|denial| denial.end == at);
    let is_said = |part: &str| message.match_indices(part).any(|(at, _)| !is_denied(at));
    let shows = |sign: &&String| {
        !sign.trim().is_empty() && text::fold(sign).split_whitespace().all(is_said)
    };
    workspace.assistant.safety.iter().find_map(|rule| {
        Some(Hazard { sign: rule.signs.iter().find(shows)?, advice: rule.advice.get() })
    })
}
