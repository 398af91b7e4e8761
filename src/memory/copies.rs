//! Copies of `users.db`: the automatic ones, and those that the user asks for.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use jiff::civil::Date;
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};
use tempfile::NamedTempFile;

use crate::files;

const FOLDER: &str = "backups";
const DAILY_PREFIX: &str = "daily-";
const DAILY_COPIES: usize = 7;
/// An empty file whose time says when the daily copy last failed.
const FAILED_FILE: &str = "daily.failed";
const RETRY_PAUSE: Duration = Duration::from_secs(3600);

pub fn folder(data_folder: &Path) -> PathBuf {
    data_folder.join(FOLDER)
}

/// Newest first. Those that a wrong clock dated in the future come last.
pub fn list(data_folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(data_folder)).into_iter().flatten().flatten();
    let mut copies: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|end| end == "db"))
        .collect();
    let now = SystemTime::now();
    copies.sort_by_cached_key(|path| {
        Reverse(path.metadata().and_then(|file| file.modified()).ok().filter(|at| *at <= now))
    });
    copies
}

pub fn path_for(data_folder: &Path, name: &str) -> PathBuf {
    folder(data_folder).join(format!("{name}.db"))
}

/// Makes today's copy if there is none, and then removes the oldest.
pub fn rotate(connection: &Connection, data_folder: &Path, today: Date) -> Result<()> {
    let path_on = |day: Date| path_for(data_folder, &format!("{DAILY_PREFIX}{day}"));
    if path_on(today).exists() {
        return Ok(());
    }
    write(connection, &path_on(today))?;
    let day_of =
        |path: &PathBuf| path.file_stem()?.to_str()?.strip_prefix(DAILY_PREFIX)?.parse().ok();
    let mut days: Vec<Date> = list(data_folder).iter().filter_map(day_of).collect();
    days.sort_by_key(|day| Reverse(*day));
    // Either the clock was wrong when the later ones were made or it is wrong now, so both runs stay.
    let (later, earlier) = days.split_at(days.partition_point(|day| *day > today));
    let mut surplus = [later, earlier].into_iter().flat_map(|run| run.iter().skip(DAILY_COPIES));
    Ok(surplus.try_for_each(|day| fs::remove_file(path_on(*day)))?)
}

/// A copy that cannot be made must neither stop the desk nor slow each turn. `doctor` says why it failed.
pub fn rotate_unless_failing(connection: &Connection, data_folder: &Path, today: Date) {
    let marker = data_folder.join(FAILED_FILE);
    let failed_at = marker.metadata().and_then(|file| file.modified()).ok();
    if failed_at.and_then(|at| at.elapsed().ok()).is_some_and(|since| since < RETRY_PAUSE) {
        return;
    }
    if let Err(error) = rotate(connection, data_folder, today) {
        tracing::warn!("no daily copy was made: {error:#}");
        let _ = File::create(marker).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

/// One consistent state, whole or not at all, whatever other processes are writing.
pub fn write(connection: &Connection, target: &Path) -> Result<()> {
    let write =
        || anyhow::Ok(stage(connection, files::folder_of(target))?.persist(target).map(drop)?);
    write().with_context(|| t!("file.unwritable", path = target.display()))
}

/// A checked copy under a hidden name, which only its owner can read.
pub fn stage(connection: &Connection, folder: &Path) -> Result<NamedTempFile> {
    files::create_folder(folder)?;
    let staged = NamedTempFile::new_in(folder)?;
    let mut copy = Connection::open(staged.path())?;
    transfer(connection, &mut copy)?;
    copy.pragma_update(None, "journal_mode", "DELETE")?;
    check(&copy)?;
    drop(copy);
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Removes the half-written copies of killed processes. One that is still being written then fails.
pub fn remove_staged(data_folder: &Path) {
    files::remove_entries(&folder(data_folder), |name| name.starts_with(".tmp"));
}

/// In one step, so that it is one transaction on either side.
pub fn transfer(from: &Connection, to: &mut Connection) -> Result<()> {
    Ok(Backup::new(from, to)?.run_to_completion(i32::MAX, Duration::from_millis(20), None)?)
}

/// Opens a copy without creating one. It is writable if it can be, so that SQLite can roll back
/// what a killed `erase` left.
pub fn open(path: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

/// Reads every page. Damage is reported as SQLite's own error for it.
pub fn check(connection: &Connection) -> rusqlite::Result<()> {
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
    if verdict == "ok" { Ok(()) } else { Err(rusqlite::Error::SqliteFailure(code, Some(verdict))) }
}

pub fn is_ours(path: &Path) -> bool {
    let sql = "SELECT 1 FROM turns JOIN conversations ON conversation = conversations.id";
    open(path).is_ok_and(|copy| copy.prepare(sql).is_ok())
}

/// Refuses a file that is damaged, is no backup of ours, or comes from a newer release.
pub fn open_verified(path: &Path, newest_version: usize) -> Result<Connection> {
    ensure!(path.is_file(), t!("file.missing", path = path.display()));
    let open = || {
        let copy = open(path)?;
        check(&copy)?;
        let version: u32 = copy.pragma_query_value(None, "user_version", |row| row.get(0))?;
        // SQLite checks its own structure, and not what the turns hold.
        let sql = "SELECT count(*) FROM turns JOIN conversations ON conversation = conversations.id
            WHERE NOT json_valid(record)";
        let unreadable: u32 = copy.query_row(sql, [], |row| row.get(0))?;
        ensure!(version > 0 && unreadable == 0, t!("document.corrupt"));
        anyhow::Ok((copy, version as usize))
    };
    let (copy, version) = open().with_context(|| t!("backup.damaged", path = path.display()))?;
    ensure!(version <= newest_version, t!("backup.newer", path = path.display()));
    Ok(copy)
}
