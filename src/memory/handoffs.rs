//! The conversations that need a person, and the notes about them that have yet to be sent.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use rusqlite::{OptionalExtension, params};

use super::conversations::ConversationId;
use super::database::{Memory, Owner};
use crate::turn::Escalation;

/// A customer who still waits after this long is handed off again.
const STANDS_FOR: SignedDuration = SignedDuration::from_hours(12);

pub struct DueNote {
    pub id: i64,
    pub json: String,
    pub failure_count: u32,
}

impl Memory {
    /// Does nothing if the conversation is waiting for a person already, unless danger is new to it.
    pub fn hand_off(
        &self,
        conversation: ConversationId,
        reason: Escalation,
        note: Option<&str>,
    ) -> Result<()> {
        let sql = "INSERT INTO handoffs (conversation, reason, created_at, note) SELECT ?1, ?2 ->> '$', ?3, ?4 WHERE NOT EXISTS (
            SELECT 1 FROM handoffs WHERE conversation = ?1 AND NOT is_seen AND created_at > ?5
                AND (reason = 'danger' OR ?2 ->> '$' <> 'danger'))";
        let (now, reason) = (Timestamp::now(), serde_json::to_string(&reason)?);
        let values =
            params![conversation.0, reason, now.to_string(), note, (now - STANDS_FOR).to_string()];
        self.for_saving()?.execute(sql, values)?;
        Ok(())
    }

    pub fn waiting_count(&self, assistant: &str) -> Result<u32> {
        let sql = "SELECT count(DISTINCT user) FROM handoffs JOIN conversations ON conversation = conversations.id
            WHERE assistant = ? AND NOT is_seen";
        Ok(self.connection().query_row(sql, [assistant], |row| row.get(0))?)
    }

    /// Staff have opened this user's conversations.
    pub fn attend(&self, owner: &Owner) -> Result<()> {
        let sql = "UPDATE handoffs SET is_seen = 1 WHERE NOT is_seen
            AND conversation IN (SELECT id FROM conversations WHERE user = ? AND assistant = ?)";
        self.connection().execute(sql, owner.key())?;
        Ok(())
    }

    /// The first note that is due by then. No other process gets it until `held_until`.
    pub fn take_due_note(&self, now: Timestamp, held_until: Timestamp) -> Result<Option<DueNote>> {
        let sql = "UPDATE handoffs SET due_at = ?2 WHERE id = (
            SELECT id FROM handoffs WHERE note NOTNULL AND due_at <= ?1 ORDER BY reason <> 'danger', failure_count, id LIMIT 1
        ) RETURNING id, note, failure_count";
        let due =
            self.connection().query_row(sql, [now.as_second(), held_until.as_second()], |row| {
                let (id, json, failure_count) = row.try_into()?;
                Ok(DueNote { id, json, failure_count })
            });
        Ok(due.optional()?)
    }

    /// With a time, it has failed and is due again then. Without, it has been delivered.
    pub fn settle_note(&self, id: i64, due_again: Option<Timestamp>) -> Result<()> {
        let sql = "UPDATE handoffs SET note = iif(?2 ISNULL, NULL, note), due_at = coalesce(?2, 0),
            failure_count = failure_count + (?2 NOTNULL) WHERE id = ?1";
        self.connection().execute(sql, params![id, due_again.map(Timestamp::as_second)])?;
        Ok(())
    }

    pub fn make_notes_due(&self) -> Result<()> {
        self.connection().execute("UPDATE handoffs SET due_at = 0 WHERE note NOTNULL", [])?;
        Ok(())
    }
}
