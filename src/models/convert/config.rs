//! The shape of a checkpoint's network.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::files;

pub const CONFIG_FILE: &str = "config.json";

#[derive(Deserialize)]
pub struct Config {
    pub(super) model_type: String,
    pub(super) hidden_size: usize,
    pub(super) num_attention_heads: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) layer_norm_eps: f32,
    pub(super) hidden_act: String,
    pub(super) position_embedding_type: Option<String>,
}

impl Config {
    pub fn read(checkpoint: &Path) -> Result<Self> {
        let json = read_json(&checkpoint.join(CONFIG_FILE))?;
        let kind = json["model_type"].as_str().unwrap_or("?").to_owned();
        let supported = serde_json::from_value(json).ok().filter(|config: &Self| {
            matches!(config.model_type.as_str(), "bert" | "xlm-roberta")
                && config.hidden_act == "gelu"
                && config.position_embedding_type.as_deref().is_none_or(|kind| kind == "absolute")
        });
        supported.ok_or_else(|| anyhow::anyhow!(t!("models.unsupported", kind = kind)))
    }

    /// XLM-R counts positions from 2.
    pub(super) fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { 2 }
    }
}

pub fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&files::read(path)?)?)
}
