//! `zhisao mcp`: search and reports for other agents, over standard input and output.

use anyhow::{Result, anyhow, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::console;
use super::context::{Context, Status};
use crate::app::{self, Conversation, Desk, IfBusy, Method, Request};
use crate::audience::{Audience, Viewer};
use crate::progress::Progress;
use crate::settings::Retrieval;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchArguments {
    /// A question or keywords, in Chinese or English.
    query: String,
    /// How many passages to return.
    k: Option<usize>,
    /// A glob, such as `*.pdf`, that limits the files searched.
    files: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReportArguments {
    /// YYYY-MM. The default is the current month, or the latest that has a record.
    month: Option<String>,
}

struct Server {
    desk: Desk,
    viewer: Viewer,
    /// Of the user that the server was started for. A client cannot name another.
    conversation: Conversation,
}

pub fn run(context: &Context) -> Result<Status> {
    let (app, desk) = (&context.app, context.app.desk()?);
    let viewer = desk.viewer(Audience::Customer, None);
    let conversation =
        desk.conversation(app.settings.user.clone(), viewer.clone(), app.chosen_chat()?)?;
    // Clients give up on a slow handshake, so models load meanwhile.
    let warming = desk.clone();
    std::thread::spawn(move || {
        warming.library().make_ready(Method::Rerank, IfBusy::Wait, &tell_notices)
    });
    context.runtime.block_on(async {
        Server { desk, viewer, conversation }
            .serve(rmcp::transport::stdio())
            .await?
            .waiting()
            .await?;
        Ok(Status::Done)
    })
}

fn tell_notices(progress: Progress) {
    if let Progress::Notice(notice) = progress {
        console::tell(&notice);
    }
}

impl Server {
    async fn sync(&self) -> Result<()> {
        let desk = self.desk.clone();
        tokio::task::spawn_blocking(move || {
            // What there is to say about the documents was said at the start.
            desk.library().make_ready(Method::Rerank, IfBusy::Wait, &|_| {})
        })
        .await?
    }

    async fn search(&self, arguments: Value) -> Result<CallToolResult> {
        let SearchArguments { query, k, files } = serde_json::from_value(arguments)?;
        // A model fills in every argument, the optional ones with nothing.
        let files = files.filter(|glob| !glob.trim().is_empty());
        let limit = Retrieval::MAX_K;
        ensure!(
            k.is_none_or(|k| (1..=limit).contains(&k)),
            t!("config.out_of_range", key = "k", value = k.unwrap_or(0), low = 1, high = limit)
        );
        self.sync().await?;
        let (desk, viewer) = (self.desk.clone(), self.viewer.clone());
        let findings = tokio::task::spawn_blocking(move || {
            desk.searcher().search(
                &desk.library().snapshot(viewer)?,
                &Request { k, files, ..Request::new(query) },
            )
        })
        .await??;
        let passages: Vec<_> = findings.hits.iter().map(|hit| &hit.passage).collect();
        Ok(CallToolResult::structured(
            json!({"confidence": findings.confidence, "hits": passages, "warnings": findings.warnings}),
        ))
    }

    async fn report(&self, arguments: Value, cancel: &CancellationToken) -> Result<CallToolResult> {
        let ReportArguments { month } = serde_json::from_value(arguments)?;
        let task = app::report_task(month.map(|month| month.parse()).transpose()?);
        self.sync().await?;
        let turn = self.conversation.send_aside(&task, cancel).await;
        let document =
            turn.document.as_ref().ok_or_else(|| anyhow!(turn.problem().unwrap_or_default()))?;
        Ok(CallToolResult::success(vec![ContentBlock::text(&document.markdown)]))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("zhisao", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let schema = |schema: schemars::Schema| schema.as_object().cloned().unwrap_or_default();
        let search = "Searches the local knowledge base. Returns passages with file and line or page, and a confidence: found, uncertain (the closest entries only) or none (not covered).";
        Ok(ListToolsResult::with_all_items(vec![
            Tool::new("search", search, schema(schemars::schema_for!(SearchArguments))),
            Tool::new(
                "report",
                "Writes the current user's report as Markdown.",
                schema(schemars::schema_for!(ReportArguments)),
            ),
        ]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let result = match request.name.as_ref() {
            "search" => self.search(arguments).await,
            "report" => self.report(arguments, &context.ct).await,
            _ => {
                return Err(ErrorData::invalid_params(
                    t!("tool.unknown", known = "search, report"),
                    None,
                ));
            }
        };
        Ok(result
            .unwrap_or_else(|error| {
                CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))])
            })
            .into())
    }
}
