//! The loop in which a chat model chooses tools until it can answer.

use anyhow::Result;

use super::active::{ActiveTurn, ModelRequest};
use super::routing::Route;
use crate::llm::{Call, Chat, Message};
use crate::passage::Confidence;
use crate::settings::ToolName;
use crate::turn::{Intent, Mode};

/// Calls that a model may make in one turn, refused ones included. Searches by code are free.
pub const MAX_TOOL_CALLS: usize = 5;

impl ActiveTurn<'_> {
    pub async fn react(&mut self, chat: &Chat, route: &Route) -> Result<()> {
        let mut request = ModelRequest::new(String::new(), self.search_first(route).await?);
        let mut calls: Vec<Call> = Vec::new();
        let mut draft = None;
        loop {
            if self.turn.mode == Mode::Report && !self.fetched.is_empty() && draft.is_none() {
                let brief = &draft.insert(self.prepare_report().await?).brief;
                if let Some(Message::ToolResult { text, .. }) = request.messages.last_mut() {
                    *text += &format!("\n\n{brief}");
                }
            }
            let is_spent = calls.len() >= MAX_TOOL_CALLS;
            request.system = self.system_prompt()?;
            request.tools = if is_spent { Vec::new() } else { self.tool_specs()? };
            if is_spent {
                request.system +=
                    &format!("\n\n{}", self.resources().prompt("prompts/limit_reached.txt", &[])?);
            }
            // Advice written before the record was even asked for could only be invented.
            let asked_for_record =
                calls.iter().any(|call| call.name == ToolName::FetchExternalData.as_str());
            request.is_shown = self.turn.mode == Mode::Service || asked_for_record;

            let reply = self.ask(chat, &request).await?;
            if reply.calls.is_empty() {
                return match (request.is_shown, &draft) {
                    (false, _) => self.report_for_message().await,
                    (true, Some(draft)) => self.finish_report(draft, &reply.text),
                    (true, None) => Ok(()),
                };
            }
            request.messages.push(Message::Assistant {
                text: reply.text,
                reasoning: reply.reasoning,
                calls: reply.calls.clone(),
            });
            for call in reply.calls {
                let text = self.run_call(&call, &calls).await;
                request.messages.push(Message::ToolResult { call_id: call.id.clone(), text });
                calls.push(call);
            }
            if is_spent {
                self.say(&t!("turn.gave_up", limit = MAX_TOOL_CALLS));
                return Ok(());
            }
        }
    }

    /// The user's message, with passages if a search is sure of them. That saves a whole request.
    async fn search_first(&mut self, route: &Route) -> Result<String> {
        let message = self.turn.question.clone();
        if route.intent != Intent::Search {
            return Ok(message);
        }
        // If this search fails, so will the model's own, and that one is reported.
        let findings = self.search_silently(&route.query, &route.except).await.ok();
        let Some(findings) = findings.filter(|findings| findings.confidence == Confidence::Found)
        else {
            return Ok(message);
        };
        let context = self.show_search(&route.query, findings).context;
        self.resources().prompt("prompts/searched.txt", &[("input", message), ("context", context)])
    }

    /// Runs or refuses a call, and returns what the model is told.
    async fn run_call(&mut self, call: &Call, earlier: &[Call]) -> String {
        let arguments = call.parsed_arguments();
        let tool = self.offered_tools().find(|tool| tool.as_str() == call.name);
        let is_repeat = earlier
            .iter()
            .any(|other| other.name == call.name && other.parsed_arguments() == arguments);
        match tool {
            _ if earlier.len() >= MAX_TOOL_CALLS => {
                self.refuse(call, t!("tool.limit", limit = MAX_TOOL_CALLS))
            }
            None => self.refuse(
                call,
                t!(
                    "tool.unknown",
                    known = crate::text::locale::list(self.offered_tools().map(ToolName::as_str))
                ),
            ),
            Some(_) if is_repeat => self.refuse(call, t!("tool.repeated")),
            Some(tool) => self.call_tool(tool, arguments).await,
        }
        let outcome = self.turn.tool_calls.last().and_then(|call| call.outcome.as_ref());
        outcome.map(|outcome| outcome.result.clone()).unwrap_or_default()
    }
}
