//! `zhisao init`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::console;
use super::context::Status;
use crate::files;
use crate::settings::{self, Flags, resources, upgrade};
use crate::text::locale;

/// Writes the starter files, or copies of the bundled files and folders that are named. It needs no
/// working config, and never touches a file that exists.
pub fn run(flags: &Flags, names: &[PathBuf]) -> Result<Status> {
    let (resources, _) = settings::locate(flags)?;
    let mut wanted = if names.is_empty() { resources::starters() } else { copies_of(names)? };
    upgrade::run(&resources)?
        .inspect(|kept| console::tell(&t!("config.upgraded", path = kept.display())));
    upgrade::mark_as_current(&resources)?;
    // A corpus folder that exists is the user's: samples that they deleted must not come back.
    let is_theirs =
        |name: &str| match name.strip_prefix("corpus/").and_then(|rest| rest.split_once('/')) {
            Some((corpus, _)) => resources.root.join("corpus").join(corpus).exists(),
            None => resources.root.join(name).exists(),
        };
    let total = wanted.len();
    wanted.retain(|(name, _)| !is_theirs(name));
    for (name, contents) in &wanted {
        files::write_new(&resources.root.join(name), contents)?;
        console::line(name)?;
    }
    console::line(&t!(
        "init.done",
        path = resources.root.display(),
        written = wanted.len(),
        kept = total - wanted.len()
    ))?;
    Ok(Status::Done)
}

fn copies_of(names: &[PathBuf]) -> Result<Vec<(String, &'static [u8])>> {
    let mut bundled = resources::bundled();
    for name in names {
        let folders: BTreeSet<_> = bundled
            .iter()
            .map(|(file, _)| files::folder_of(file.as_ref()).display().to_string())
            .collect();
        ensure!(
            bundled.iter().any(|(file, _)| Path::new(file).starts_with(name)),
            t!("init.unknown", name = name.display(), known = locale::list(folders))
        );
    }
    bundled.retain(|(file, _)| names.iter().any(|name| Path::new(file).starts_with(name)));
    Ok(bundled)
}
