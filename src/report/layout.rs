//! Fills the editable templates in `assets/templates`.

use anyhow::{Context, Result};
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use super::Figures;
use crate::passage::{Hit, Passage};
use crate::settings::resources::Resources;
use crate::text::locale::Language;
use crate::text::{self, markdown};

/// Escaping removes control characters, so no record can hold this.
const ADVICE_MARK: &str = "\0";

/// A report, cut where the advice goes, so that the advice can stream between the parts.
pub struct Layout {
    pub head: String,
    pub tail: String,
}

impl Layout {
    pub fn new(
        resources: &Resources,
        figures: &Figures,
        sources: &[Hit],
        engine: &str,
    ) -> Result<Self> {
        let mut values = serde_json::to_value(figures)?;
        values["engine"] = json!(engine);
        values["sources"] = sources.iter().map(|hit| source(&hit.passage)).collect();
        escape(&mut values);
        values["advice"] = json!(ADVICE_MARK);
        let text = fill(resources, "report", &values)?;
        let (head, tail) = text.split_once(ADVICE_MARK).unwrap_or((&text, ""));
        Ok(Self { head: head.to_owned(), tail: tail.replace(ADVICE_MARK, "") })
    }
}

/// A passage as a template lists it.
pub fn source(passage: &Passage) -> Value {
    json!({"title": text::excerpt(passage.title(), 40), "place": passage.place()})
}

/// A template in the interface language. Every string in `values` is shown as plain text.
pub fn render(resources: &Resources, template: &str, values: &impl Serialize) -> Result<String> {
    let mut values = serde_json::to_value(values)?;
    escape(&mut values);
    fill(resources, template, &values)
}

fn fill(resources: &Resources, template: &str, values: &Value) -> Result<String> {
    let file = format!("assets/templates/{template}.{}.md", Language::current().code());
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    environment
        .render_str(&resources.text(&file)?, Serde(values))
        .with_context(|| resources.invalid(&file))
}

fn escape(value: &mut Value) {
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
