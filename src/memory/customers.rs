//! Who has talked to a desk lately.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::database::Memory;
use crate::turn::Escalation;
use crate::user::UserId;

#[derive(Clone, Debug, PartialEq)]
pub struct Customer {
    pub user: UserId,
    pub last_question: String,
    pub last_seen: Timestamp,
    /// Why they need a person, until staff have opened their conversation.
    pub waits_for: Option<Escalation>,
}

impl Memory {
    /// Those who wait for a person first, and then the latest.
    pub fn customers(&self, assistant: &str, count: u32) -> Result<Vec<Customer>> {
        let sql = "
            WITH latest AS (
                SELECT user, max(turns.id) AS turn FROM conversations JOIN turns ON conversation = conversations.id
                WHERE assistant = ?1 GROUP BY user
            ), waiting AS (
                SELECT user, reason, max(reason = 'danger') AS is_urgent
                FROM handoffs JOIN conversations ON conversation = conversations.id
                WHERE assistant = ?1 AND NOT is_seen GROUP BY user
            )
            SELECT user, coalesce(iif(json_valid(record), record ->> 'question', NULL), ''), created_at, json_quote(reason)
            FROM latest JOIN turns ON turns.id = turn LEFT JOIN waiting USING (user)
            ORDER BY is_urgent DESC NULLS LAST, turn DESC LIMIT ?2";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let rows = select.query_and_then(params![assistant, count], |row| {
            Ok(Customer {
                user: row.get_ref(0)?.as_str()?.parse()?,
                last_question: row.get(1)?,
                last_seen: row.get_ref(2)?.as_str()?.parse()?,
                waits_for: serde_json::from_str(row.get_ref(3)?.as_str()?)?,
            })
        })?;
        rows.collect()
    }
}
