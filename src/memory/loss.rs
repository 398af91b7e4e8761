//! Notices that `users.db` has gone, and keeps saying so until that is dealt with.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::copies;
use crate::files;
use crate::text::day;

/// Exists once a database has, so that an emptied or missing one can be told from a new one.
const BEGUN_FILE: &str = "users.begun";
/// Holds the name of the last copy from before the loss.
const LOST_FILE: &str = "users.lost";

pub fn has_begun(data_folder: &Path) -> bool {
    data_folder.join(BEGUN_FILE).exists()
}

pub fn mark_begun(data_folder: &Path) {
    let _ = files::lock_file(&data_folder.join(BEGUN_FILE));
}

/// Fails the first start after a loss. The next begins afresh, as the user may have meant it to.
pub fn stop_if_new(data_folder: &Path, database: &Path) -> Result<()> {
    let copies = copies::list(data_folder);
    let Some(newest) = copies.first().filter(|_| !database.exists() && has_begun(data_folder))
    else {
        return Ok(());
    };
    // Under this name it is never rotated out. A second loss must not replace it.
    let name = format!("before-loss-{}", day::today());
    let kept = copies::path_for(data_folder, &name);
    if !kept.exists() {
        fs::rename(newest, &kept)?;
    }
    files::replace(&data_folder.join(LOST_FILE), name.as_bytes())?;
    fs::remove_file(data_folder.join(BEGUN_FILE))?;
    bail!(t!("memory.missing", path = database.display(), copy = kept.display()))
}

/// The copy to restore, until a restore is made or the user removes that copy.
pub fn unrestored_copy(data_folder: &Path) -> Option<PathBuf> {
    let name = fs::read_to_string(data_folder.join(LOST_FILE)).ok()?;
    Some(copies::path_for(data_folder, &name)).filter(|copy| copy.exists())
}

pub fn mark_restored(data_folder: &Path) {
    let _ = fs::remove_file(data_folder.join(LOST_FILE));
}
