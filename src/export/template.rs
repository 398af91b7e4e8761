//! Fills the editable templates in `assets/templates`.

use anyhow::{Context, Result};
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use crate::passage::Passage;
use crate::settings::resources::Resources;
use crate::text::locale::Language;
use crate::text::{self, markdown};

/// A passage as a template lists it.
pub fn source(passage: &Passage) -> Value {
    json!({"title": text::excerpt(passage.title(), 40), "place": passage.citation()})
}

/// A template in the interface language. Every string in `values` is shown as plain text.
pub fn render(resources: &Resources, template: &str, values: &impl Serialize) -> Result<String> {
    let mut values = serde_json::to_value(values)?;
    escape(&mut values);
    fill(resources, template, &values)
}

/// The same with values that [`escape`] has seen to.
pub fn fill(resources: &Resources, template: &str, values: &Value) -> Result<String> {
    let file = format!("assets/templates/{template}.{}.md", Language::current().code());
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    environment
        .render_str(&resources.text(&file)?, Serde(values))
        .with_context(|| resources.invalid(&file))
}

pub fn escape(value: &mut Value) {
    match value {
        // Lower-case words with underscores are our own enums, which templates compare with.
        Value::String(text) if !regex!("^[a-z]+(_[a-z]+)*$").is_match(text) => {
            *text = markdown::escape(text)
        }
        Value::Array(values) => values.iter_mut().for_each(escape),
        Value::Object(fields) => fields.values_mut().for_each(escape),
        _ => {}
    }
}
