//! The city that each user lives in.

use anyhow::Result;
use rusqlite::OptionalExtension;

use crate::memory::{Memory, Owner};

pub fn home_city(memory: &Memory, owner: &Owner) -> Result<Option<String>> {
    let sql = "SELECT city FROM cities WHERE user = ? AND assistant = ?";
    Ok(memory.connection().query_row(sql, owner.key(), |row| row.get(0)).optional()?)
}

/// An empty name forgets the city.
pub fn set_home_city(memory: &Memory, owner: &Owner, city: &str) -> Result<()> {
    let (connection, [user, assistant]) = (memory.connection(), owner.key());
    match city.trim() {
        "" => {
            connection.execute("DELETE FROM cities WHERE user = ? AND assistant = ?", owner.key())
        }
        city => connection.execute("REPLACE INTO cities VALUES (?, ?, ?)", [user, assistant, city]),
    }?;
    Ok(())
}
