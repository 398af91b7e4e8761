//! An assistant is a file in `config/assistants`; `support.yaml` documents each key.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;

use super::inferences::Inferences;
use super::remote::RemoteServer;
use super::retrieval::Thresholds;
use crate::settings::resources::Resources;
use crate::text::locale::Localized;

/// The optional file in a `--docs` folder.
pub(super) const FOLDER_FILE: &str = "zhisao.yaml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assistant {
    /// What it is opened by.
    #[serde(skip)]
    pub name: String,
    /// What its conversations and lessons are stored under. A folder's outlives a change of path.
    #[serde(skip)]
    pub desk: String,
    /// The resource that it was read from.
    #[serde(skip)]
    pub file: String,
    /// Whether `--docs` made it.
    #[serde(skip)]
    pub is_folder: bool,
    /// From the folder's `zhisao.yaml`.
    #[serde(skip)]
    pub own_synonyms: IndexMap<String, Vec<String>>,
    pub title: Localized<String>,
    pub introduction: Localized<String>,
    pub examples: Option<Localized<Vec<String>>>,
    pub corpus: PathBuf,
    #[serde(default)]
    pub routing: Routing,
    pub tools: Vec<String>,
    #[serde(default)]
    pub prompts: Prompts,
    #[serde(default)]
    pub summarize: bool,
    pub synonyms: Option<String>,
    /// A file of wordings for its entries, as `prepare --export` writes it.
    pub prepared: Option<String>,
    pub intents: Option<String>,
    pub curriculum: Option<String>,
    #[serde(default)]
    pub thresholds: Thresholds,
    #[serde(default)]
    pub subjects: Vec<String>,
    #[serde(default)]
    pub safety: Vec<SafetyRule>,
    /// How a customer reaches a person.
    pub contact: Option<Localized<String>>,
    #[serde(default)]
    pub corrections: Inferences,
    #[serde(default)]
    pub report: ReportSettings,
    #[serde(default)]
    pub mcp: IndexMap<String, RemoteServer>,
    /// Its own usage records.
    pub records: Option<PathBuf>,
    #[serde(default)]
    pub weather: HashMap<Climate, WeatherAdvice>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Routing {
    /// The model chooses tools in a loop.
    #[default]
    React,
    /// Each message is classified, and code runs that intent's steps.
    Intent,
}

/// How this assistant's usage reports are named and made.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportSettings {
    pub title: Option<Localized<String>>,
    pub file: Option<Localized<String>>,
    /// Keys of `config/records.yaml`, laid over that file.
    pub rules: Option<serde_json::Map<String, serde_json::Value>>,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Climate {
    Cold,
    Rain,
    Humid,
    Hot,
    Dry,
    Mild,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeatherAdvice {
    pub advice: Localized<String>,
    /// A question that finds more of it in the documents.
    pub search: Option<Localized<String>>,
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
    pub(super) fn read(resources: &Resources, name: &str, file: &str) -> Result<Self> {
        let assistant = Self {
            name: name.to_owned(),
            desk: name.to_owned(),
            file: file.to_owned(),
            ..resources.yaml(file)?
        };
        assistant.validate(resources).with_context(|| resources.invalid(file))?;
        Ok(assistant)
    }

    /// The file that takes its `corrections`.
    pub fn corrections_file(&self) -> &str {
        if self.is_folder { FOLDER_FILE } else { &self.file }
    }

    pub fn has(&self, tool: &str) -> bool {
        self.tools.iter().any(|listed| listed == tool)
    }

    fn validate(&self, resources: &Resources) -> Result<()> {
        resources.text(&self.prompts.system)?;
        self.mcp.iter().try_for_each(|(name, server)| server.validate(name))?;
        self.thresholds.validate()
    }
}
