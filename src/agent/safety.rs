//! Recognises a hazard in a message, by the assistant's rules and without any model.

use super::words::Words;
use super::workspace::Workspace;
use crate::text;

pub struct Hazard<'a> {
    pub sign: &'a str,
    pub advice: &'a str,
}

pub fn hazard_in<'a>(workspace: &'a Workspace, message: &str) -> Option<Hazard<'a>> {
    let message = Affirmed::new(message, &workspace.words);
    let is_said = |part: &str| message.text.match_indices(part).any(|(at, _)| message.holds_at(at));
    let shows = |sign: &&String| {
        !sign.trim().is_empty() && text::fold(sign).split_whitespace().all(is_said)
    };
    workspace.assistant.safety.iter().find_map(|rule| {
        Some(Hazard { sign: rule.signs.iter().find(shows)?, advice: rule.advice.get() })
    })
}

pub fn reports_injury(message: &str, words: &Words) -> bool {
    let message = Affirmed::new(message, words);
    words.injury.find_all(&message.text).any(|injury| message.holds_at(injury.start))
}

/// A folded message, with the places that a denial stands before.
struct Affirmed {
    text: String,
    denied: Vec<usize>,
}

impl Affirmed {
    fn new(message: &str, words: &Words) -> Self {
        let text = words.no_denial.replace(&text::fold(message), "?");
        // A missed hazard costs more than a needless warning, so only a plain denial cancels a sign.
        let denied = words
            .denial
            .find_all(&text)
            .chain(words.denies_list.find_all(&text))
            .map(|denial| denial.end)
            .collect();
        Self { text, denied }
    }

    fn holds_at(&self, byte_offset: usize) -> bool {
        !self.denied.contains(&byte_offset)
    }
}
