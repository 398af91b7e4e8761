//! The chat page's visitors, who are forgotten in time, and what they have cost.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;

use super::conversations::{ConversationId, TurnId};
use super::database::Memory;
use super::erase::Lessons;
use crate::user::UserId;

impl Memory {
    pub fn knows_visitor(&self, visitor: &UserId) -> Result<bool> {
        let connection = self.connection();
        Ok(connection
            .prepare_cached("SELECT 1 FROM visitors WHERE user = ?")?
            .exists([visitor.as_str()])?)
    }

    pub fn note_visit(&self, visitor: &UserId, at: Timestamp) -> Result<()> {
        let sql = "REPLACE INTO visitors VALUES (?, ?)";
        self.for_saving()?.execute(sql, [visitor.as_str(), &at.to_string()])?;
        Ok(())
    }

    /// What staff have taught from their questions stays, or the desk would unlearn it.
    pub fn erase_visitors_before(&self, cutoff: Timestamp) -> Result<()> {
        let gone: Vec<UserId> =
            (self.connection().prepare("SELECT user FROM visitors WHERE seen_at < ?")?)
                .query_and_then([cutoff.to_string()], |row| row.get_ref(0)?.as_str()?.parse())?
                .collect::<Result<_>>()?;
        if gone.is_empty() { Ok(()) } else { self.erase_all(&gone, Lessons::Kept) }
    }

    pub fn rate(&self, turn: TurnId, is_helpful: bool) -> Result<()> {
        let sql =
            "UPDATE turns SET liked = ?1, disliked = NOT ?1 WHERE id = ?2 AND created_at = ?3";
        self.connection().execute(sql, params![is_helpful, turn.row, turn.saved_at.to_string()])?;
        Ok(())
    }

    /// Whether each rated turn was helpful.
    pub fn ratings(&self, conversation: ConversationId) -> Result<HashMap<TurnId, bool>> {
        let sql = "SELECT id, created_at, NOT disliked FROM turns WHERE conversation = ? AND (liked OR disliked)";
        (self.connection().prepare_cached(sql)?)
            .query_and_then([conversation.0], |row| {
                let id = TurnId { row: row.get(0)?, saved_at: row.get_ref(1)?.as_str()?.parse()? };
                Ok((id, row.get(2)?))
            })?
            .collect()
    }

    /// Returns the day's total.
    pub fn add_model_requests(&self, today: Date, count: u32) -> Result<u32> {
        let (connection, day) = (self.connection(), today.to_string());
        connection.execute("DELETE FROM model_requests WHERE day <> ?", [&day])?;
        let sql = "INSERT INTO model_requests VALUES (?1, ?2) ON CONFLICT (day) DO UPDATE SET count = count + ?2 RETURNING count";
        Ok(connection.query_row(sql, params![day, count], |row| row.get(0))?)
    }
}
