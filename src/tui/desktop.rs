//! The user's clipboard and editor.

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::{env, iter};

use anyhow::{Context, Result, ensure};

use super::message::Update;
use crate::app;
use crate::files;
use crate::text;

/// The system clipboard, for terminals that ignore the request to copy.
pub fn copy(text: &str) -> Update {
    // On X11 the text lasts only as long as its owner.
    static CLIPBOARD: Mutex<Option<arboard::Clipboard>> = Mutex::new(None);
    let to_system = || {
        let mut kept = CLIPBOARD.lock().ok()?;
        *kept = kept.take().or_else(|| arboard::Clipboard::new().ok());
        kept.as_mut()?.set_text(text).ok()
    };
    // Under Wayland it goes to the X server, which need not pass it on.
    let is_certain = env::var_os("SSH_CONNECTION").is_none()
        && to_system().is_some()
        && env::var_os("WAYLAND_DISPLAY").is_none();
    Update::Flash(t!(
        if is_certain { "copy.done" } else { "copy.sent" },
        count = text::char_count(text)
    ))
}

/// No shell is involved, and the path is absolute, so a file's name is never a command or a flag.
pub fn edit(file: &Path, line: Option<u32>) -> Result<()> {
    let is_text = app::DocumentFormat::of(file).is_some_and(app::DocumentFormat::is_text);
    ensure!(is_text && file.is_file(), t!("editor.not_text", path = file.display()));
    let named = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()));
    let named = named.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let words = if Path::new(&named).is_file() {
        vec![named.clone()]
    } else {
        shell_words::split(&text::guard_backslashes(&named))?
    };
    let (program, flags) =
        words.split_first().with_context(|| t!("editor.failed", editor = named))?;
    let at_line = |line| format!("{}:{line}", file.display()).into();
    let name = Path::new(program).file_stem().unwrap_or_default().to_ascii_lowercase();
    let target: Vec<std::ffi::OsString> = match (name.to_str(), line) {
        (Some("notepad"), _) | (_, None) => vec![file.into()],
        (Some("code" | "codium" | "cursor"), Some(line)) => {
            vec!["--goto".into(), at_line(line)]
        }
        (Some("hx" | "subl" | "zed"), Some(line)) => iter::once(at_line(line)).collect(),
        (_, Some(line)) => vec![format!("+{line}").into(), file.into()],
    };
    let status = Command::new(files::program(program))
        .args(flags)
        .args(target)
        .status()
        .with_context(|| t!("editor.failed", editor = named))?;
    ensure!(status.success(), t!("editor.failed", editor = named));
    Ok(())
}
