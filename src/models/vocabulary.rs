//! Shrinks a multilingual vocabulary without changing how Chinese and English are tokenised.
//!
//! A 250,000-piece tokenizer takes more memory than the model behind it. A piece can only match
//! text that holds all its characters, so dropping the pieces with letters of other scripts leaves
//! Chinese and English alone. Single characters stay, so any text can still be read.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::text;

/// Rewrites a `tokenizer.json` and returns the old id of each new id, or `None` if this kind of
/// tokenizer is left as it is.
pub fn shrink(tokenizer: &mut Value) -> Result<Option<Vec<usize>>> {
    // WordPiece vocabularies are maps, and small.
    let Some(pieces) = tokenizer["model"]["vocab"].as_array_mut() else { return Ok(None) };
    let is_needed = |entry: &Value| {
        let piece = entry[0].as_str().unwrap_or_default().trim_start_matches('▁');
        text::char_count(piece) <= 1
            || piece.chars().all(|c| c.is_ascii() || text::is_han(c) || !c.is_alphabetic())
    };
    let kept: Vec<usize> = (0..pieces.len()).filter(|id| is_needed(&pieces[*id])).collect();
    pieces.retain(is_needed);
    renumber(tokenizer, &kept)?;
    Ok(Some(kept))
}

/// Points the special tokens at their new ids. `kept` holds the old id of each new one.
pub fn renumber(tokenizer: &mut Value, kept: &[usize]) -> Result<()> {
    let new_ids: HashMap<u64, usize> =
        kept.iter().enumerate().map(|(new, old)| (*old as u64, new)).collect();
    let renumber = |id: &mut Value| -> Result<()> {
        let new = id.as_u64().and_then(|old| new_ids.get(&old));
        *id = (*new.context("a special token is outside the vocabulary")?).into();
        Ok(())
    };
    renumber(&mut tokenizer["model"]["unk_id"])?;
    for token in tokenizer["added_tokens"].as_array_mut().into_iter().flatten() {
        renumber(&mut token["id"])?;
    }
    let templates =
        tokenizer.pointer_mut("/post_processor/special_tokens").and_then(Value::as_object_mut);
    for token in templates.into_iter().flat_map(|tokens| tokens.values_mut()) {
        token["ids"].as_array_mut().into_iter().flatten().try_for_each(renumber)?;
    }
    Ok(())
}
