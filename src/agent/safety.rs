//! Recognises a hazard in a message, by the assistant's rules and without any model.

use crate::settings::SafetyRule;
use crate::text;

pub fn advice<'a>(rules: &'a [SafetyRule], message: &str) -> Option<&'a str> {
    let message = text::fold(message);
    // A missed hazard costs more than a needless warning, so only a plain denial cancels a sign.
    let denial = regex!(r"(^|[^有])(没有?|无|未)(闻到|看到|出现)?$|\b(no|not|without) $");
    let is_said =
        |part: &str| message.match_indices(part).any(|(at, _)| !denial.is_match(&message[..at]));
    let shows = |sign: &String| text::fold(sign).split_whitespace().all(is_said);
    rules.iter().find(|rule| rule.signs.iter().any(shows)).map(|rule| rule.advice.get().as_str())
}
