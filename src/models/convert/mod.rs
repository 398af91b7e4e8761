//! Turns a BERT or XLM-R checkpoint into an int8 ONNX graph and the tokenizer files beside it.

mod config;
mod encoder;
mod weights;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
pub use config::Config;
use config::{CONFIG_FILE, read_json};
use encoder::Head;
use serde_json::json;
use weights::Weights;

use super::vocabulary;
use crate::files;
use crate::settings::Pooling;

pub const WEIGHTS_FILE: &str = "model.safetensors";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const REQUIRED_FILES: [&str; 3] = [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE];
pub const OPTIONAL_FILES: [&str; 3] = [POOLING_FILE, MODULES_FILE, SENTENCE_FILE];
const MODULES_FILE: &str = "modules.json";
const SENTENCE_FILE: &str = "sentence_bert_config.json";
const POOLING_FILE: &str = "1_Pooling/config.json";

/// What conversion writes, with `tokenizer.json`.
pub const GRAPH_FILE: &str = "model.onnx";
pub const LIMITS_FILE: &str = "tokenizer_config.json";

#[derive(Clone, Copy)]
pub enum Role {
    /// `None` leaves the pooling to the model's own files.
    Embedding(Option<Pooling>),
    Reranking,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Embedding(None) => "embedding",
            Self::Embedding(Some(Pooling::Mean)) => "embedding-mean",
            Self::Embedding(Some(Pooling::Cls)) => "embedding-cls",
            Self::Reranking => "reranking",
        }
    }
}

/// `delta` is a trained change of the checkpoint's matrices, as safetensors.
pub fn convert(
    checkpoint: &Path,
    delta: Option<&'static [u8]>,
    output: &Path,
    role: Role,
    all_languages: bool,
) -> Result<()> {
    let config = Config::read(checkpoint)?;
    let modules = read_json(&checkpoint.join(MODULES_FILE)).unwrap_or_default();
    ensure!(
        !modules.to_string().contains(".Dense"),
        t!("models.unsupported", kind = "BERT + Dense")
    );
    files::create_folder(output)?;

    let mut tokenizer = read_json(&checkpoint.join(TOKENIZER_FILE))?;
    ensure!(tokenizer["model"].is_object(), "{TOKENIZER_FILE} holds no tokenizer");
    if read_json(&checkpoint.join(SENTENCE_FILE)).is_ok_and(|own| own["do_lower_case"] == true) {
        let steps = [json!({"type": "Lowercase"}), tokenizer["normalizer"].take()]
            .into_iter()
            .filter(|step| !step.is_null());
        tokenizer["normalizer"] =
            json!({"type": "Sequence", "normalizers": steps.collect::<Vec<_>>()});
    }
    let kept_ids = if all_languages { None } else { vocabulary::shrink(&mut tokenizer)? };
    fs::write(output.join(TOKENIZER_FILE), tokenizer.to_string())?;
    drop(tokenizer);
    // Padding never reaches the graph, so any token will do for it.
    let max_tokens = config.max_position_embeddings - config.first_position();
    let limits = json!({"model_max_length": max_tokens, "pad_token": "<pad>"});
    fs::write(output.join(LIMITS_FILE), limits.to_string())?;

    let head = match role {
        Role::Embedding(Some(pooling)) => Head::Pooled(pooling),
        Role::Embedding(None) => Head::Pooled(own_pooling(checkpoint)),
        Role::Reranking => Head::Classifier,
    };
    let weights = Weights::open(&checkpoint.join(WEIGHTS_FILE), delta)?;
    files::replace(&output.join(GRAPH_FILE), &encoder::build(&config, &weights, kept_ids, head)?)
}

fn own_pooling(checkpoint: &Path) -> Pooling {
    let pooling = read_json(&checkpoint.join(POOLING_FILE)).unwrap_or_default();
    let is_cls = pooling["pooling_mode_cls_token"] == true || pooling["pooling_mode"] == "cls";
    if is_cls { Pooling::Cls } else { Pooling::Mean }
}
