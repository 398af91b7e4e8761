//! The loop in which a chat model chooses tools until it can answer.

use std::collections::HashMap;

use anyhow::Result;

use super::active::ActiveTurn;
use super::model::{self, MAX_TOOL_CALLS, Request};
use super::route::Route;
use super::skill::Skill;
use super::tool::{self, AnyTool};
use super::{consult, search};
use crate::llm::{Call, Chat, Message, ToolSpec};
use crate::passage::Confidence;
use crate::text::locale;
use crate::turn::{Engine, Intent};

pub struct React<'a> {
    pub chat: &'a Chat,
    pub tools: &'a [Box<dyn AnyTool>],
    pub remote_tools: Vec<Box<dyn AnyTool>>,
    pub skills: &'a [Box<dyn Skill>],
}

impl React<'_> {
    pub async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<()> {
        let Some(question) = search_first(turn, route, !self.remote_tools.is_empty()).await? else {
            return Ok(());
        };
        let mut request = Request::new(turn, question)?;
        let mut calls: Vec<Call> = Vec::new();
        loop {
            let is_spent = calls.len() >= MAX_TOOL_CALLS;
            request.system = model::system_prompt(turn)?;
            request.tools = if is_spent { Vec::new() } else { self.specs(turn)? };
            if is_spent {
                request.system +=
                    &format!("\n\n{}", turn.resources().prompt("prompts/limit_reached.txt", &[])?);
            }
            for skill in self.skills {
                skill.before_request(turn, &mut request).await?;
            }

            let reply = model::ask(turn, self.chat, &request).await?;
            if reply.calls.is_empty() {
                for skill in self.skills {
                    skill.after_reply(turn, &request, &reply).await?;
                }
                return Ok(());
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
            if is_spent {
                turn.say(&t!("turn.gave_up", limit = MAX_TOOL_CALLS));
                return Ok(());
            }
        }
    }

    fn offered(&self, turn: &ActiveTurn) -> Vec<&dyn AnyTool> {
        self.tools
            .iter()
            .chain(&self.remote_tools)
            .map(Box::as_ref)
            .filter(|tool| tool.serves(turn.record.mode))
            .collect()
    }

    fn specs(&self, turn: &ActiveTurn) -> Result<Vec<ToolSpec>> {
        let mut descriptions: HashMap<String, String> =
            turn.resources().yaml("prompts/tools.yaml")?;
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

/// The user's message, with passages if a search is sure of them, which saves a whole request.
/// `None` if code has already replied.
async fn search_first(
    turn: &mut ActiveTurn<'_>,
    route: &Route,
    has_remote: bool,
) -> Result<Option<String>> {
    let message = turn.record.question.clone();
    if route.intent != Intent::SEARCH {
        return Ok(Some(message));
    }
    // If this search fails, so will the model's own, and that one is reported.
    match consult::silently(turn, route).await {
        // A number that the documents lack may be in the desk's own systems.
        Ok(advice) if has_remote && advice.findings.unknown.is_some() => Ok(Some(message)),
        Ok(advice) if consult::is_for_code(&advice) => {
            consult::show(turn, route, advice).1.tell(turn);
            turn.record.engine = Engine::Builtin;
            Ok(None)
        }
        Ok(mut advice) if advice.findings.confidence == Confidence::Found => {
            search::hand_to_model(turn, &mut advice.findings);
            consult::show(turn, route, advice)
                .0
                .prompt(turn, "prompts/searched.txt", &message)
                .map(Some)
        }
        _ => Ok(Some(message)),
    }
}
