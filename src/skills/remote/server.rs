//! One MCP server: started when first needed, and again after any failure.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResult, Tool};
use tokio::sync::Mutex;

use super::connection::Connection;
use crate::agent::Services;
use crate::settings::{Binding, RemoteServer};
use crate::text::{self, locale};

const CAUSE_CHARS: usize = 300;

pub struct Server {
    pub name: String,
    pub config: RemoteServer,
    services: Arc<Services>,
    connection: Mutex<Option<Arc<Connection>>>,
    listed: OnceLock<Vec<Tool>>,
}

impl Server {
    pub fn new(name: &str, config: &RemoteServer, services: &Arc<Services>) -> Self {
        Self {
            name: name.to_owned(),
            config: config.clone(),
            services: services.clone(),
            connection: Mutex::default(),
            listed: OnceLock::new(),
        }
    }

    /// Those that the assistant's file lists, as the server first described them.
    pub async fn tools(&self) -> Result<&[Tool]> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let mut all = self
            .request(|connection| async move { connection.client.list_all_tools().await })
            .await?;
        let known = locale::list(all.iter().map(|tool| text::excerpt(&tool.name, 40)));
        for wanted in &self.config.tools {
            ensure!(
                all.iter().any(|tool| tool.name == *wanted),
                t!("remote.no_tool", name = self.name, tool = wanted, known = known)
            );
        }
        all.retain(|tool| self.config.tools.iter().any(|wanted| tool.name == *wanted));
        for bound in self.config.bind.keys() {
            let is_taken = |tool| arguments(tool).any(|argument| is_same_name(argument, bound));
            ensure!(
                all.iter().any(is_taken),
                t!("remote.no_argument", name = self.name, argument = bound)
            );
        }
        Ok(self.listed.get_or_init(|| all))
    }

    /// Fails for a tool whose arguments would let the model choose whose data it gets.
    pub fn check_binding(&self, tool: &Tool) -> Result<()> {
        let is_safe = self.config.bind.is_empty()
            || self.config.unbound.iter().any(|name| tool.name == *name)
            || arguments(tool).next().is_none()
            || arguments(tool).any(|argument| self.binds(argument));
        ensure!(is_safe, t!("remote.unbound", name = self.name, tool = tool.name));
        Ok(())
    }

    /// Whether code fills the argument of this name with the user's id.
    pub fn binds(&self, argument: &str) -> bool {
        self.config.bind.iter().any(|(bound, Binding::User)| is_same_name(argument, bound))
    }

    pub fn needs_confirmation(&self, tool: &Tool) -> bool {
        let is_among = |names: &[String]| names.iter().any(|name| tool.name == *name);
        let hint = tool.annotations.as_ref().and_then(|hints| hints.destructive_hint);
        is_among(&self.config.confirm) || hint == Some(true) && !is_among(&self.config.unasked)
    }

    /// Never tried twice: the first try may have had its effect.
    pub async fn call(&self, call: CallToolRequestParams) -> Result<CallToolResult> {
        self.request(|connection| async move { connection.client.call_tool(call).await }).await
    }

    async fn request<T, Sent: Future<Output = Result<T, ServiceError>>>(
        &self,
        send: impl FnOnce(Arc<Connection>) -> Sent,
    ) -> Result<T> {
        let (seconds, mut used) = (self.config.seconds(), None);
        let work = async { Ok(send(used.insert(self.connect().await?).clone()).await?) };
        let outcome = tokio::time::timeout(Duration::from_secs(seconds), work).await;
        let outcome =
            outcome.unwrap_or_else(|_| Err(anyhow!(t!("remote.too_slow", seconds = seconds))));
        let is_refusal =
            |error: &anyhow::Error| matches!(error.downcast_ref(), Some(ServiceError::McpError(_)));
        if let Some(used) = used.filter(|_| outcome.as_ref().is_err_and(|error| !is_refusal(error)))
        {
            self.connection.lock().await.take_if(|current| Arc::ptr_eq(current, &used));
        }
        outcome
            .map_err(|error| anyhow!(self.cause_of(&error)))
            .with_context(|| t!("remote.failed", name = self.name))
    }

    async fn connect(&self) -> Result<Arc<Connection>> {
        let mut current = self.connection.lock().await;
        if let Some(live) =
            current.as_ref().filter(|connection| !connection.client.is_transport_closed())
        {
            return Ok(live.clone());
        }
        Ok(current.insert(Arc::new(Connection::open(&self.config, &self.services).await?)).clone())
    }

    /// Without its token or address, which may hold a key too.
    fn cause_of(&self, error: &anyhow::Error) -> String {
        let cause =
            regex!(r"https?://[^\s)]+").replace_all(&format!("{error:#}"), "…").into_owned();
        let token = self
            .config
            .token_variable
            .as_ref()
            .and_then(|name| self.services.settings.token(name).ok()?);
        text::excerpt(&token.map_or(cause.clone(), |token| token.hide_in(&cause)), CAUSE_CHARS)
    }
}

pub fn arguments(tool: &Tool) -> impl Iterator<Item = &String> {
    let properties = tool.input_schema.get("properties").and_then(|all| all.as_object());
    properties.into_iter().flat_map(|properties| properties.keys())
}

/// `customer_id`, `customerId` and `Customer-ID` are one name.
fn is_same_name(a: &str, b: &str) -> bool {
    text::bare(a) == text::bare(b)
}
