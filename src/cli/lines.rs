//! What commands read from standard input.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::console;
use super::context::Status;
use crate::text;

/// Far above the longest message that is accepted, even with every character escaped.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// The words of a command, or standard input if they are just `-`.
pub fn message(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return Ok(words.join(" "));
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_LINE_BYTES).read_to_end(&mut bytes)?;
    Ok(text::decode(&bytes))
}

/// Prints one JSON line for each line read. A failure is described by `failed`, and the rest go on.
pub fn answer_each<T: DeserializeOwned>(
    mut answer: impl FnMut(T) -> Result<Value>,
    failed: impl Fn(String) -> Value,
) -> Result<Status> {
    let (mut stdin, mut status) = (io::stdin().lock(), Status::Done);
    for number in 1.. {
        let mut line = Vec::new();
        if stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let is_too_long = line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
        if is_too_long {
            stdin.skip_until(b'\n')?;
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        let parse = || {
            ensure!(!is_too_long, t!("input.line_too_long", line = number));
            serde_json::from_str(&text::decode(&line))
                .with_context(|| t!("input.bad_line", line = number))
        };
        let output =
            parse().and_then(&mut answer).unwrap_or_else(|error| failed(format!("{error:#}")));
        if !output["error"].is_null() {
            status = Status::Failed;
        }
        console::json(&output)?;
    }
    Ok(status)
}
