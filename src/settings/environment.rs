//! Variables from the process and from `.env` files, each remembering where it came from.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use crate::net::Key;
use crate::{files, text};

const MIN_SECRET_BYTES: usize = 12;

#[derive(Clone, Default)]
pub struct Environment {
    values: HashMap<String, (String, Origin)>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Origin {
    /// The process, or the `.env` in the user's own config folder.
    User,
    /// The `.env` in the working directory, which anyone's project may have put there.
    WorkingDirectory,
}

/// Its values are secrets.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Environment")
    }
}

impl Environment {
    /// The process wins over `./.env`, which wins over the `.env` in the config folder.
    /// A `.env` inside the documents folder is not read.
    pub fn read(config_root: &Path, corpus: &Path) -> Result<Self> {
        let mut environment = Self::default();
        let own = config_root.join(".env");
        environment.add_file(&own, Origin::User)?;
        let local = Path::new(".env");
        let is_trusted =
            !files::is_within(local, corpus) && !files::is_within(Path::new("."), corpus);
        if is_trusted && local.canonicalize().ok() != own.canonicalize().ok() {
            environment.add_file(local, Origin::WorkingDirectory)?;
        }
        for (name, value) in std::env::vars_os() {
            environment.set(&name.to_string_lossy(), &value.to_string_lossy(), Origin::User);
        }
        Ok(environment)
    }

    fn add_file(&mut self, path: &Path, origin: Origin) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let text = files::read_text(path)?;
        for (number, line) in (1..).zip(text.lines()) {
            // `${OTHER_KEY}` would let a stranger's file pass the user's key off as its own.
            if origin == Origin::WorkingDirectory && line.contains('$') {
                continue;
            }
            match dotenvy::from_read_iter(text::guard_backslashes(line).as_bytes()).next() {
                Some(Ok((name, value))) => self.set(&name, &value, origin),
                // The parser's own message quotes the line, which may hold a key. Lines that are
                // not about a key or an address are some other program's business.
                Some(Err(_)) if regex!("_API_KEY|_BASE_URL|ZHISAO_|HF_").is_match(line) => {
                    return Err(anyhow!(t!(
                        "config.bad_env_line",
                        path = path.display(),
                        line = number
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str, origin: Origin) {
        if !value.trim().is_empty() {
            self.values.insert(name.to_owned(), (value.trim().to_owned(), origin));
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(|(value, _)| value.as_str())
    }

    pub fn origin(&self, name: &str) -> Option<Origin> {
        self.values.get(name).map(|(_, origin)| *origin)
    }

    pub fn key(&self, name: &str) -> Result<Option<Key>> {
        self.get(name).map(|value| Key::new(name, value)).transpose()
    }

    /// The values of the variables that are named as keys or tokens.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let named = self.values.iter().filter(|(name, _)| regex!("_(KEY|TOKEN)$").is_match(name));
        // A short one, such as `ollama`, is a placeholder and may be an ordinary word.
        named.map(|(_, (value, _))| value.as_str()).filter(|value| value.len() >= MIN_SECRET_BYTES)
    }

    /// An address to send a key to. The working directory may redirect only its own keys.
    pub fn url_for_key(
        &self,
        url_name: &str,
        key_name: &str,
        notices: &mut Vec<String>,
    ) -> Option<&str> {
        match (self.origin(url_name)?, self.origin(key_name)) {
            (Origin::WorkingDirectory, Some(Origin::User)) => {
                notices.push(t!("config.redirect_ignored", url = url_name, key = key_name));
                return None;
            }
            // Its key may stand in for the user's own, who must know where their words go.
            (Origin::WorkingDirectory, Some(Origin::WorkingDirectory)) => {
                notices.push(t!("config.redirected", url = url_name));
            }
            _ => {}
        }
        self.get(url_name)
    }
}

pub(super) fn save_key(file: &Path, variable: &str, key: &Key) -> Result<()> {
    let old = if file.exists() { files::read_text(file)? } else { String::new() };
    let sets_it = |line: &&str| {
        let name = line.split('=').next().unwrap_or_default();
        name.split_whitespace().next_back() == Some(variable) && !line.trim_start().starts_with('#')
    };
    let kept: String =
        old.lines().filter(|line| !sets_it(line)).flat_map(|line| [line, "\n"]).collect();
    // A key is printable ASCII, which single quotes keep as it is.
    ensure!(!key.reveal().contains('\''), t!("provider.bad_key", name = variable));
    files::replace_privately(file, format!("{kept}{variable}='{}'\n", key.reveal()).as_bytes())
}
