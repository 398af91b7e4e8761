//! What chat clients put into a message that its user did not write.

use serde_json::json;

use crate::text;

const TITLE_CHARS: usize = 24;

/// AstrBot adds the time and the sender in a part of their own.
pub fn without_notes(message: &str) -> String {
    regex!(r"(?s)<system[_-]reminder>.*?</system[_-]reminder>")
        .replace_all(message, "")
        .trim()
        .to_owned()
}

/// Open WebUI asks its model for a chat's title, tags, follow-ups and search queries. Each reads its own
/// key of this reply. `None` if the message is a customer's.
pub fn reply_to_chore(message: &str) -> Option<String> {
    let (_, history) = message.strip_prefix("### Task:")?.rsplit_once("<chat_history>")?;
    let question = regex!(r"(?m)^\s*USER: (.*)")
        .captures(history)
        .map(|line| text::excerpt(&line[1], TITLE_CHARS));
    Some(
        json!({"title": question.unwrap_or_default(), "tags": [], "follow_ups": [], "queries": []})
            .to_string(),
    )
}
