//! How long a message may be.

use anyhow::{Result, ensure};

use crate::text;

pub const MAX_MESSAGE_CHARS: usize = 20_000;

/// Refuses a message or query that is empty or too long.
pub fn check_message(message: &str) -> Result<()> {
    ensure!(!message.trim().is_empty(), t!("message.empty"));
    check_length(text::char_count(message), MAX_MESSAGE_CHARS)
}

pub fn check_length(char_count: usize, limit: usize) -> Result<()> {
    ensure!(char_count <= limit, t!("message.too_long", count = char_count, limit = limit));
    Ok(())
}
