//! An assistant's `mcp` key: the desk's own systems, served as tools.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::range::require;
use crate::net::http;

const DEFAULT_SECONDS: u64 = 30;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RemoteServer {
    #[serde(default)]
    pub command: Vec<String>,
    pub url: Option<String>,
    pub token_variable: Option<String>,
    /// Only these are offered.
    pub tools: Vec<String>,
    #[serde(default)]
    pub confirm: Vec<String>,
    /// Tools that run without confirmation although their server marks them as destructive.
    #[serde(default)]
    pub unasked: Vec<String>,
    /// Arguments that code fills, and that a model never sees.
    #[serde(default)]
    pub bind: IndexMap<String, Binding>,
    /// Tools that read nobody's own data, and so need none of the bound arguments.
    #[serde(default)]
    pub unbound: Vec<String>,
    seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Binding {
    User,
}

impl RemoteServer {
    /// How long a start or a call may take.
    pub fn seconds(&self) -> u64 {
        self.seconds.unwrap_or(DEFAULT_SECONDS)
    }

    pub(super) fn validate(&self, name: &str) -> Result<()> {
        ensure!(
            self.command.is_empty() == self.url.is_some(),
            t!("remote.command_or_url", name = name)
        );
        self.url.as_deref().map(http::parse_url).transpose()?;
        // A mistyped name here would leave the real tool unguarded.
        for tool in self.confirm.iter().chain(&self.unasked).chain(&self.unbound) {
            ensure!(self.tools.contains(tool), t!("remote.unlisted", name = name, tool = tool));
        }
        require(&format!("mcp.{name}.seconds"), self.seconds(), 1..=3600)
    }
}
