//! Runs another program on one file, within limits.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

const MAX_OUTPUT_BYTES: u64 = 1 << 30;

pub struct Finished {
    pub succeeded: bool,
    pub output: Vec<u8>,
}

/// Fails with an [`io::Error`] only if the program could not be started or was interrupted, neither
/// of which says anything about the file.
pub fn run(mut command: Command, input: Vec<u8>, time_limit: Duration) -> Result<Finished> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (mut stdin, stdout) = pipes.context("both pipes were requested")?;
    let (sender, receiver) = mpsc::channel();
    // Never joined: a program that the child started may hold the pipes open after it is killed.
    thread::spawn(move || {
        // A child that died early shows in its status.
        let _ = stdin.write_all(&input);
        drop((stdin, input));
        let mut output = Vec::new();
        let _ = stdout.take(MAX_OUTPUT_BYTES + 1).read_to_end(&mut output);
        let _ = sender.send(output);
    });
    let deadline = Instant::now() + time_limit;
    let output = receiver.recv_timeout(time_limit).unwrap_or_default();
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()? {
            if was_interrupted(status) {
                return Err(io::Error::from(io::ErrorKind::Interrupted).into());
            }
            return Ok(Finished {
                succeeded: status.success() && output.len() as u64 <= MAX_OUTPUT_BYTES,
                output,
            });
        }
        thread::sleep(Duration::from_millis(1));
    }
    let _ = child.kill();
    child.wait()?;
    Err(anyhow!(t!("document.too_slow", seconds = time_limit.as_secs())))
}

/// Ctrl+C, a closed terminal and a service manager's stop all reach the child too.
#[cfg(unix)]
fn was_interrupted(status: ExitStatus) -> bool {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    matches!(signal, Some(SIGHUP | SIGINT | SIGQUIT | SIGTERM))
}

#[cfg(windows)]
fn was_interrupted(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    status.code() == Some(STATUS_CONTROL_C_EXIT.cast_signed())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn shell(script: &str, time_limit: Duration) -> Result<Finished> {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        run(shell, vec![0; 1 << 20], time_limit)
    }

    #[test]
    fn an_interrupted_program_is_no_verdict_on_its_file() {
        let error = shell("kill -TERM $$", Duration::from_secs(600)).err().unwrap();
        assert!(error.is::<io::Error>());
    }

    #[test]
    fn a_program_that_crashes_or_hangs_is_reported() {
        assert!(!shell("kill -KILL $$", Duration::from_secs(600)).unwrap().succeeded);
        for script in ["exec sleep 600", "exec sleep 600 >&- <&-"] {
            let hung = shell(script, Duration::from_millis(50)).err().unwrap();
            assert_eq!(hung.to_string(), t!("document.too_slow", seconds = 0));
        }
    }
}
