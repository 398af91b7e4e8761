//! Copies of `users.db`: those made by themselves, and those that the user asks for.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};

use crate::files;

const FOLDER: &str = "backups";
const DAILY_PREFIX: &str = "daily-";
const DAILY_COPIES: usize = 7;

/// Newest first.
pub fn list(data_folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(data_folder.join(FOLDER)).into_iter().flatten().flatten();
    let mut copies: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|end| end == "db"))
        .collect();
    copies.sort_by_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
    });
    copies
}

pub fn path_for(data_folder: &Path, name: &str) -> PathBuf {
    data_folder.join(FOLDER).join(format!("{name}.db"))
}

/// Makes today's copy if there is none, and then removes the oldest.
pub fn rotate(connection: &Connection, data_folder: &Path, today: jiff::civil::Date) -> Result<()> {
    let path = path_for(data_folder, &format!("{DAILY_PREFIX}{today}"));
    if !path.exists() {
        write(connection, &path)?;
        let is_daily = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DAILY_PREFIX))
        };
        list(data_folder)
            .into_iter()
            .filter(is_daily)
            .skip(DAILY_COPIES)
            .try_for_each(fs::remove_file)?;
    }
    Ok(())
}

/// One consistent state, whole or not at all, whatever other processes are writing.
pub fn write(connection: &Connection, target: &Path) -> Result<()> {
    let write = || {
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        files::create_folder(folder)?;
        // A temporary file is readable by its owner alone.
        let staged = tempfile::NamedTempFile::new_in(folder)?;
        let mut copy = Connection::open(staged.path())?;
        transfer(connection, &mut copy)?;
        copy.pragma_update(None, "journal_mode", "DELETE")?;
        check(&copy)?;
        drop(copy);
        staged.as_file().sync_all()?;
        anyhow::Ok(staged.persist(target).map(drop)?)
    };
    write().with_context(|| t!("file.unwritable", path = target.display()))
}

/// In one step, so that it is one transaction on either side.
pub fn transfer(from: &Connection, to: &mut Connection) -> Result<()> {
    Ok(Backup::new(from, to)?.run_to_completion(i32::MAX, Duration::from_millis(20), None)?)
}

/// Reads every page.
pub fn check(connection: &Connection) -> Result<()> {
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", verdict);
    Ok(())
}

/// Refuses a file that is damaged, is no backup of ours, or comes from a newer release.
pub fn open_verified(path: &Path, newest_version: usize) -> Result<Connection> {
    ensure!(path.is_file(), t!("file.missing", path = path.display()));
    let open = || {
        let copy = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        check(&copy)?;
        let version: u32 = copy.pragma_query_value(None, "user_version", |row| row.get(0))?;
        // SQLite checks its own structure, and not what the turns hold.
        let unreadable: u32 = copy.query_row("SELECT count(*) FROM turns JOIN conversations ON conversation = conversations.id WHERE NOT json_valid(record)", [], |row| row.get(0))?;
        ensure!(version > 0 && unreadable == 0, t!("document.corrupt"));
        anyhow::Ok((copy, version as usize))
    };
    let (copy, version) = open().with_context(|| t!("backup.damaged", path = path.display()))?;
    ensure!(version <= newest_version, t!("backup.newer", path = path.display()));
    Ok(copy)
}
