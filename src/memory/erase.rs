//! Removes a user for good.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;

use super::database::Memory;
use super::{copies, migrations};
use crate::user::UserId;

impl Memory {
    /// Removes everything about a user: from every assistant, from free space and from the copies.
    pub fn erase(&self, user: &UserId) -> Result<()> {
        let mut connection = self.connection();
        erase_in(&mut connection, user)?;
        let is_busy: bool =
            connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        ensure!(!is_busy, t!("erase.busy"));
        copies::remove_staged(&self.folder);
        let erase_copy = |path: PathBuf| {
            let erase = || -> Result<()> {
                // Its time says how new a copy is.
                let made_at = path.metadata()?.modified()?;
                erase_in(&mut copies::open(&path)?, user)?;
                Ok(File::options().write(true).open(&path)?.set_modified(made_at)?)
            };
            erase().with_context(|| t!("erase.copy", path = path.display()))
        };
        // One copy that is damaged does not spare the rest.
        copies::list(&self.folder).into_iter().map(erase_copy).fold(Ok(()), Result::and)
    }
}

fn erase_in(connection: &mut Connection, user: &UserId) -> Result<()> {
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
    let transaction = connection.transaction()?;
    // A copy keeps its format, so that an older release can still open it.
    if transaction.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? == 2 {
        migrations::separate_answers_from_askers(&transaction)?;
    }
    let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'user'";
    let tables: Vec<String> =
        transaction.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for table in tables {
        transaction.execute(
            &format!("DELETE FROM \"{}\" WHERE user = ?", table.replace('"', "\"\"")),
            [user.as_str()],
        )?;
    }
    Ok(transaction.commit()?)
}
