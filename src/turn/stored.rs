//! Turns as the user database holds them, from any release.

use anyhow::Result;
use serde_json::Value;

use super::dialogue::{Dialogue, Engine};
use super::intent::Intent;
use super::record::Turn;

impl Turn {
    pub fn from_stored(json: &str) -> Result<Self> {
        let stored: Value = serde_json::from_str(json)?;
        let is_release_1 = stored.get("dialogue").is_none();
        let mut turn: Self = serde_json::from_value(stored)?;
        if is_release_1 {
            turn.dialogue = inferred(&turn);
            // Only a hand-off note was stored without an intent.
            turn.intent = turn.intent.or(turn.document.as_ref().map(|_| Intent::HANDOFF));
        }
        Ok(turn)
    }
}

/// Release 1 kept no dialogue state, so this is the one place that reads it out of a reply.
fn inferred(turn: &Turn) -> Dialogue {
    let mut dialogue =
        Dialogue { topic: turn.query.clone(), is_inferred: true, ..Dialogue::default() };
    for (number, hit) in (1..).zip(&turn.sources) {
        if !turn.reply.contains(&format!("[{number}]")) {
            continue;
        }
        let is_given = turn.engine != Engine::Builtin || turn.reply.contains(hit.passage.body());
        if is_given { &mut dialogue.given } else { &mut dialogue.offered }.push(number);
    }
    dialogue
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_turn_of_release_1_gains_its_dialogue_and_keeps_the_rest() {
        let source = |text| json!({"file": "a.md", "text": text, "headings": [], "score": 1.0, "stages": {}});
        let changes = json!([{"topic": "A", "from": "not_started", "to": "learning"}]);
        let stored = json!({
            "question": "几点开门", "query": "几点开门", "intent": "search", "engine": "builtin",
            "reply": "九点开门。 [1]\n\nRelated:\n- 几点关门？ [2]", "changes": changes,
            "sources": [source("九点开门。"), source("几点关门？\n五点。"), source("周日休息。")],
        });
        let turn = Turn::from_stored(&stored.to_string()).unwrap();
        let topic = Some("几点开门".to_owned());
        assert_eq!(
            turn.dialogue,
            Dialogue {
                topic,
                given: vec![1],
                offered: vec![2],
                is_inferred: true,
                ..Dialogue::default()
            }
        );
        assert_eq!((&turn.engine, &turn.kept["changes"]), (&Engine::Builtin, &changes));

        let note = json!({"engine": "some-model", "document": {"file_name": "a", "markdown": "b"}});
        let turn = Turn::from_stored(&note.to_string()).unwrap();
        assert_eq!(
            (turn.intent, turn.engine),
            (Some(Intent::HANDOFF), Engine::Model("some-model".into()))
        );
    }
}
