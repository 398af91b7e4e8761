//! Jupyter notebooks: their text and code, without outputs.

use anyhow::{Context, Result};
use serde_json::Value;

use super::markdown;
use crate::knowledge::document::{Block, Kind};
use crate::passage::Place;

pub fn read(source: &str) -> Result<Vec<Block>> {
    let notebook: Value = serde_json::from_str(source).with_context(|| t!("document.corrupt"))?;
    let language = notebook["metadata"]["language_info"]["name"].as_str().unwrap_or("python");
    let mut kinds = Vec::new();
    for cell in notebook["cells"].as_array().with_context(|| t!("document.corrupt"))? {
        let text: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().to_owned(),
        };
        match cell["cell_type"].as_str() {
            Some("markdown") => {
                kinds.extend(markdown::read(&text)?.into_iter().map(|block| block.kind))
            }
            Some("code") if !text.trim().is_empty() => {
                kinds.push(Kind::Code { language: language.to_owned(), text })
            }
            _ => {}
        }
    }
    // A cell's lines are not the file's, so a notebook is cited by heading.
    for kind in &mut kinds {
        if let Kind::Table(table) = kind {
            table.rows.iter_mut().for_each(|row| row.place = Place::default());
        }
    }
    Ok(kinds.into_iter().map(|kind| kind.at(Place::default())).collect())
}
