//! One request in which a chat model classifies a message and rewrites it for search.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;

use super::Route;
use crate::agent::active::ActiveTurn;
use crate::llm::Chat;
use crate::mastery::Mastery;
use crate::text::locale;
use crate::turn::Intent;

const ROUTER_REPLY_CHARS: usize = 80;

#[derive(Deserialize)]
struct ModelRoute {
    intent: Intent,
    query: Option<String>,
    progress: Option<IndexMap<String, Mastery>>,
}

impl ActiveTurn<'_> {
    /// `None` if the model's answer is unusable.
    pub async fn route_by_model(&mut self, chat: &Chat, local: &Route) -> Result<Option<Route>> {
        let curriculum = &self.agent.curriculum;
        let values = [
            ("topics", locale::list(curriculum.names())),
            ("turns", self.history.script(ROUTER_REPLY_CHARS)),
            ("input", self.turn.question.clone()),
        ];
        let prompt = self.resources().prompt(&self.agent.assistant.prompts.router, &values)?;
        let answer = self.ask_aside(chat, prompt).await.unwrap_or_default();
        // Models wrap JSON in fences and remarks.
        let object = regex!(r"(?s)\{.*\}").find(&answer);
        let Some(ModelRoute { intent, query, progress }) =
            object.and_then(|json| serde_json::from_str(json.as_str()).ok())
        else {
            return Ok(None);
        };
        let is_update = matches!(intent, Intent::Update | Intent::UpdateRecommend);
        let known = progress
            .into_iter()
            .flatten()
            .filter_map(|(topic, mastery)| Some((curriculum.named(&topic)?.to_owned(), mastery)));
        let progress: IndexMap<_, _> = known.filter(|_| is_update).collect();
        let query =
            query.filter(|query| !query.trim().is_empty()).unwrap_or_else(|| local.query.clone());
        let is_usable = intent != Intent::Weather && is_update != progress.is_empty();
        Ok(is_usable.then(|| Route { intent, query, progress, ..local.clone() }))
    }
}
