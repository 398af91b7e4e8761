//! The upgrade to format 4, in which each turn holds its decision. It works on JSON, so that later
//! changes to the program's types cannot change what it does.

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::passage::Passage;
use crate::text::markdown;

/// Release 1 did not store a turn's hazard. Its reply then opened with this advice.
const SAFETY_ADVICE: [&str; 2] = ["**请立即停止使用。**", "**Stop using it now.**"];

/// What formats 2 and 3 stored of a turn's conclusion.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Dialogue {
    topic: Option<String>,
    /// Like `offered`, it holds numbers of sources.
    given: Vec<usize>,
    offered: Vec<usize>,
    hazard: Option<String>,
    scope: Vec<String>,
    answer: Option<String>,
    told: Vec<String>,
    choices: Vec<String>,
    asks_scope: bool,
    is_pick: bool,
    failures: u8,
    escalation: Option<String>,
}

pub fn rewrite(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare("SELECT id, record FROM turns WHERE json_valid(record)")?;
    let mut update = connection.prepare("UPDATE turns SET record = ? WHERE id = ?")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        // A turn that cannot be read stays as it is.
        if let Some(turn) =
            row.get_ref(1)?.as_str().ok().and_then(|old| upgraded(serde_json::from_str(old).ok()?))
        {
            update.execute(params![turn.to_string(), row.get::<_, i64>(0)?])?;
        }
    }
    Ok(())
}

fn upgraded(mut fields: Map<String, Value>) -> Option<Value> {
    if fields.contains_key("decision") {
        return None;
    }
    let [dialogue, query, confidence] =
        ["dialogue", "query", "confidence"].map(|key| fields.remove(key).unwrap_or_default());
    let mut turn = Value::Object(fields);
    let sources = Option::<Vec<Passage>>::deserialize(&turn["sources"]).ok()?.unwrap_or_default();
    let old = match dialogue {
        Value::Null => of_release_1(&mut turn, &sources, confidence == "found"),
        stored => Dialogue::deserialize(stored).ok()?,
    };
    let source = |number: &usize| sources.get(number.checked_sub(1)?);
    let claim = |passage: &Passage| {
        let is_own = |part: &&String| old.given.len() == 1 || passage.text.contains(*part);
        let parts: Vec<String> = old.told.iter().filter(is_own).cloned().collect();
        let text =
            if parts.is_empty() { markdown::to_plain(passage.body()) } else { parts.join(" ") };
        json!({"text": text, "support": {"passage": passage}, "parts": parts})
    };
    let claims: Vec<Value> = old.given.iter().filter_map(source).map(claim).collect();
    let entries =
        old.offered.iter().zip(&old.choices).filter_map(|(number, title)| {
            Some(json!({"title": title, "passage": source(number)?}))
        });
    let answer = |text: &str| json!({"kind": "answer", "text": text, "claims": claims});

    let is_search = turn["intent"] == "search";
    let (verdict, reason) = match (confidence.as_str().filter(|_| is_search), &old.answer) {
        _ if old.asks_scope => (json!({"kind": "ask", "choices": old.choices}), "needs_scope"),
        (Some("found"), text) => {
            let reason = if old.is_pick { "picked" } else { "likely_match" };
            (answer(&text.clone().unwrap_or_else(|| plain_reply(&turn))), reason)
        }
        (Some("uncertain"), _) => (
            json!({"kind": "offer", "claims": claims, "entries": entries.collect::<Vec<_>>()}),
            "unsure",
        ),
        (Some(_), _) => (json!({"kind": "decline", "unknown": null}), "not_covered"),
        (None, Some(text)) => {
            (answer(text), if turn["intent"] == "figures" { "own_figures" } else { "skill" })
        }
        _ if !old.choices.is_empty() => (json!({"kind": "ask", "choices": old.choices}), "skill"),
        _ if turn["intent"] == "chat" => (json!({"kind": "other"}), "small_talk"),
        _ => (json!({"kind": "other"}), if is_search { "unfinished" } else { "skill" }),
    };
    turn["decision"] = json!({
    "verdict": verdict,
    "reason": reason,
    "topic": query.as_str().or(old.topic.as_deref()),
    "scope": old.scope,
    "hazard": old.hazard,
    "failures": old.failures,
    "escalation": old.escalation,
    });
    Some(turn)
}

/// Release 1 stored no conclusion, so it is read out of the reply.
fn of_release_1(turn: &mut Value, sources: &[Passage], is_found: bool) -> Dialogue {
    // Only a hand-off note was stored without an intent.
    if turn["intent"].is_null() && !turn["document"].is_null() {
        turn["intent"] = json!("handoff");
    }
    let (reply, mut dialogue) = (turn["reply"].as_str().unwrap_or_default(), Dialogue::default());
    for (number, passage) in
        (1..).zip(sources).filter(|(number, _)| reply.contains(&format!("[{number}]")))
    {
        if turn["engine"] != "builtin" || reply.contains(passage.body()) {
            dialogue.given.push(number);
        } else if !is_found {
            dialogue.offered.push(number);
            dialogue.choices.push(passage.title().to_owned());
        }
    }
    let is_hazard = SAFETY_ADVICE.iter().any(|advice| reply.starts_with(advice));
    Dialogue {
        hazard: turn["question"].as_str().filter(|_| is_hazard).map(str::to_owned),
        ..dialogue
    }
}

fn plain_reply(turn: &Value) -> String {
    markdown::to_plain(turn["reply"].as_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::turn::{Intent, Reason, Turn};

    fn turn_from(old: &Value) -> Turn {
        serde_json::from_value(upgraded(old.as_object().unwrap().clone()).unwrap()).unwrap()
    }

    fn source(text: &str) -> Value {
        json!({"file": "a.md", "text": text, "headings": [], "score": 1.0, "stages": {}})
    }

    #[test]
    fn a_turn_of_release_1_gains_its_decision_and_keeps_the_rest() {
        let changes = json!([{"topic": "A", "from": "not_started", "to": "learning"}]);
        let turn = turn_from(&json!({
        "question": "冒烟了", "query": "冒烟", "intent": "search", "engine": "builtin", "confidence": "found",
        "reply": "**请立即停止使用。**\n\n拔掉电源。 [1]\n\nRelated:\n- 几点关门？ [2]", "changes": changes,
        "sources": [source("拔掉电源。"), source("几点关门？\n五点。")],
        }));
        let decision = turn.decision;
        assert_eq!(
            decision.given().map(|passage| &*passage.text).collect::<Vec<_>>(),
            ["拔掉电源。"]
        );
        assert_eq!(
            (decision.reason, decision.topic.as_deref(), decision.hazard.is_some()),
            (Reason::LikelyMatch, Some("冒烟"), true)
        );
        assert_eq!(json!(turn.kept), json!({"changes": changes}));

        let note = turn_from(
            &json!({"engine": "some-model", "document": {"file_name": "a", "markdown": "b"}}),
        );
        assert_eq!(note.intent, Some(Intent::HANDOFF));
    }

    #[test]
    fn an_offer_of_release_2_can_still_be_picked_from() {
        let dialogue =
            json!({"offered": [2], "choices": ["乙"], "scope": ["东湖店"], "failures": 1});
        let decision = turn_from(&json!({"intent": "search", "confidence": "uncertain", "dialogue": dialogue, "sources": [source("甲。"), source("乙。")]})).decision;
        assert_eq!(
            (decision.choices(), &*decision.verdict.offered()[0].passage.text),
            (vec!["乙".to_owned()], "乙。")
        );
        assert_eq!(
            (decision.reason, decision.scope, decision.failures),
            (Reason::Unsure, vec!["东湖店".to_owned()], 1)
        );
    }
}
