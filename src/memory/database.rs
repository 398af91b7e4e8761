//! Opens and migrates `users.db`.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::files;
use crate::user::UserId;

pub const FILE: &str = "users.db";
/// Append only: a released migration never changes.
const MIGRATIONS: &[M] =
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

pub struct Memory(Mutex<Connection>);

impl Memory {
    pub fn open(data_folder: &Path) -> Result<Self> {
        files::create_folder(data_folder)?;
        let path = data_folder.join(FILE);
        // Two copies starting together must not both migrate.
        let migrating = files::lock_file(&data_folder.join("users.lock"))?;
        migrating.lock()?;
        let open = || -> Result<Connection> {
            let mut connection = Connection::open(&path)?;
            connection.busy_timeout(Duration::from_secs(30))?;
            connection.set_transaction_behavior(TransactionBehavior::Immediate);
            connection.pragma_update(None, "journal_mode", "WAL")?;
            connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
            Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
            Ok(connection)
        };
        Ok(Self(Mutex::new(
            open().with_context(|| t!("memory.unreadable", path = path.display()))?,
        )))
    }

    /// Removes everything about a user, from every assistant, and from the file's free space.
    pub fn erase(&self, user: &UserId) -> Result<()> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                   WHERE t.type = 'table' AND c.name = 'user'";
        let tables: Vec<String> =
            transaction.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for table in tables {
            transaction.execute(&format!("DELETE FROM {table} WHERE user = ?"), [user.as_str()])?;
        }
        transaction.commit()?;
        Ok(connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    }

    /// For a skill to keep its own tables. [`Self::erase`] clears any that has a `user` column.
    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
