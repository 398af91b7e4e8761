//! The backups that a user asks for, and putting one back.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use rusqlite::Connection;
use rusqlite_migration::Migrations;

use super::copies;
use super::database::{FILE, MIGRATIONS, Memory, connect, lock};
use crate::files;

impl Memory {
    pub fn back_up(&self, target: &Path) -> Result<()> {
        let is_itself = target.canonicalize().ok() == self.folder.join(FILE).canonicalize().ok();
        ensure!(!is_itself && !files::names_folder(target), t!("backup.bad_target"));
        copies::write(&self.connection(), target)
    }

    /// Needs no working database. Returns where the one that it replaced is kept, if there was one.
    pub fn restore(data_folder: &Path, backup: &Path) -> Result<Option<PathBuf>> {
        let source = copies::open_verified(backup, MIGRATIONS.len())?;
        let (path, _restoring) = (data_folder.join(FILE), lock(data_folder)?);
        let kept = copies::path_for(
            data_folder,
            &format!("replaced-{}", Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f")),
        );
        let existed = path.metadata().is_ok_and(|file| file.len() > 0);
        let mut connection = match connect(&path).and_then(|old| copies::check(&old).map(|()| old))
        {
            Ok(old) if existed => copies::write(&old, &kept).map(|()| old)?,
            Ok(new) => new,
            // A damaged file cannot be copied page by page, so it is moved aside as it is.
            Err(_) => {
                files::create_folder(kept.parent().unwrap_or(data_folder))?;
                fs::rename(&path, &kept)?;
                for end in ["db-wal", "db-shm"] {
                    let _ = fs::rename(path.with_extension(end), kept.with_extension(end));
                }
                connect(&path)?
            }
        };
        // Migrated first, so that a copy which is running never sees an older format.
        let mut staged = Connection::open("")?;
        copies::transfer(&source, &mut staged)?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut staged)?;
        copies::transfer(&staged, &mut connection)?;
        Ok(existed.then_some(kept))
    }
}
