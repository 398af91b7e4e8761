//! `config/settings.yaml`, which documents each key.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::range::require;
use crate::net::http::{self, Network};
use crate::text::locale::Language;
use crate::user::UserId;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct General {
    pub assistant: String,
    pub user: UserId,
    pub city: Option<String>,

    pub provider: Option<String>,
    pub model: Option<String>,
    pub language: Language,
    pub theme: ThemeName,
    pub mouse: bool,
    pub memory: MemorySettings,
    pub network: Network,
    pub weather_url: Option<String>,
    pub keep_log_days: usize,
    /// For an extension, the command that prints a file's text.
    pub converters: IndexMap<String, Vec<String>>,
    pub converter_seconds: u64,
    /// The web pages that may call `serve`, or frame its chat page.
    pub serve_origins: Vec<String>,
    pub visitors: VisitorLimits,
    /// It holds a key, so it is never shown or logged.
    pub escalation_webhook: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VisitorLimits {
    pub messages_per_minute: u32,
    pub requests_per_address_per_minute: u32,
    pub new_per_address_per_hour: u32,
    pub new_per_day: u32,
    pub model_requests_per_day: u32,
    pub keep_days: u16,
    pub proxy_count: usize,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum ThemeName {
    Dark,
    Light,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemorySettings {
    pub summarize_after_messages: usize,
    pub keep_messages: usize,
    pub summary_chars: usize,
}

impl MemorySettings {
    /// How many turns may wait for a model's summary before they are folded by extraction.
    pub fn backlog_turns(self) -> usize {
        self.summarize_after_messages * 3 / 2
    }
}

impl General {
    pub(super) fn validate(&self) -> Result<()> {
        let (memory, network) = (&self.memory, &self.network);
        require("memory.summarize_after_messages", memory.summarize_after_messages, 2..=1000)?;
        require("memory.keep_messages", memory.keep_messages, 0..=memory.summarize_after_messages)?;
        require("memory.summary_chars", memory.summary_chars, 20..=10_000)?;
        require("network.connect_timeout_seconds", network.connect_timeout_seconds, 1..=600)?;
        require("network.stall_timeout_seconds", network.stall_timeout_seconds, 1..=3600)?;
        require("network.retries", network.retries, 0..=10)?;
        for (extension, words) in &self.converters {
            let names_file = words.iter().skip(1).any(|word| word.contains("{file}"));
            ensure!(names_file, t!("config.bad_converter", extension = extension));
        }
        let visitors = &self.visitors;
        for (key, limit) in [
            ("visitors.messages_per_minute", visitors.messages_per_minute),
            ("visitors.requests_per_address_per_minute", visitors.requests_per_address_per_minute),
            ("visitors.new_per_address_per_hour", visitors.new_per_address_per_hour),
            ("visitors.new_per_day", visitors.new_per_day),
        ] {
            require(key, limit, 1..=10_000_000)?;
        }
        require("visitors.keep_days", visitors.keep_days, 1..=365)?;
        require("visitors.proxy_count", visitors.proxy_count, 0..=5)?;
        let is_usable = |written: &String| http::parse_url(written).is_ok();
        ensure!(self.escalation_webhook.as_ref().is_none_or(is_usable), t!("webhook.bad_url"));
        require("converter_seconds", self.converter_seconds, 1..=86_400)?;
        require("keep_log_days", self.keep_log_days, 1..=3650)
    }
}
