//! The loop in which a chat model chooses tools until it can answer.

use std::collections::HashMap;

use anyhow::Result;

use super::active::ActiveTurn;
use super::model::{self, MAX_TOOL_CALLS, Request};
use super::tool::{self, AnyTool};
use crate::llm::{Call, Chat, Message, ToolSpec};
use crate::text::locale;
use crate::turn::Mode;

pub struct React<'a> {
    pub chat: &'a Chat,
    pub tools: Vec<Box<dyn AnyTool>>,
}

pub enum Ending {
    /// The model's last words.
    Replied(String),
    /// It switched to report mode, and code runs the rest.
    WantsReport,
    OutOfCalls,
}

impl React<'_> {
    pub async fn run(&self, turn: &mut ActiveTurn<'_>, question: String) -> Result<Ending> {
        let mut request = Request::new(turn, question)?;
        let mut calls: Vec<Call> = Vec::new();
        loop {
            let (is_spent, is_report) =
                (calls.len() >= MAX_TOOL_CALLS, turn.record.mode == Mode::Report);
            request.system = model::system_prompt(turn)?;
            request.tools = if is_spent { Vec::new() } else { self.specs(turn)? };
            // Advice that is written before the record has been fetched could only be invented.
            request.is_shown = !is_report;
            if is_spent {
                request.system +=
                    &format!("\n\n{}", turn.resources().prompt("prompts/limit_reached.txt", &[])?);
            }
            let reply = model::ask(turn, self.chat, &request).await?;
            if reply.calls.is_empty() {
                return Ok(if is_report {
                    Ending::WantsReport
                } else {
                    Ending::Replied(reply.text)
                });
            }
            request.messages.push(Message::Assistant {
                text: reply.text,
                reasoning: reply.reasoning,
                calls: reply.calls.clone(),
            });
            for call in reply.calls {
                let text = self.run_call(turn, &call, &calls).await;
                request.messages.push(Message::ToolResult { call_id: call.id.clone(), text });
                calls.push(call);
            }
            if turn.is_handed_over {
                return Ok(Ending::WantsReport);
            }
            if is_spent {
                return Ok(Ending::OutOfCalls);
            }
        }
    }

    pub fn has_remote_tools(&self) -> bool {
        self.tools.iter().any(|tool| tool.own_description().is_some())
    }

    fn offered(&self, turn: &ActiveTurn) -> Vec<&dyn AnyTool> {
        self.tools.iter().map(Box::as_ref).filter(|tool| tool.serves(turn.record.mode)).collect()
    }

    fn specs(&self, turn: &ActiveTurn) -> Result<Vec<ToolSpec>> {
        let mut descriptions: HashMap<String, String> =
            turn.resources().yaml(&turn.resources().in_language("prompts/tools.yaml"))?;
        let spec = |tool: &dyn AnyTool| ToolSpec {
            name: tool.listed_name().to_owned(),
            description: descriptions
                .remove(tool.listed_name())
                .or_else(|| tool.own_description())
                .unwrap_or_default(),
            parameters: tool.parameters(),
        };
        Ok(self.offered(turn).into_iter().map(spec).collect())
    }

    /// Runs or refuses a call, and returns what the model is told.
    async fn run_call(&self, turn: &mut ActiveTurn<'_>, call: &Call, earlier: &[Call]) -> String {
        let (arguments, offered) = (call.parsed_arguments(), self.offered(turn));
        let is_repeat = earlier
            .iter()
            .any(|other| other.name == call.name && other.parsed_arguments() == arguments);
        let reason = match offered.iter().find(|tool| tool.listed_name() == call.name) {
            _ if earlier.len() >= MAX_TOOL_CALLS => t!("tool.limit", limit = MAX_TOOL_CALLS),
            None => t!(
                "tool.unknown",
                known = locale::list(offered.iter().map(|tool| tool.listed_name()))
            ),
            Some(_) if is_repeat => t!("tool.repeated"),
            Some(tool) => return tool.call_for_model(turn, arguments).await,
        };
        tool::refuse(turn, &call.name, &arguments, reason)
    }
}
