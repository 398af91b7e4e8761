//! Recognises a hazard in a message, by the assistant's rules and without any model.

use super::interpretation::Hazard;
use super::words::Words;
use crate::settings::SafetyRule;
use crate::text::{self, Cues};

pub fn hazard_in(folded: &str, rules: &[SafetyRule], words: &Words) -> Option<Hazard> {
    let message = words.no_danger.replace(folded, "?");
    // A word as short as `on` is in any sentence, so it is one part with the next.
    let parts = regex!(r"(?:[a-z]{1,2} )?\S+");
    let says = |part: &str| {
        message.contains(part) && Cues::stem(part).are_affirmed_in(&message, &words.denials)
    };
    let shows = |sign: &&String| {
        !sign.trim().is_empty()
            && parts.find_iter(&text::fold(sign)).all(|part| says(part.as_str()))
    };
    rules.iter().find_map(|rule| {
        Some(Hazard {
            sign: rule.signs.iter().find(shows)?.clone(),
            advice: rule.advice.get().clone(),
        })
    })
}
