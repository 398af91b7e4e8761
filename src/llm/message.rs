//! What is sent to a chat model. async-openai's own types have no place for reasoning.

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    Assistant { text: String, reasoning: String, calls: Vec<Call> },
    ToolResult { call_id: String, text: String },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// JSON, if the model wrote it properly.
    pub arguments: String,
}

#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

impl Message {
    pub(super) fn to_wire(&self) -> Value {
        match self {
            Self::System(text) => json!({"role": "system", "content": text}),
            Self::User(text) => json!({"role": "user", "content": text}),
            Self::ToolResult { call_id, text } => {
                json!({"role": "tool", "tool_call_id": call_id, "content": text})
            }
            Self::Assistant { text, reasoning, calls } => {
                let mut message = json!({"role": "assistant", "content": text});
                // DeepSeek refuses the request after a tool call unless its reasoning comes back.
                if !reasoning.is_empty() {
                    message["reasoning_content"] = json!(reasoning);
                }
                if !calls.is_empty() {
                    message["tool_calls"] = calls.iter().map(Call::to_wire).collect();
                }
                message
            }
        }
    }
}

impl Call {
    /// The arguments as JSON, or as a string if they are not JSON. None at all means `{}`.
    pub fn parsed_arguments(&self) -> Value {
        match self.arguments.trim() {
            "" | "null" => json!({}),
            written => serde_json::from_str(written).unwrap_or_else(|_| json!(written)),
        }
    }

    fn to_wire(&self) -> Value {
        // Ollama rejects a history that holds a call whose arguments are not an object.
        let arguments = Some(self.parsed_arguments()).filter(Value::is_object).unwrap_or(json!({}));
        json!({"id": self.id, "type": "function", "function": {"name": self.name, "arguments": arguments.to_string()}})
    }
}

impl ToolSpec {
    pub(super) fn to_wire(&self) -> Value {
        let function = json!({"name": self.name, "description": self.description, "parameters": self.parameters});
        json!({"type": "function", "function": function})
    }
}
