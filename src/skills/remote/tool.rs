//! One of a server's tools, as a model is offered it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use rmcp::model::{self, CallToolRequestParams};
use serde_json::{Map, Value, json};

use super::server::{self, Server};
use crate::agent::{ActiveTurn, Tool};
use crate::audience::Viewer;

use crate::text;

const MAX_RESULT_CHARS: usize = 8000;
const MAX_DESCRIPTION_CHARS: usize = 1000;
/// Providers refuse a longer name.
const MAX_NAME_CHARS: usize = 64;

pub struct RemoteTool {
    name: String,
    server: Arc<Server>,
    served: model::Tool,
}

impl RemoteTool {
    /// `position` stands in for a server's name that providers would not take.
    pub fn new(server: &Arc<Server>, position: usize, served: &model::Tool) -> Self {
        let is_plain = regex!("^[A-Za-z0-9_-]{1,20}$").is_match(&server.name);
        let prefix = if is_plain { server.name.clone() } else { format!("mcp{position}") };
        let mut name = format!("{prefix}_{}", served.name);
        if name.len() > MAX_NAME_CHARS || !regex!("^[A-Za-z0-9_-]+$").is_match(&name) {
            // Two names that lose their letters or their ends must still differ.
            let mark = blake3::hash(name.as_bytes()).to_hex();
            let plain = regex!("[^A-Za-z0-9_-]+").replace_all(&name, "_");
            name = format!("{}_{}", text::first_chars(&plain, MAX_NAME_CHARS - 7), &mark[..6]);
        }
        Self { name, server: server.clone(), served: served.clone() }
    }
}

#[async_trait]
impl Tool for RemoteTool {
    type Arguments = Map<String, Value>;
    type Output = String;

    fn name(&self) -> &str {
        &self.name
    }

    fn own_spec(&self) -> Option<(String, Value)> {
        let mut schema = json!(*self.served.input_schema);
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| name.as_str().is_none_or(|name| !self.server.binds(name)));
        }
        let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
        properties.retain(|name, _| !self.server.binds(name));
        schema["properties"] = properties.into();
        let description = self.served.description.as_deref().unwrap_or_default();
        Some((text::excerpt(description, MAX_DESCRIPTION_CHARS), schema))
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        mut arguments: Self::Arguments,
    ) -> Result<String> {
        arguments.retain(|given, _| !self.server.binds(given));
        for name in server::arguments(&self.served).filter(|name| self.server.binds(name)) {
            ensure!(turn.session.viewer != Viewer::Customer(None), t!("records.needs_user"));
            let user = turn.owner().user.as_str();
            let wants_number = takes_only_numbers(&self.served.input_schema["properties"][name]);
            // 007 and 7 are two users.
            let number = user
                .parse::<u64>()
                .ok()
                .filter(|number| wants_number && number.to_string() == user);
            arguments.insert(name.clone(), number.map_or(json!(user), |number| json!(number)));
        }
        let shown = format!("{}_{}", self.server.name, self.served.name);
        ensure!(
            !self.server.needs_confirmation(&self.served)
                || turn.confirm(&shown, json!(arguments)).await,
            t!("remote.unconfirmed")
        );

        let result = self
            .server
            .call(CallToolRequestParams::new(self.served.name.clone()).with_arguments(arguments))
            .await?;
        let texts: Vec<&str> = result
            .content
            .iter()
            .filter_map(|block| Some(block.as_text()?.text.as_str()))
            .collect();
        // The text may be a mere summary, or the same JSON again.
        let is_told = |value: &&Value| {
            texts
                .iter()
                .any(|text| serde_json::from_str(text).is_ok_and(|own: Value| own == **value))
        };
        let structured = result
            .structured_content
            .as_ref()
            .filter(|value| !is_told(value))
            .map(Value::to_string);
        let whole =
            texts.iter().copied().chain(structured.as_deref()).collect::<Vec<_>>().join("\n");
        let mut told = text::printable(text::first_chars(&whole, MAX_RESULT_CHARS)).into_owned();
        told.extend(whole.chars().nth(MAX_RESULT_CHARS).map(|_| t!("remote.cut")));
        ensure!(result.is_error != Some(true), told);

        Ok(told)
    }
}

/// An optional argument's schema lists its types, under `type` or `anyOf`.
fn takes_only_numbers(schema: &Value) -> bool {
    let options = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let types = options.chain([schema]).map(|option| &option["type"]);
    let names: Vec<&Value> = types
        .flat_map(|own| own.as_array().map_or(std::slice::from_ref(own), Vec::as_slice))
        .collect();
    names.iter().any(|name| *name == "integer" || *name == "number")
        && names.iter().all(|name| *name != "string")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_id_is_a_number_where_the_schema_takes_no_text() {
        for (schema, expected) in [
            (json!({"type": "number"}), true),
            (json!({"type": ["integer", "null"]}), true),
            (json!({"anyOf": [{"type": "integer"}, {"type": "null"}]}), true),
            (json!({"type": ["integer", "string"]}), false),
            (json!({}), false),
        ] {
            assert_eq!(takes_only_numbers(&schema), expected, "{schema}");
        }
    }
}
