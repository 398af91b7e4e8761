//! `zhisao init`.

use anyhow::Result;

use super::console;
use super::context::Status;
use crate::files;
use crate::settings::{self, Flags, resources};

/// Needs no working config, and never touches a file that exists.
pub fn run(flags: &Flags) -> Result<Status> {
    let (resources, _) = settings::locate(flags)?;
    let (mut missing, total) = (resources::bundled(), resources::bundled().len());
    // A corpus folder that exists is the user's: samples that they deleted must not come back.
    let is_theirs =
        |name: &str| match name.strip_prefix("corpus/").and_then(|rest| rest.split_once('/')) {
            Some((corpus, _)) => resources.root.join("corpus").join(corpus).exists(),
            None => resources.root.join(name).exists(),
        };
    missing.retain(|(name, _)| !is_theirs(name));
    for (name, contents) in &missing {
        files::write_new(&resources.root.join(name), contents)?;
    }
    console::line(&t!(
        "init.done",
        path = resources.root.display(),
        written = missing.len(),
        kept = total - missing.len()
    ))?;
    Ok(Status::Done)
}
