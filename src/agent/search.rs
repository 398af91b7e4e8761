//! The search tool, whose passages join the turn's numbered sources.

use anyhow::Result;
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::active::ActiveTurn;
use super::model;
use super::tool::{self, Running, Tool};
use crate::passage::{Confidence, Passage};
use crate::search::{Findings, Request};
use crate::turn::{Event, Mode, ToolOutcome};

pub(super) const NAME: &str = "rag_summarize";

pub struct Search;

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    query: String,
}

#[derive(Serialize)]
pub struct Searched {
    query: String,
    pub confidence: Confidence,
    /// Best first, each with the number to cite it by.
    pub passages: Vec<(usize, Passage)>,
    /// Its `result` is the same, as a model reads it.
    outcome: ToolOutcome,
}

#[async_trait]
impl Tool for Search {
    type Arguments = Arguments;
    type Output = Searched;

    fn name(&self) -> &str {
        NAME
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        Arguments { query }: Arguments,
    ) -> Result<Searched> {
        let findings = silently(turn, Request::new(&query)).await?;
        Ok(add_sources(turn, query, findings))
    }

    fn is_offered_in(&self, _: Mode) -> bool {
        true
    }

    fn outcome(&self, searched: &Searched) -> ToolOutcome {
        searched.outcome.clone()
    }

    async fn after_models_call(&self, turn: &mut ActiveTurn<'_>, searched: &mut Searched) {
        if turn.workspace.assistant.summarize
            && searched.confidence != Confidence::None
            && let Some(chat) = turn.chat()
            && let Ok(prompt) =
                searched.prompt(turn, &turn.workspace.assistant.prompts.rag, &searched.query)
            && let Some(condensed) = model::ask_aside(turn, chat, prompt).await
        {
            searched.outcome.result = condensed;
        }
    }
}

impl Searched {
    /// A prompt that holds the question and these passages.
    pub(super) fn prompt(&self, turn: &ActiveTurn, file: &str, question: &str) -> Result<String> {
        let values = [("input", question.to_owned()), ("context", self.outcome.result.clone())];
        turn.resources().prompt(file, &values)
    }
}

/// A search that code starts, which gives passages only if it is at least this sure. It shows as the
/// same tool.
pub async fn run(
    turn: &mut ActiveTurn<'_>,
    request: Request,
    least: Confidence,
) -> Result<Searched> {
    let query = request.question.clone();
    let running = Running::start(turn, NAME, &json!({"query": query}));
    let searched = silently(turn, request).await.map(|mut found| {
        found.hits.retain(|_| found.confidence >= least);
        add_sources(turn, query, found)
    });
    running.finish(turn, searched.as_ref().map_or_else(tool::failure, |s| s.outcome.clone()));
    searched
}

/// A search that leaves no trace in the turn.
async fn silently(turn: &mut ActiveTurn<'_>, mut request: Request) -> Result<Findings> {
    // A document needs one passage for each point that it makes.
    request.k = (turn.record.mode == Mode::Report).then_some(1);
    request.scope.clone_from(&turn.record.dialogue.scope);
    turn.blocking(move |workspace| workspace.search(request)).await
}

/// Shows a search that has already been made.
pub(super) fn show(turn: &mut ActiveTurn, query: &str, findings: Findings) -> Searched {
    let running = Running::start(turn, NAME, &json!({"query": query}));
    let searched = add_sources(turn, query.to_owned(), findings);
    running.finish(turn, searched.outcome.clone());
    searched
}

/// A passage keeps its number for the whole turn, however often it is found.
fn add_sources(turn: &mut ActiveTurn, query: String, findings: Findings) -> Searched {
    let Findings { confidence, mut hits, timings_ms, warnings, scope, reading, .. } = findings;
    warnings.into_iter().for_each(|warning| turn.notify(warning));
    let ranks = hits.iter().map(|hit| (hit.passage.citation(), hit.stages)).collect();
    // A document lists its sources, and must not list one that has nothing to do with it.
    if confidence == Confidence::None && turn.record.mode == Mode::Report {
        hits.clear();
    }
    let mut sources = turn.record.sources.clone();
    let mut passages = Vec::new();
    for hit in hits {
        let known = sources.iter().position(|source| source.passage == hit.passage);
        passages.push((known.unwrap_or(sources.len()) + 1, hit.passage.clone()));
        sources.extend(known.is_none().then_some(hit));
    }
    turn.emit(Event::Sources {
        hits: sources,
        confidence: confidence.max(turn.record.confidence.unwrap_or(confidence)),
    });

    let numbered =
        passages.iter().map(|(number, passage)| format!("\n\n{}", passage.numbered(*number)));
    let scope = (!scope.is_empty()).then(|| format!("\nscope: {}", scope.join(", ")));
    let within: String =
        scope.into_iter().chain(reading.year.map(|year| format!("\nedition: {year}"))).collect();
    let outcome = ToolOutcome {
        ok: true,
        result: format!(
            "confidence: {}{within}{}",
            confidence.name(),
            numbered.collect::<String>()
        ),
        milliseconds: timings_ms.total as u64,
        ranks,
        timings: Some(timings_ms),
    };
    Searched { query, confidence, passages, outcome }
}
