//! Everything that a plain command prints goes through here, and comes out as text only.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::progress::{OnProgress, Progress, Stage};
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

pub fn with_progress<T>(work: impl FnOnce(OnProgress) -> T) -> T {
    let bar = Bar::new();
    work(&|progress| bar.show(progress))
}

/// A progress bar, which shows only on a terminal and leaves nothing behind.
pub struct Bar(Mutex<Option<(Stage, ProgressBar)>>);

impl Bar {
    pub fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn show(&self, progress: Progress) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Notice(notice) => {
                *shown = None;
                tell(&notice);
            }
            Progress::Working { stage, done, total, left } => {
                let message = text::printable(&stage.describe(left)).into_owned();
                shown.take_if(|(earlier, _)| *earlier != stage);
                let (_, bar) = shown.get_or_insert_with(|| {
                    let template =
                        if total == 0 { "{msg}…" } else { "{msg} {wide_bar} {pos}/{len}" };
                    let style = ProgressStyle::with_template(template);
                    let bar = ProgressBar::no_length()
                        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                    (stage, bar)
                });
                bar.set_message(message);
                bar.set_length(total);
                bar.set_position(done);
            }
        }
    }

    /// A dropped bar clears its line.
    pub fn clear(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
