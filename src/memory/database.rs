//! Opens and migrates `users.db`.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Error, Result, ensure};
use jiff::civil::Date;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::migrations::{self, NEWEST_FORMAT};
use super::{copies, loss};
use crate::files::{self, Inode};
use crate::text::day;
use crate::user::UserId;

pub const FILE: &str = "users.db";
/// Held, shared, by each process that has the database open.
pub(super) const OPEN_LOCK: &str = "users.open";
/// Held, shared, during each use of the database, and by a restore alone.
pub(super) const ACCESS_LOCK: &str = "users.access";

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
    inode: Option<Inode>,
    opened_on: Date,
    access_lock: File,
    _open_lock: File,
}

/// The connection, for one use that no restore can come in the middle of.
pub struct Access<'a> {
    connection: MutexGuard<'a, Connection>,
    lock: &'a File,
}

impl Memory {
    pub fn open(data_folder: &Path) -> Result<Self> {
        let (path, _migrating) = (data_folder.join(FILE), lock(data_folder)?);
        // SQLite takes an empty file for a new database, which would hide the loss.
        let is_emptied =
            loss::has_begun(data_folder) && path.metadata().is_ok_and(|file| file.len() == 0);
        ensure!(!is_emptied, damaged(data_folder));
        loss::stop_if_new(data_folder, &path)?;
        let open = || -> Result<Connection> {
            let mut connection = connect(&path)?;
            let version: u32 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            ensure!(version as usize <= NEWEST_FORMAT, t!("memory.newer"));
            if (1..NEWEST_FORMAT).contains(&(version as usize)) {
                copies::write(
                    &connection,
                    &copies::path_for(data_folder, &format!("format-{version}")),
                )?;
            }
            migrations::all().to_latest(&mut connection)?;
            connection.prepare("SELECT 1 FROM conversations")?.exists([])?;
            if version > 0 {
                copies::rotate_unless_failing(&connection, data_folder, day::today());
            }
            Ok(connection)
        };
        let connection = open().map_err(|error| explained(error, data_folder))?;
        loss::mark_begun(data_folder);
        let open_lock = files::lock_file(&data_folder.join(OPEN_LOCK))?;
        open_lock.lock_shared()?;
        Ok(Self {
            connection: Mutex::new(connection),
            folder: data_folder.to_owned(),
            inode: Inode::of(&path),
            access_lock: files::lock_file(&data_folder.join(ACCESS_LOCK))?,
            _open_lock: open_lock,
            opened_on: day::today(),
        })
    }

    /// `None` if there is none, which a search has no reason to create.
    pub fn open_existing(data_folder: &Path) -> Result<Option<Self>> {
        data_folder.join(FILE).exists().then(|| Self::open(data_folder)).transpose()
    }

    /// What each start must say while a lost database has not been restored.
    pub fn loss_notice(data_folder: &Path) -> Option<String> {
        loss::unrestored_copy(data_folder)
            .map(|copy| t!("memory.still_lost", copy = copy.display()))
    }

    /// Reads the whole database, and returns how many copies of it there are.
    pub fn check(&self) -> Result<usize> {
        copies::check(&self.connection()).map_err(|error| self.explain(error.into()))?;
        copies::rotate(&self.connection(), &self.folder, day::today())?;
        Ok(copies::list(&self.folder).len())
    }

    /// The connection, for a write that the user will be told has been stored.
    pub(super) fn for_saving(&self) -> Result<Access<'_>> {
        // On Unix, SQLite goes on writing to a file that has been removed.
        let path = self.folder.join(FILE);
        ensure!(Inode::of(&path) == self.inode, t!("memory.replaced", path = path.display()));
        let connection = self.connection();
        if day::today() != self.opened_on {
            copies::rotate_unless_failing(&connection, &self.folder, day::today());
        }
        Ok(connection)
    }

    /// Names the disk or the damage, if that is why the database failed.
    pub fn explain(&self, error: Error) -> Error {
        explained(error, &self.folder)
    }

    /// For a skill to keep its own tables. [`Self::erase`] clears any that has a `user` column.
    pub fn connection(&self) -> Access<'_> {
        // tokio refuses this lock on an async worker, so a test fails if any call gets here from one.
        #[cfg(debug_assertions)]
        drop(tokio::sync::Mutex::new(()).blocking_lock());
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        // Opening took a lock on this file system, so this one can only wait.
        let _ = self.access_lock.lock_shared();
        Access { connection, lock: &self.access_lock }
    }
}

impl Deref for Access<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for Access<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

impl Drop for Access<'_> {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

/// Two copies starting together must not both migrate.
pub(super) fn lock(data_folder: &Path) -> Result<File> {
    files::create_private_folder(&copies::folder(data_folder))?;
    let lock = files::lock_file(&data_folder.join("users.lock"))?;
    lock.lock()?;
    Ok(lock)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    // SQLite gives its other files the same permissions.
    #[cfg(unix)]
    let _ = std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
    Ok(connection)
}

pub(super) fn is_damage(error: &Error) -> bool {
    matches!(code_of(error), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn code_of(error: &Error) -> Option<ErrorCode> {
    error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code())
}

pub(super) fn explained(error: Error, data_folder: &Path) -> Error {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    let path = data_folder.join(FILE);
    let explanation = match code_of(&error) {
        _ if is_damage(&error) => damaged(data_folder),
        Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure) => {
            t!("memory.disk", path = path.display())
        }
        _ => t!("memory.unreadable", path = path.display()),
    };
    error.context(explanation)
}

fn damaged(data_folder: &Path) -> String {
    let path = data_folder.join(FILE);
    match copies::list(data_folder).first() {
        Some(copy) => t!("memory.damaged", path = path.display(), copy = copy.display()),
        None => t!("memory.damaged_alone", path = path.display()),
    }
}
