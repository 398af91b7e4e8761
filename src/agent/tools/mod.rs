//! The seven tools. Both engines call the same functions, and each call is logged, timed and shown.

mod context;
mod records;
mod search;
mod weather;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::active::ActiveTurn;
use crate::llm::{Call, ToolSpec};
use crate::settings::ToolName;
use crate::turn::{Event, Mode, ToolOutcome};

const REPORT_TOOLS: [ToolName; 4] = [
    ToolName::GetUserId,
    ToolName::GetCurrentMonth,
    ToolName::FetchExternalData,
    ToolName::RagSummarize,
];

/// A call that has started.
struct Running {
    /// `None` for a name that a model made up, which stays out of the log.
    tool: Option<ToolName>,
    started: Instant,
}

impl ActiveTurn<'_> {
    pub fn offered_tools(&self) -> impl Iterator<Item = ToolName> {
        let tools = self.agent.assistant.tools.iter().copied();
        tools.filter(|tool| self.turn.mode == Mode::Service || REPORT_TOOLS.contains(tool))
    }

    pub fn tool_specs(&self) -> Result<Vec<ToolSpec>> {
        let mut descriptions: HashMap<ToolName, String> =
            self.resources().yaml("prompts/tools.yaml")?;
        let spec = |tool: ToolName| {
            let parameters = match tool {
                ToolName::RagSummarize => schema::<search::Arguments>(),
                ToolName::GetWeather => schema::<weather::Arguments>(),
                ToolName::FetchExternalData => schema::<records::Arguments>(),
                _ => json!({"type": "object", "properties": {}}),
            };
            ToolSpec {
                name: tool.as_str(),
                description: descriptions.remove(&tool).unwrap_or_default(),
                parameters,
            }
        };
        Ok(self.offered_tools().map(spec).collect())
    }

    /// A model's call. Its result, or its error, is in the turn's last tool call.
    pub async fn call_tool(&mut self, tool: ToolName, arguments: Value) {
        match tool {
            ToolName::RagSummarize => self.rag_summarize(arguments).await,
            ToolName::GetWeather => {
                // The licence asks for this, and a model may leave it out.
                if self.get_weather(arguments).await.is_ok() {
                    self.notify(t!("weather.credit"));
                }
            }
            ToolName::FetchExternalData => drop(self.fetch_external_data(arguments).await),
            ToolName::GetUserId => drop(self.get_user_id(arguments)),
            ToolName::GetUserLocation => drop(self.get_user_location(arguments)),
            ToolName::GetCurrentMonth => _ = self.get_current_month(arguments),
            ToolName::FillContextForReport => self.fill_context_for_report(arguments),
        }
    }

    pub fn refuse(&mut self, call: &Call, reason: String) {
        self.emit(Event::ToolStarted {
            name: call.name.clone(),
            arguments: call.parsed_arguments(),
        });
        self.finish_tool::<()>(
            Running { tool: None, started: Instant::now() },
            &Err(anyhow!(reason)),
        );
    }

    fn start_tool(&mut self, tool: ToolName, arguments: &Value) -> Running {
        self.emit(Event::ToolStarted {
            name: tool.as_str().to_owned(),
            arguments: arguments.clone(),
        });
        Running { tool: Some(tool), started: Instant::now() }
    }

    fn finish_tool<T: Serialize>(&mut self, call: Running, result: &Result<T>) {
        let told = match result.as_ref().map(|value| json!(value)) {
            Ok(Value::String(text)) => text,
            Ok(value) => value.to_string(),
            Err(error) => t!("tool.error", cause = format!("{error:#}")),
        };
        self.record_tool(
            call,
            ToolOutcome { ok: result.is_ok(), result: told, ..ToolOutcome::default() },
        );
    }

    /// The hook that logs and times each tool call.
    fn record_tool(&mut self, call: Running, outcome: ToolOutcome) {
        let milliseconds = outcome.milliseconds.max(call.started.elapsed().as_millis() as u64);
        tracing::info!(
            tool = call.tool.map_or("refused", ToolName::as_str),
            ok = outcome.ok,
            milliseconds,
            "tool called"
        );
        self.emit(Event::ToolFinished(ToolOutcome { milliseconds, ..outcome }));
    }
}

fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.meta_schema = None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments)
        .map_err(|error| anyhow!(t!("tool.bad_arguments", cause = error)))
}
