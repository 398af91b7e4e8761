//! Removes a user for good.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;

use super::database::Memory;
use super::{copies, migrations};
use crate::user::UserId;

/// What becomes of the wordings that staff taught from a user's questions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lessons {
    Erased,
    Kept,
}

impl Memory {
    /// Removes everything about a user: from every assistant, from free space and from the copies.
    pub fn erase(&self, user: &UserId) -> Result<()> {
        self.erase_all(std::slice::from_ref(user), Lessons::Erased)
    }

    pub(super) fn erase_all(&self, users: &[UserId], lessons: Lessons) -> Result<()> {
        let mut connection = self.connection();
        erase_in(&mut connection, users, lessons)?;
        let is_busy: bool =
            connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        ensure!(!is_busy, t!("erase.busy"));
        copies::remove_staged(&self.folder);
        let erase_copy = |path: PathBuf| {
            let erase = || -> Result<()> {
                // Its time says how new a copy is.
                let made_at = path.metadata()?.modified()?;
                erase_in(&mut copies::open(&path)?, users, lessons)?;
                Ok(File::options().write(true).open(&path)?.set_modified(made_at)?)
            };
            erase().with_context(|| t!("erase.copy", path = path.display()))
        };
        // One copy that is damaged does not spare the rest.
        copies::list(&self.folder).into_iter().map(erase_copy).fold(Ok(()), Result::and)
    }
}

fn erase_in(connection: &mut Connection, users: &[UserId], lessons: Lessons) -> Result<()> {
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
    let transaction = connection.transaction()?;
    // A copy keeps its format, so that an older release can still open it.
    if transaction.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? == 2 {
        migrations::separate_answers_from_askers(&transaction)?;
    }
    let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'user'";
    let tables: Vec<String> =
        transaction.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for table in tables.iter().filter(|table| lessons == Lessons::Erased || *table != "lessons") {
        let table = table.replace('"', "\"\"");
        let sql = format!("DELETE FROM \"{table}\" WHERE user IN (SELECT value FROM json_each(?))");
        transaction.execute(&sql, [serde_json::to_string(users)?])?;
    }
    Ok(transaction.commit()?)
}
