//! How the desk's own systems join a turn. Only a chat model calls them.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;

use super::server::Server;
use super::tool::RemoteTool;
use crate::agent::{ActiveTurn, AnyTool, Installed, Skill, Workspace};
use crate::text::locale;

pub struct Remote(Vec<Arc<Server>>);

impl Remote {
    /// `None` for an assistant with no servers. None is started yet.
    pub fn install(workspace: &Workspace) -> Option<Installed> {
        let servers = workspace.assistant.mcp.iter();
        let servers: Vec<_> = servers
            .map(|(name, config)| Arc::new(Server::new(name, config, &workspace.services)))
            .collect();
        (!servers.is_empty()).then(|| Installed::new(Self(servers)))
    }

    pub fn check(&self, workspace: &Workspace) -> (String, Result<String>) {
        let line = |server: &Arc<Server>| {
            let tools = workspace.services.http.block_on(server.tools())?;
            tools.iter().try_for_each(|tool| server.check_binding(tool))?;
            anyhow::Ok(format!(
                "{}: {}",
                server.name,
                locale::list(tools.iter().map(|tool| &tool.name))
            ))
        };
        let lines: Vec<Result<String>> = self.0.iter().map(line).collect();
        let is_well = lines.iter().all(Result::is_ok);
        let text = lines
            .into_iter()
            .map(|line| line.unwrap_or_else(|error| format!("{error:#}")))
            .collect::<Vec<_>>()
            .join("\n");
        ("MCP".to_owned(), if is_well { Ok(text) } else { Err(anyhow::Error::msg(text)) })
    }
}

#[async_trait]
impl Skill for Remote {
    type Plan = ();

    async fn tools(&self, turn: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        let listings = futures::future::join_all(self.0.iter().map(|server| server.tools())).await;
        let mut tools: Vec<Box<dyn AnyTool>> = Vec::new();
        for ((position, server), listing) in (1..).zip(&self.0).zip(listings) {
            for tool in
                listing.inspect_err(|error| turn.notify(format!("{error:#}"))).unwrap_or_default()
            {
                match server.check_binding(tool) {
                    Ok(()) => tools.push(Box::new(RemoteTool::new(server, position, tool))),
                    Err(error) => turn.notify(error.to_string()),
                }
            }
        }
        tools
    }
}
