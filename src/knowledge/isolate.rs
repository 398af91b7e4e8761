//! Reads complex formats in a child process, where a parser's panic, endless loop or hunger for
//! memory costs one file and not the application.

use std::io::{self, BufWriter, Read};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::child;
use super::document::Document;
use super::formats::Format;
use crate::text::locale::Language;

/// Set for the child, to its format and language. Nothing else tells it from a normal start.
const JOB_VARIABLE: &str = "ZHISAO_PARSER_JOB";
const TIME_LIMIT: Duration = Duration::from_secs(120);
#[cfg(unix)]
const MAX_MEMORY_BYTES: u64 = 2 << 30;

/// What the child prints.
type Answer = Result<Option<Document>, String>;

pub fn read(format: Format, bytes: Vec<u8>) -> Result<Option<Document>> {
    if format.is_plain() {
        return format.read(bytes);
    }
    let mut command = Command::new(std::env::current_exe()?);
    command.env(JOB_VARIABLE, serde_json::to_string(&(format, Language::current()))?);
    let output = child::run(command, bytes, TIME_LIMIT)?.output;
    let answer: Answer =
        serde_json::from_slice(&output).map_err(|_| anyhow!(t!("document.crashed")))?;
    answer.map_err(anyhow::Error::msg)
}

/// Does the child's work, if this process is one.
pub fn serve_if_child() -> Option<Result<()>> {
    std::env::var(JOB_VARIABLE).ok().map(|job| serve(&job))
}

/// A file on standard input, an [`Answer`] on standard output.
fn serve(job: &str) -> Result<()> {
    let (format, language): (Format, Language) = serde_json::from_str(job)?;
    language.choose();
    // A lower limit that is already in force stays.
    #[cfg(unix)]
    let _ = rlimit::Resource::DATA.set(MAX_MEMORY_BYTES, MAX_MEMORY_BYTES);
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let answer: Answer = format.read(bytes).map_err(|error| format!("{error:#}"));
    Ok(serde_json::to_writer(BufWriter::new(io::stdout().lock()), &answer)?)
}
