//! Brings the files in a user's home up to this release, once. Each file that it changes is kept.

mod copies;
mod edits;
mod keys;

use std::path::PathBuf;

use anyhow::{Context, Result};
use edits::Edits;
pub(super) use keys::refuse_old_keys;

use super::resources::Resources;
use crate::files;

/// Its presence says that no file here is a copy from an earlier release, however like one it is.
const MARK_FILE: &str = "config/.release";
const MARK: &str = "3\n";

/// Returns the folder that keeps the files as they were, if it changed any.
pub fn run(resources: &Resources) -> Result<Option<PathBuf>> {
    if plan(resources)?.is_empty() {
        return Ok(None);
    }
    let upgrade = || {
        // Another copy of the program may be starting too.
        let lock = files::lock_file(&resources.root.join(".upgrade.lock"))?;
        lock.lock()?;
        let kept = plan(resources)?.apply()?;
        mark_as_current(resources).map(|()| Some(kept))
    };
    upgrade().with_context(|| t!("config.not_upgraded", path = resources.root.display()))
}

pub fn mark_as_current(resources: &Resources) -> Result<()> {
    files::replace(&resources.root.join(MARK_FILE), MARK.as_bytes())
}

fn plan(resources: &Resources) -> Result<Edits<'_>> {
    let mut edits = Edits::new(resources);
    if !resources.has_own(MARK_FILE.as_ref()) {
        copies::reduce(&mut edits)?;
        if !edits.is_empty() || keys::has_old_report_settings(&edits) {
            keys::give_report_rules_to_assistants(&mut edits)?;
        }
    }
    keys::move_records(&mut edits)?;
    keys::convert_thresholds(&mut edits)?;
    keys::move_word_lists(&mut edits)?;
    keys::rename_template_value(&mut edits);
    Ok(edits)
}

#[cfg(test)]
mod tests;
