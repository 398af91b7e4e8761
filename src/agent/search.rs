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
use crate::answer::{Findings, Reading};
use crate::index::{Request, Snapshot};
use crate::passage::{Confidence, Passage};
use crate::rank::Match;
use crate::text;
use crate::turn::{Closest, Mode, ToolOutcome};

pub(super) const NAME: &str = "rag_summarize";
const CLOSEST_KEPT: usize = 3;
const CLOSEST_TITLE_CHARS: usize = 48;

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
    /// The same with their numbers, as a model reads them.
    pub numbered: String,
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
        let mut hits = hits_of(&findings);
        if hits.first().is_some_and(|best| best.entry.passage.is_about_a_person()) {
            findings.confidence = Confidence::None;
        }
        hits.retain(|hit| !hit.entry.passage.is_about_a_person());
        restrict_to(turn, &hits);
        Ok(retrieve(turn, query, findings, hits))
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
        let values = [("input", question.to_owned()), ("context", self.numbered.clone())];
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
    let searched = silently(turn, request, true).await.map(|found| {
        let hits = if found.confidence >= least { hits_of(&found) } else { Vec::new() };
        retrieve(turn, query, found, hits)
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

fn hits_of(findings: &Findings) -> Vec<Match> {
    findings.ranking.shown().take(findings.hits.len()).cloned().collect()
}

/// What a model is given restricts the reply, whether it cites that or not.
fn restrict_to(turn: &mut ActiveTurn, given: &[Match]) {
    turn.restrict(given.iter().filter_map(|each| each.entry.passage.restriction).max());
}

/// Shows the search behind a reading as a call. With a briefing, those are its hits.
pub(super) fn show(
    turn: &mut ActiveTurn,
    reading: &Reading,
    briefing: Option<Vec<Match>>,
) -> Searched {
    let query = reading.draft.topic.clone().unwrap_or_default();
    let running = Running::start(turn, NAME, &json!({"query": query}));
    let findings = turn.workspace.searcher.findings(reading.ranking.clone(), &Request::default());
    let closest = reading.ranking.shown().take(CLOSEST_KEPT).map(|found| Closest {
        title: text::excerpt(found.entry.passage.title(), CLOSEST_TITLE_CHARS),
        probability: found.probability,
    });
    turn.record.closest = closest.collect();
    let hits = briefing
        .inspect(|briefing| restrict_to(turn, briefing))
        .unwrap_or_else(|| hits_of(&findings));
    let searched = retrieve(turn, query, findings, hits);
    running.finish(turn, searched.outcome.clone());
    searched
}

/// A passage keeps its number for the whole turn, however often it is found.
fn retrieve(
    turn: &mut ActiveTurn,
    query: String,
    findings: Findings,
    mut hits: Vec<Match>,
) -> Searched {
    let Findings { confidence, timings_ms, warnings, scope, ranking, .. } = findings;
    warnings.into_iter().for_each(|warning| turn.notify(warning));
    let ranks = hits.iter().map(|hit| (hit.entry.passage.citation(), hit.stages)).collect();
    // A document lists its sources, and must not list one that has nothing to do with it.
    if confidence == Confidence::None && turn.record.mode == Mode::Report {
        hits.clear();
    }
    let within = (!scope.is_empty()).then(|| format!("scope: {}", scope.join(", ")));
    let mut paragraphs: Vec<String> = within
        .into_iter()
        .chain(ranking.scope.year.map(|year| format!("edition: {year}")))
        .collect();
    let passages = hits.iter().map(|hit| hit.entry.passage.clone()).collect();
    for hit in hits {
        let known =
            turn.retrieved.iter().position(|earlier| earlier.entry.passage == hit.entry.passage);
        let mut paragraph = hit.entry.passage.numbered(known.unwrap_or(turn.retrieved.len()) + 1);
        // An entry may hold for one scope only by where it stands.
        let unnamed: Vec<String> = ranking
            .catalog
            .names(ranking.catalog.labels(hit.id))
            .into_iter()
            .filter(|name| !paragraph.contains(name))
            .collect();
        paragraph
            .extend((!unnamed.is_empty()).then(|| format!("\n(scope: {})", unnamed.join(", "))));
        paragraphs.push(paragraph);
        turn.retrieved.extend(known.is_none().then_some(hit));
    }
    let numbered = paragraphs.join("\n\n");
    let outcome = ToolOutcome {
        ok: true,
        result: format!("confidence: {}\n\n{numbered}", confidence.name()),
        milliseconds: timings_ms.total as u64,
        ranks,
        timings: Some(timings_ms),
    };
    Searched { query, confidence, passages, numbered, outcome }
}
