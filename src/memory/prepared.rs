//! The wordings that were prepared for a desk's entries. They cost requests, so they outlive the index.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::database::Memory;
use crate::passage::TextHash;

/// For the text of each entry, the ways in which customers may ask for it.
pub type Prepared = HashMap<TextHash, Vec<String>>;

impl Memory {
    /// Replaces what those entries had. Saving the same again changes nothing.
    pub fn save_prepared(&self, assistant: &str, prepared: &Prepared) -> Result<()> {
        let sql = "REPLACE INTO prepared (assistant, text_hash, questions) SELECT ?1, ?2, ?3 WHERE NOT EXISTS
            (SELECT 1 FROM prepared WHERE assistant = ?1 AND text_hash = ?2 AND questions = ?3)";
        let mut connection = self.for_saving()?;
        let transaction = connection.transaction()?;
        for (text_hash, questions) in prepared {
            let values = params![assistant, text_hash, serde_json::to_string(questions)?];
            transaction.execute(sql, values)?;
        }
        Ok(transaction.commit()?)
    }

    pub fn prepared(&self, assistant: &str) -> Result<Prepared> {
        let connection = self.connection();
        let mut select =
            connection.prepare("SELECT text_hash, questions FROM prepared WHERE assistant = ?")?;
        let rows = select.query_and_then([assistant], |row| {
            Ok((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?)?))
        })?;
        rows.collect()
    }
}
