//! An assistant is a file in `config/assistants`; `support.yaml` documents each key.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Thresholds;
use crate::settings::resources::Resources;
use crate::text::locale::Localized;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assistant {
    /// The file's name.
    #[serde(skip)]
    pub name: String,
    pub title: Localized<String>,
    pub introduction: Localized<String>,
    pub examples: Option<Localized<Vec<String>>>,
    pub corpus: PathBuf,
    #[serde(default)]
    pub routing: Routing,
    pub tools: Vec<ToolName>,
    #[serde(default)]
    pub prompts: Prompts,
    #[serde(default)]
    pub summarize: bool,
    pub synonyms: Option<String>,
    pub intents: Option<String>,
    pub curriculum: Option<String>,
    pub confidence: Option<Thresholds>,
    #[serde(default)]
    pub subjects: Vec<String>,
    #[serde(default)]
    pub safety: Vec<SafetyRule>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Routing {
    /// The model chooses tools in a loop.
    #[default]
    #[serde(alias = "ReAct", alias = "React")]
    React,
    /// Each message is classified, and code runs that intent's steps.
    #[serde(alias = "Intent")]
    Intent,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum ToolName {
    RagSummarize,
    GetWeather,
    GetUserId,
    GetUserLocation,
    GetCurrentMonth,
    FetchExternalData,
    FillContextForReport,
}

impl ToolName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::RagSummarize => "rag_summarize",
            Self::GetWeather => "get_weather",
            Self::GetUserId => "get_user_id",
            Self::GetUserLocation => "get_user_location",
            Self::GetCurrentMonth => "get_current_month",
            Self::FetchExternalData => "fetch_external_data",
            Self::FillContextForReport => "fill_context_for_report",
        }
    }
}

/// Names of prompt files. Each has a bundled default.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prompts {
    pub system: String,
    pub rag: String,
    pub report: String,
    pub router: String,
    pub recommend: String,
    pub summary: String,
}

impl Default for Prompts {
    fn default() -> Self {
        let file = |name| format!("prompts/{name}.txt");
        Self {
            system: file("general"),
            rag: file("rag"),
            report: file("report"),
            router: file("router"),
            recommend: file("recommend"),
            summary: file("summary"),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SafetyRule {
    pub signs: Vec<String>,
    pub advice: Localized<String>,
}

impl Assistant {
    pub fn has(&self, tool: ToolName) -> bool {
        self.tools.contains(&tool)
    }

    pub fn writes_usage_reports(&self) -> bool {
        self.has(ToolName::FetchExternalData) && self.has(ToolName::FillContextForReport)
    }

    pub(super) fn validate(&self, resources: &Resources) -> Result<()> {
        ensure!(self.has(ToolName::RagSummarize), t!("config.needs_search"));
        let routed = self.routing == Routing::Intent;
        ensure!(!routed || self.curriculum.is_some(), t!("config.needs_curriculum"));
        resources.text(&self.prompts.system)?;
        self.confidence.as_ref().map_or(Ok(()), Thresholds::validate)
    }
}
