//! The search tool, whose passages are numbered for the rest of the turn.

use anyhow::Result;
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::active::ActiveTurn;
use super::model;
use super::tool::{self, Running, Tool};
use super::workspace::Workspace;
use crate::answer::Findings;
use crate::index::{Request, Snapshot};
use crate::passage::{Confidence, Passage};
use crate::turn::{Mode, ToolOutcome};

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
    /// Best first.
    pub passages: Vec<Passage>,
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
        let mut findings =
            silently(turn, Request::new(&query), turn.record.mode == Mode::Report).await?;
        hand_to_model(turn, &mut findings);
        Ok(retrieve(turn, query, findings))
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

/// A search for advice that a customer will read, which gives passages only if it is at least this
/// sure. It shows as the same tool.
pub async fn run(
    turn: &mut ActiveTurn<'_>,
    request: Request,
    least: Confidence,
) -> Result<Searched> {
    let query = request.question.clone();
    let running = Running::start(turn, NAME, &json!({"query": query}));
    let searched = silently(turn, request, true).await.map(|mut found| {
        found.hits.retain(|_| found.confidence >= least);
        retrieve(turn, query, found)
    });
    running.finish(turn, searched.as_ref().map_or_else(tool::failure, |s| s.outcome.clone()));
    searched
}

/// A search that leaves no trace in the turn.
async fn silently(
    turn: &mut ActiveTurn<'_>,
    mut request: Request,
    is_public: bool,
) -> Result<Findings> {
    // A document needs one passage for each point that it makes.
    request.k = (turn.record.mode == Mode::Report).then_some(1);
    request.scope.clone_from(&turn.record.decision.scope);
    let search = move |workspace: &Workspace, snapshot: &Snapshot| match is_public {
        true => workspace.search(&snapshot.public(), request),
        false => workspace.search(snapshot, request),
    };
    turn.blocking(search).await
}

/// No provider gets a passage about a person. The rest restrict the reply, whether it cites them or not.
pub(super) fn hand_to_model(turn: &mut ActiveTurn, findings: &mut Findings) {
    if findings.hits.first().is_some_and(|best| best.passage.is_about_a_person()) {
        findings.confidence = Confidence::None;
    }
    findings.hits.retain(|hit| !hit.passage.is_about_a_person());
    turn.restrict(findings.hits.iter().filter_map(|hit| hit.passage.restriction).max());
}

/// Shows a search that has already been made.
pub(super) fn show(turn: &mut ActiveTurn, query: &str, findings: Findings) -> Searched {
    let running = Running::start(turn, NAME, &json!({"query": query}));
    let searched = retrieve(turn, query.to_owned(), findings);
    running.finish(turn, searched.outcome.clone());
    searched
}

/// A passage keeps its number for the whole turn, however often it is found.
fn retrieve(turn: &mut ActiveTurn, query: String, findings: Findings) -> Searched {
    let Findings { confidence, mut hits, timings_ms, warnings, scope, ranking, .. } = findings;
    warnings.into_iter().for_each(|warning| turn.notify(warning));
    let ranks = hits.iter().map(|hit| (hit.passage.citation(), hit.stages)).collect();
    // A document lists its sources, and must not list one that has nothing to do with it.
    if confidence == Confidence::None && turn.record.mode == Mode::Report {
        hits.clear();
    }
    let (mut passages, mut numbered) = (Vec::new(), String::new());
    for hit in hits {
        let known = turn.retrieved.iter().position(|earlier| earlier.passage == hit.passage);
        numbered +=
            &format!("\n\n{}", hit.passage.numbered(known.unwrap_or(turn.retrieved.len()) + 1));
        passages.push(hit.passage.clone());
        turn.retrieved.extend(known.is_none().then_some(hit));
    }
    let scope = (!scope.is_empty()).then(|| format!("\nscope: {}", scope.join(", ")));
    let within: String = scope
        .into_iter()
        .chain(ranking.scope.year.map(|year| format!("\nedition: {year}")))
        .collect();
    let outcome = ToolOutcome {
        ok: true,
        result: format!("confidence: {}{within}{numbered}", confidence.name()),
        milliseconds: timings_ms.total as u64,
        ranks,
        timings: Some(timings_ms),
    };
    Searched { query, confidence, passages, outcome }
}
