//! Reads complex formats in a child process, where a parser's panic, stack overflow or endless
//! loop costs one file and not the application.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::document::Extracted;
use super::formats::Format;
use crate::text::locale::Language;

/// Set for the child, to its format and language. Nothing else tells it from a normal start.
const JOB_VARIABLE: &str = "ZHISAO_PARSER_JOB";
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// What the child prints: the document, or why there is none.
type Answer = Result<Extracted, String>;

pub fn extract(format: Format, bytes: &[u8]) -> Result<Extracted> {
    if format.is_plain() {
        return format.extract(bytes);
    }
    let mut command = Command::new(std::env::current_exe()?);
    command.env(JOB_VARIABLE, serde_json::to_string(&(format, Language::current()))?);
    run(command, bytes, TIME_LIMIT)
}

/// Does the child's work, if this process is one.
pub fn serve_if_child() -> Option<Result<()>> {
    std::env::var(JOB_VARIABLE).ok().map(|job| serve(&job))
}

/// A file on standard input, an [`Answer`] on standard output.
fn serve(job: &str) -> Result<()> {
    let (format, language): (Format, Language) = serde_json::from_str(job)?;
    language.choose();
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let answer: Answer = format.extract(&bytes).map_err(|error| format!("{error:#}"));
    Ok(io::stdout().write_all(&serde_json::to_vec(&answer)?)?)
}

fn run(mut command: Command, input: &[u8], time_limit: Duration) -> Result<Extracted> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (mut stdin, mut stdout) = pipes.context("both pipes were requested")?;
    let (sender, receiver) = mpsc::channel();
    let output = thread::scope(|scope| {
        scope.spawn(move || {
            // A child that died early shows up below, as output that does not parse.
            let _ = stdin.write_all(input);
            drop(stdin);
            let mut output = Vec::new();
            let _ = stdout.read_to_end(&mut output);
            let _ = sender.send(output);
        });
        let output = receiver.recv_timeout(time_limit);
        let _ = child.kill();
        output
    });
    child.wait()?;
    let output =
        output.map_err(|_| anyhow!(t!("document.too_slow", seconds = time_limit.as_secs())))?;
    let answer: Answer =
        serde_json::from_slice(&output).map_err(|_| anyhow!(t!("document.crashed")))?;
    answer.map_err(anyhow::Error::msg)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn failure_of(script: &str, time_limit: Duration) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        run(shell, &vec![0; 1 << 20], time_limit).unwrap_err().to_string()
    }

    #[test]
    fn a_parser_that_crashes_or_hangs_is_reported() {
        assert_eq!(failure_of("kill -KILL $$", TIME_LIMIT), t!("document.crashed"));
        let hung = failure_of("exec sleep 600", Duration::from_millis(50));
        assert_eq!(hung, t!("document.too_slow", seconds = 0));
    }
}
