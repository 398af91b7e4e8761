//! Recognises a hazard in a message, by the assistant's rules and without any model.

use std::ops::Range;

use super::words::Words;
use super::workspace::Workspace;
use crate::text;

pub struct Hazard<'a> {
    pub sign: &'a str,
    pub advice: &'a str,
}

pub fn hazard_in<'a>(workspace: &'a Workspace, message: &str) -> Option<Hazard<'a>> {
    let message = Affirmed::new(message, &workspace.words);
    // A word as short as `on` is in any sentence, so it is one part with the next.
    let parts = regex!(r"(?:[a-z]{1,2} )?\S+");
    let shows = |sign: &&String| {
        !sign.trim().is_empty()
            && parts.find_iter(&text::fold(sign)).all(|part| message.says(part.as_str()))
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
        let text = words.no_danger.replace(&text::fold(message), "?");
        let text = words.no_denial.replace(&text, "?");
        // In `没有声音、冒烟了`, what follows the denial has happened.
        let is_one_list = |denial: &Range<usize>| {
            !text[denial.clone()].contains(',')
                && !regex!("^[^,。;!?]*了").is_match(&text[denial.end..])
        };
        // A missed hazard costs more than a needless warning, so only a plain denial cancels a sign.
        let denied = words
            .denial
            .find_all(&text)
            .chain(words.denies_list.find_all(&text).filter(is_one_list))
            .map(|denial| denial.end)
            .collect();
        Self { text, denied }
    }

    /// One English word may take an ending, as `swell` does in `swelling`.
    fn says(&self, part: &str) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        self.text.match_indices(part).any(|(at, _)| {
            let runs_on = part.starts_with(is_letter) && self.text[..at].ends_with(is_letter)
                || part.contains(' ') && self.text[at + part.len()..].starts_with(is_letter);
            !runs_on && self.holds_at(at)
        })
    }

    fn holds_at(&self, byte_offset: usize) -> bool {
        !self.denied.contains(&byte_offset)
    }
}
