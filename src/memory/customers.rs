//! Who has talked to a desk lately.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::database::Memory;
use crate::user::UserId;

#[derive(Clone, Debug, PartialEq)]
pub struct Customer {
    pub user: UserId,
    pub last_question: String,
    pub last_seen: Timestamp,
}

impl Memory {
    /// The latest first.
    pub fn customers(&self, assistant: &str, count: u32) -> Result<Vec<Customer>> {
        let sql = "
            WITH latest AS (
                SELECT user, max(turns.id) AS turn FROM conversations JOIN turns ON conversation = conversations.id
                WHERE assistant = ? GROUP BY user ORDER BY turn DESC LIMIT ?
            )
            SELECT user, coalesce(iif(json_valid(record), record ->> 'question', NULL), ''), created_at
            FROM latest JOIN turns ON turns.id = turn ORDER BY turn DESC";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let rows = select.query_and_then(params![assistant, count], |row| {
            Ok(Customer {
                user: row.get_ref(0)?.as_str()?.parse()?,
                last_question: row.get(1)?,
                last_seen: row.get_ref(2)?.as_str()?.parse()?,
            })
        })?;
        rows.collect()
    }
}
