//! The trait behind every tool. Both engines call the same values, and each call is logged, timed
//! and shown.

use std::time::Instant;

use anyhow::{Error, Result, anyhow};
use async_trait::async_trait;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::active::ActiveTurn;
use crate::answer::ToolResult;
use crate::turn::{Event, Mode, ToolOutcome};

#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// Gives both the schema that a model sees and the parser of what it sends.
    type Arguments: DeserializeOwned + JsonSchema + Send;
    type Output: Serialize + Send;

    /// As assistants list it, and as `prompts/tools.yaml` describes it.
    fn name(&self) -> &str;

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        arguments: Self::Arguments,
    ) -> Result<Self::Output>;

    /// For a tool that no file here describes: what it does, and the schema of its arguments.
    fn own_spec(&self) -> Option<(String, Value)> {
        None
    }

    fn is_offered_in(&self, mode: Mode) -> bool {
        mode == Mode::Service
    }

    /// What a model is told and the side panel shows.
    fn outcome(&self, output: &Self::Output) -> ToolOutcome {
        let result = match json!(output) {
            Value::String(text) => text,
            value => value.to_string(),
        };
        ToolOutcome { ok: true, result, ..ToolOutcome::default() }
    }

    /// Follows a call that a model made, where code would have gone on by itself.
    async fn after_models_call(&self, _turn: &mut ActiveTurn<'_>, _output: &mut Self::Output) {}
}

#[derive(Deserialize)]
pub struct NoArguments {}

impl JsonSchema for NoArguments {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "NoArguments".into()
    }

    // Some servers refuse an object without `properties`.
    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "properties": {}})
    }
}

/// A call that code makes.
pub async fn call<T: Tool>(
    turn: &mut ActiveTurn<'_>,
    tool: &T,
    arguments: Value,
) -> Result<T::Output> {
    let running = Running::start(turn, tool.name(), &arguments);
    let output = parse_and_run(turn, tool, arguments).await;
    running.finish(turn, output.as_ref().map_or_else(failure, |output| tool.outcome(output)));
    output
}

/// A [`Tool`] as a model calls it, with its types out of sight.
#[async_trait]
pub trait AnyTool: Send + Sync {
    fn listed_name(&self) -> &str;
    fn serves(&self, mode: Mode) -> bool;
    fn own_description(&self) -> Option<String>;
    fn parameters(&self) -> Value;
    /// Returns what the model is told, which may be an error.
    async fn call_for_model(&self, turn: &mut ActiveTurn<'_>, arguments: Value) -> String;
}

#[async_trait]
impl<T: Tool> AnyTool for T {
    fn listed_name(&self) -> &str {
        self.name()
    }

    fn serves(&self, mode: Mode) -> bool {
        self.is_offered_in(mode)
    }

    fn own_description(&self) -> Option<String> {
        self.own_spec().map(|(description, _)| description)
    }

    fn parameters(&self) -> Value {
        if let Some((_, schema)) = self.own_spec() {
            return schema;
        }
        let settings = SchemaSettings::draft07().with(|settings| settings.meta_schema = None);
        let mut schema = settings.into_generator().into_root_schema_for::<T::Arguments>();
        schema.remove("title");
        schema.to_value()
    }

    async fn call_for_model(&self, turn: &mut ActiveTurn<'_>, arguments: Value) -> String {
        let running = Running::start(turn, self.name(), &arguments);
        let outcome = match parse_and_run(turn, self, arguments).await {
            Ok(mut output) => {
                self.after_models_call(turn, &mut output).await;
                let outcome = self.outcome(&output);
                if outcome.timings.is_none() {
                    let (tool, text) = (self.name().to_owned(), outcome.result.clone());
                    turn.results.push(ToolResult {
                        tool,
                        text,
                        is_remote: self.own_spec().is_some(),
                    });
                }
                outcome
            }
            Err(error) => failure(&error),
        };
        running.finish(turn, outcome)
    }
}

/// Shows a model's call that is not run, and returns what the model is told.
pub(super) fn refuse(
    turn: &mut ActiveTurn,
    name: &str,
    arguments: &Value,
    reason: String,
) -> String {
    // A name that a model made up stays out of the log.
    let running = Running { logged_name: "refused", ..Running::start(turn, name, arguments) };
    running.finish(turn, failure(&anyhow!(reason)))
}

async fn parse_and_run<T: Tool>(
    turn: &mut ActiveTurn<'_>,
    tool: &T,
    arguments: Value,
) -> Result<T::Output> {
    let arguments = serde_json::from_value(arguments)
        .map_err(|error| anyhow!(t!("tool.bad_arguments", cause = error)))?;
    tool.run(turn, arguments).await
}

pub(super) fn failure(error: &Error) -> ToolOutcome {
    ToolOutcome { result: t!("tool.error", cause = format!("{error:#}")), ..ToolOutcome::default() }
}

/// A call that has started.
pub(super) struct Running<'a> {
    logged_name: &'a str,
    started: Instant,
}

impl<'a> Running<'a> {
    pub fn start(turn: &mut ActiveTurn, name: &'a str, arguments: &Value) -> Self {
        turn.emit(Event::ToolStarted { name: name.to_owned(), arguments: arguments.clone() });
        Self { logged_name: name, started: Instant::now() }
    }

    /// The hook that logs and times each tool call. Returns what a model is told.
    pub fn finish(self, turn: &mut ActiveTurn, outcome: ToolOutcome) -> String {
        let milliseconds = outcome.milliseconds.max(self.started.elapsed().as_millis() as u64);
        tracing::info!(tool = self.logged_name, ok = outcome.ok, milliseconds, "tool called");
        let told = outcome.result.clone();
        turn.emit(Event::ToolFinished(ToolOutcome { milliseconds, ..outcome }));
        told
    }
}
