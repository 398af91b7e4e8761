//! `rag_summarize`: a search whose passages join the turn's numbered sources.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ActiveTurn, Running};
use crate::passage::{Confidence, Passage};
use crate::search::{Findings, Request};
use crate::settings::ToolName;
use crate::turn::{Event, ToolOutcome};

#[derive(Deserialize, JsonSchema)]
pub struct Arguments {
    query: String,
}

pub struct Searched {
    pub confidence: Confidence,
    /// Best first, each with the number to cite it by.
    pub passages: Vec<(usize, Passage)>,
    /// The same, as a model reads it.
    pub context: String,
}

impl ActiveTurn<'_> {
    /// A search that a model asked for.
    pub async fn rag_summarize(&mut self, arguments: Value) {
        let call = self.start_tool(ToolName::RagSummarize, &arguments);
        let searched = async {
            let Arguments { query } = super::parse(arguments)?;
            let findings = self.search_silently(&query, &[]).await?;
            let (searched, mut outcome) = self.add_sources(findings);
            if let Some(chat) = self.chat().filter(|_| {
                self.agent.assistant.summarize && searched.confidence != Confidence::None
            }) {
                let prompt = self.rag_prompt(&query, &searched)?;
                outcome.result = self.ask_aside(chat, prompt).await.unwrap_or(outcome.result);
            }
            Ok(outcome)
        };
        match searched.await {
            Ok(outcome) => self.record_tool(call, outcome),
            Err(error) => self.finish_tool::<()>(call, &Err(error)),
        }
    }

    /// A search that code starts. It shows as the same tool.
    pub async fn search(&mut self, query: &str, except: &[Passage]) -> Result<Searched> {
        let call = self.start_tool(ToolName::RagSummarize, &json!({"query": query}));
        match self.search_silently(query, except).await {
            Ok(findings) => Ok(self.finish_search(call, findings)),
            Err(error) => {
                self.finish_tool::<()>(call, &Err(anyhow::anyhow!("{error:#}")));
                Err(error)
            }
        }
    }

    /// Shows a search that has already been made.
    pub fn show_search(&mut self, query: &str, findings: Findings) -> Searched {
        let call = self.start_tool(ToolName::RagSummarize, &json!({"query": query}));
        self.finish_search(call, findings)
    }

    /// A search that leaves no trace in the turn.
    pub async fn search_silently(&mut self, query: &str, except: &[Passage]) -> Result<Findings> {
        // A report needs one passage for each piece of advice.
        let k = (self.turn.mode == crate::turn::Mode::Report).then_some(1);
        let request = Request { k, except: except.to_vec(), ..Request::new(query) };
        self.blocking(move |agent| {
            let past = || agent.past_searches.as_ref()?.lock().ok();
            if let Some(findings) = past().and_then(|past| past.get(&request.question).cloned()) {
                return Ok(findings);
            }
            let findings = agent.library.search(&request)?;
            past().map(|mut past| past.insert(request.question, findings.clone()));
            Ok(findings)
        })
        .await
    }

    pub fn rag_prompt(&self, question: &str, searched: &Searched) -> Result<String> {
        let values = [("input", question.to_owned()), ("context", searched.context.clone())];
        self.resources().prompt(&self.agent.assistant.prompts.rag, &values)
    }

    fn finish_search(&mut self, call: Running, findings: Findings) -> Searched {
        let (searched, outcome) = self.add_sources(findings);
        self.record_tool(call, outcome);
        searched
    }

    /// A passage keeps its number for the whole turn, however often it is found.
    fn add_sources(&mut self, findings: Findings) -> (Searched, ToolOutcome) {
        let Findings { confidence, mut hits, timings_ms, warnings, .. } = findings;
        warnings.into_iter().for_each(|warning| self.notify(warning));
        let ranks = hits.iter().map(|hit| (hit.passage.place(), hit.stages)).collect();
        // A report lists its sources, and must not list one that has nothing to do with it.
        if confidence == Confidence::None && self.turn.mode == crate::turn::Mode::Report {
            hits.clear();
        }
        let mut sources = self.turn.sources.clone();
        let mut passages = Vec::new();
        for hit in hits {
            let known = sources.iter().position(|source| source.passage == hit.passage);
            passages.push((known.unwrap_or(sources.len()) + 1, hit.passage.clone()));
            sources.extend(known.is_none().then_some(hit));
        }
        self.emit(Event::Sources {
            hits: sources,
            confidence: confidence.max(self.turn.confidence.unwrap_or(confidence)),
        });

        let numbered =
            passages.iter().map(|(number, passage)| format!("\n\n{}", passage.numbered(*number)));
        let context = format!("confidence: {}{}", confidence.name(), numbered.collect::<String>());
        let milliseconds = timings_ms.total as u64;
        let outcome = ToolOutcome {
            ok: true,
            result: context.clone(),
            milliseconds,
            ranks,
            timings: Some(timings_ms),
        };
        (Searched { confidence, passages, context }, outcome)
    }
}
