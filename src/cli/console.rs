//! Everything that a plain command prints goes through here, and comes out as text only.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::progress::{OnProgress, Progress};
use crate::text;

pub fn write(output: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text::printable(output).as_bytes())?;
    Ok(stdout.flush()?)
}

pub fn line(output: &str) -> Result<()> {
    write(&format!("{output}\n"))
}

/// JSON keeps every character, so those that a terminal would act on are escaped, not removed.
pub fn json(value: &impl Serialize) -> Result<()> {
    let escape = |found: &regex::Captures| {
        found[0].chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect::<String>()
    };
    line(
        &regex!(r"[\x7f-\x9f\u{2028}-\u{202e}\u{2066}-\u{2069}]")
            .replace_all(&serde_json::to_string(value)?, escape),
    )
}

/// A remark on standard error. If that is closed, there is nobody left to tell.
pub fn tell(remark: &str) {
    let _ = writeln!(io::stderr(), "{}", text::printable(remark));
}

/// Runs work with a progress bar, which shows only on a terminal.
pub fn with_progress<T>(work: impl FnOnce(OnProgress) -> T) -> T {
    let bar = ProgressBar::no_length();
    let shown = Mutex::new(None);
    let result = work(&|progress| match progress {
        Progress::Notice(notice) => bar.suspend(|| tell(&notice)),
        Progress::Working { stage, done, total } => {
            let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
            if shown.as_ref() != Some(&stage) {
                let template = if total == 0 { "{msg}…" } else { "{msg} {wide_bar} {pos}/{len}" };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
                bar.set_message(text::printable(&stage.label()).into_owned());
                *shown = Some(stage);
            }
            bar.set_length(total);
            bar.set_position(done);
        }
    });
    bar.finish_and_clear();
    result
}
