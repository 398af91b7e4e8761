//! The backups that a user asks for, and putting one back.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use rusqlite::Connection;

use super::database::{self, ACCESS_LOCK, FILE, Memory, OPEN_LOCK};
use super::migrations::{self, NEWEST_FORMAT};
use super::{copies, loss};
use crate::files;

impl Memory {
    /// Replaces only an earlier backup or an empty file.
    pub fn back_up(&self, target: &Path) -> Result<()> {
        let is_itself = target.canonicalize().ok() == self.folder.join(FILE).canonicalize().ok();
        ensure!(!is_itself && !files::names_folder(target), t!("backup.bad_target"));
        let is_free = !target.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0);
        ensure!(
            is_free || target.is_file() && copies::is_ours(target),
            t!("backup.not_ours", path = target.display())
        );
        copies::write(&self.connection(), target)
    }

    /// Needs no working database. Returns where the one that it replaced is kept, if there was one.
    pub fn restore(data_folder: &Path, backup: &Path) -> Result<Option<PathBuf>> {
        // Migrated first, so that a process which is running never sees an older format.
        let mut restored = Connection::open("")?;
        copies::transfer(&copies::open_verified(backup, NEWEST_FORMAT)?, &mut restored)?;
        migrations::all().to_latest(&mut restored)?;

        let _opening = database::lock(data_folder)?;
        // A turn that was saved between keeping the old state and replacing it would be in neither.
        let access = files::lock_file(&data_folder.join(ACCESS_LOCK))?;
        access.lock()?;
        let path = data_folder.join(FILE);
        let time = Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
        let kept = copies::path_for(data_folder, &format!("replaced-{time}"));
        let exists = path.metadata().is_ok_and(|file| file.len() > 0);
        let open_sound =
            || database::connect(&path).and_then(|old| Ok(copies::check(&old).map(|()| old)?));
        match exists.then(open_sound) {
            Some(Ok(mut current)) => {
                copies::write(&current, &kept)?;
                copies::transfer(&restored, &mut current)
                    .map_err(|error| database::explained(error, data_folder))?;
            }
            Some(Err(error)) if !database::is_damage(&error) => {
                return Err(database::explained(error, data_folder));
            }
            _ => replace_file(&restored, data_folder, exists.then_some(&kept))?,
        }
        loss::mark_restored(data_folder);
        Ok(exists.then_some(kept))
    }
}

/// A damaged file cannot be copied page by page, so it is moved aside as it is. A running process
/// would go on writing to it there.
fn replace_file(restored: &Connection, data_folder: &Path, kept: Option<&PathBuf>) -> Result<()> {
    let open = files::lock_file(&data_folder.join(OPEN_LOCK))?;
    ensure!(open.try_lock().is_ok(), t!("backup.in_use"));
    let (staged, path) =
        (copies::stage(restored, &copies::folder(data_folder))?, data_folder.join(FILE));
    for end in ["db-wal", "db-shm", "db"] {
        let old = path.with_extension(end);
        match kept {
            _ if !old.exists() => {}
            Some(kept) => fs::rename(old, kept.with_extension(end))?,
            None => fs::remove_file(old)?,
        }
    }
    Ok(staged.persist(path).map(drop)?)
}
