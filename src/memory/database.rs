//! Opens and migrates `users.db`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use jiff::civil::Date;
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::copies;
use crate::files;
use crate::text::day;
use crate::user::UserId;

pub const FILE: &str = "users.db";
/// Exists once a database has, so that an emptied one can be told from a new one.
const BEGUN_FILE: &str = "users.begun";
/// Append only: a released migration never changes.
pub(super) const MIGRATIONS: &[M] =
    &[M::up(include_str!("migrations/1.sql")), M::up(include_str!("migrations/2.sql"))];

/// Users never see each other's state, and each assistant has its own.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Owner {
    pub user: UserId,
    pub assistant: String,
}

impl Owner {
    pub fn key(&self) -> [&str; 2] {
        [self.user.as_str(), &self.assistant]
    }
}

pub struct Memory {
    connection: Mutex<Connection>,
    pub(super) folder: PathBuf,
    opened_on: Date,
}

impl Memory {
    pub fn open(data_folder: &Path) -> Result<Self> {
        let (path, _migrating) = (data_folder.join(FILE), lock(data_folder)?);
        // SQLite takes an empty file for a new database, which would hide the loss.
        let is_lost = data_folder.join(BEGUN_FILE).exists()
            && path.metadata().is_ok_and(|file| file.len() == 0);
        ensure!(!is_lost, damaged(data_folder));
        // Said once, since the user may have removed it in order to start afresh.
        if !path.exists()
            && fs::remove_file(data_folder.join(BEGUN_FILE)).is_ok()
            && let Some(newest) = copies::list(data_folder).first()
        {
            // Under this name it is never rotated out.
            let kept = copies::path_for(data_folder, &format!("before-loss-{}", day::today()));
            fs::rename(newest, &kept)?;
            bail!(t!("memory.missing", path = path.display(), copy = kept.display()));
        }
        let open = || -> Result<Connection> {
            let mut connection = connect(&path)?;
            let version: u32 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            ensure!(version as usize <= MIGRATIONS.len(), t!("memory.newer"));
            if (1..MIGRATIONS.len()).contains(&(version as usize)) {
                copies::write(
                    &connection,
                    &copies::path_for(data_folder, &format!("format-{version}")),
                )?;
            }
            Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
            connection.prepare("SELECT 1 FROM conversations")?.exists([])?;
            if version > 0 {
                copy_daily(&connection, data_folder);
            }
            Ok(connection)
        };
        let connection = open().map_err(|error| explained(error, data_folder))?;
        let _ = files::lock_file(&data_folder.join(BEGUN_FILE));
        Ok(Self {
            connection: Mutex::new(connection),
            folder: data_folder.to_owned(),
            opened_on: day::today(),
        })
    }

    /// Reads the whole database, and returns how many copies of it there are.
    pub fn check(&self) -> Result<usize> {
        copies::check(&self.connection()).with_context(|| damaged(&self.folder))?;
        copies::rotate(&self.connection(), &self.folder, day::today())?;
        Ok(copies::list(&self.folder).len())
    }

    /// For a program that has been left running overnight.
    pub(super) fn copy_if_due(&self) {
        if day::today() != self.opened_on {
            copy_daily(&self.connection(), &self.folder);
        }
    }

    /// Names the disk or the damage, if that is why the database failed.
    pub fn explain(&self, error: Error) -> Error {
        explained(error, &self.folder)
    }

    /// For a skill to keep its own tables. [`Self::erase`] clears any that has a `user` column.
    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A copy that cannot be made must not keep the desk from working; `doctor` says why.
fn copy_daily(connection: &Connection, data_folder: &Path) {
    if let Err(error) = copies::rotate(connection, data_folder, day::today()) {
        tracing::warn!("no daily copy was made: {error:#}");
    }
}

/// Two copies starting together must not both migrate.
pub(super) fn lock(data_folder: &Path) -> Result<File> {
    files::create_folder(data_folder)?;
    let lock = files::lock_file(&data_folder.join("users.lock"))?;
    lock.lock()?;
    Ok(lock)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    // SQLite gives its other files the same permissions.
    #[cfg(unix)]
    let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
    Ok(connection)
}

fn explained(error: Error, data_folder: &Path) -> Error {
    use rusqlite::ErrorCode::{
        CannotOpen, DatabaseCorrupt, DiskFull, NotADatabase, ReadOnly, SystemIoFailure,
    };
    let code = error
        .chain()
        .find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code());
    let path = data_folder.join(FILE);
    error.context(match code {
        Some(DatabaseCorrupt | NotADatabase) => damaged(data_folder),
        Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure) => {
            t!("memory.disk", path = path.display())
        }
        _ => t!("memory.unreadable", path = path.display()),
    })
}

fn damaged(data_folder: &Path) -> String {
    let path = data_folder.join(FILE);
    match copies::list(data_folder).first() {
        Some(copy) => t!("memory.damaged", path = path.display(), copy = copy.display()),
        None => t!("memory.damaged_alone", path = path.display()),
    }
}
