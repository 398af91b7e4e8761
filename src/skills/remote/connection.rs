//! One live session with an MCP server, over a child's pipes or streamable HTTP.

use std::process::Stdio;

use anyhow::{Context, Result};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceExt};
use tokio::process::{Child, Command};

use crate::agent::Services;
use crate::files;
use crate::net::http;
use crate::settings::RemoteServer;

const MAX_MESSAGE_BYTES: usize = 4 << 20;

pub struct Connection {
    pub client: RunningService<RoleClient, ()>,
    /// Killed when this is dropped.
    _child: Option<Child>,
}

impl Connection {
    pub async fn open(config: &RemoteServer, services: &Services) -> Result<Self> {
        match &config.url {
            Some(url) => Self::over_http(url, config, services).await,
            None => Self::to_child(&config.command, services).await,
        }
    }

    async fn to_child(words: &[String], services: &Services) -> Result<Self> {
        let (program, arguments) =
            words.split_first().context("settings refuse an empty command")?;
        let mut command = Command::new(files::program(program));
        command.args(arguments).current_dir(&services.settings.resources.root).kill_on_drop(true);
        // Ctrl+C is for this program, which still has its running turns to finish.
        #[cfg(unix)]
        command.process_group(0);
        // Other parties' keys are none of its business, and its chatter would ruin the screen.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| services.settings.is_own_secret(name)) {
                command.env_remove(name);
            }
        }
        let spawned =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = spawned.with_context(|| program.clone())?;
        let (output, input) =
            child.stdout.take().zip(child.stdin.take()).context("both pipes were requested")?;
        let transport =
            AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_MESSAGE_BYTES);
        Ok(Self { client: ().serve(transport).await?, _child: Some(child) })
    }

    async fn over_http(url: &str, server: &RemoteServer, services: &Services) -> Result<Self> {
        let mut config = StreamableHttpClientTransportConfig::with_uri(url)
            .max_sse_event_size(MAX_MESSAGE_BYTES)
            .max_json_response_size(MAX_MESSAGE_BYTES);
        if let Some(variable) = &server.token_variable {
            let token = services.settings.token(variable)?;
            config = config.auth_header(
                token.with_context(|| t!("remote.no_token", name = variable))?.reveal(),
            );
        }
        let client =
            services.http.waiting_for(server.seconds()).client_for(&http::parse_url(url)?)?;
        let transport = StreamableHttpClientTransport::with_client(client, config);
        Ok(Self { client: ().serve(transport).await?, _child: None })
    }
}
