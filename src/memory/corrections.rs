//! What staff have corrected of the things that were inferred from a desk's documents.

use anyhow::Result;
use rusqlite::Connection;

use super::database::Memory;
use crate::settings::Correction;

impl Memory {
    /// Oldest first.
    pub fn corrections(&self, assistant: &str) -> Result<Vec<Correction>> {
        let connection = self.connection();
        let mut select = connection
            .prepare("SELECT correction FROM corrections WHERE assistant = ? ORDER BY id")?;
        let rows = select.query_and_then([assistant], |row| {
            Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?)
        })?;
        rows.collect()
    }
}

/// Returns whether that changed anything.
pub(super) fn set(
    connection: &Connection,
    assistant: &str,
    correction: &Correction,
    holds: bool,
) -> Result<bool> {
    let sql = match holds {
        true => "INSERT OR IGNORE INTO corrections (assistant, correction) VALUES (?, ?)",
        false => "DELETE FROM corrections WHERE assistant = ? AND correction = ?",
    };
    Ok(connection.execute(sql, [assistant, &serde_json::to_string(correction)?])? > 0)
}
