//! Conversations, their turns and their rolling summaries.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::database::{Memory, Owner};
use crate::audience::Audience;
use crate::turn::Turn;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize, JsonSchema)]
pub struct ConversationId(pub(super) i64);

/// After a restore, a row's number may be another turn's. Its time tells them apart.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct TurnId {
    pub(super) row: i64,
    pub saved_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedTurn {
    pub id: TurnId,
    pub turn: Turn,
}

/// A conversation as a list shows it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Listing {
    pub id: ConversationId,
    /// Its first question.
    pub title: String,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    pub message_count: usize,
}

/// A conversation as a model needs it: the summary, and the turns that it does not cover.
#[derive(Clone, Debug, Default)]
pub struct Recent {
    pub summary: String,
    /// The row of the last turn that the summary covers.
    pub summarized_through: i64,
    pub saved: Vec<SavedTurn>,
}

impl Memory {
    /// Saves a turn, in a new conversation if none is given or it has since been deleted.
    pub fn save_turn(
        &self,
        owner: &Owner,
        conversation: Option<ConversationId>,
        turn: &Turn,
    ) -> Result<(ConversationId, TurnId)> {
        let mut connection = self.for_saving()?;
        let transaction = connection.transaction()?;
        let [user, assistant] = owner.key();
        let owned = "SELECT id FROM conversations WHERE id = ? AND user = ? AND assistant = ?";
        let existing = transaction.query_row(
            owned,
            params![conversation.map(|id| id.0), user, assistant],
            |row| row.get(0),
        );
        let conversation: i64 = match existing.optional()? {
            Some(id) => id,
            None => {
                transaction.execute(
                    "INSERT INTO conversations (user, assistant) VALUES (?, ?)",
                    owner.key(),
                )?;
                transaction.last_insert_rowid()
            }
        };
        let saved_at = Timestamp::now();
        transaction.execute(
            "INSERT INTO turns (conversation, created_at, record) VALUES (?, ?, ?)",
            params![conversation, saved_at.to_string(), serde_json::to_string(turn)?],
        )?;
        let id = TurnId { row: transaction.last_insert_rowid(), saved_at };
        transaction.commit()?;
        Ok((ConversationId(conversation), id))
    }

    pub fn latest_conversation(&self, owner: &Owner) -> Result<Option<ConversationId>> {
        let sql =
            "SELECT conversation FROM turns JOIN conversations ON conversation = conversations.id
                   WHERE user = ? AND assistant = ? ORDER BY turns.id DESC LIMIT 1";
        Ok(self
            .connection()
            .query_row(sql, owner.key(), |row| row.get(0))
            .optional()?
            .map(ConversationId))
    }

    /// The conversations in which some message holds `containing`, latest first.
    pub fn conversations(
        &self,
        owner: &Owner,
        audience: Audience,
        containing: &str,
    ) -> Result<Vec<Listing>> {
        let sql = "
            WITH seen AS (
                SELECT turns.* FROM turns JOIN conversations ON conversation = conversations.id
                WHERE user = ? AND assistant = ? AND json_valid(record)
                    AND (? OR coalesce(record ->> 'restriction', 'own') = 'own')
            )
            SELECT conversation,
                   coalesce((SELECT record ->> 'question' FROM seen WHERE conversation = t.conversation ORDER BY id LIMIT 1), ''),
                   max(created_at),
                   sum(1 + (record ->> 'reply' <> ''))
            FROM seen t
            GROUP BY conversation
            HAVING max(instr(lower((record ->> 'question') || ' ' || (record ->> 'reply')), lower(?))) > 0
            ORDER BY max(id) DESC";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let [user, assistant] = owner.key();
        let rows = select.query_and_then(
            params![user, assistant, audience == Audience::Staff, containing],
            |row| {
                let (id, title, updated_at, message_count): (_, _, String, i64) = row.try_into()?;
                Ok(Listing {
                    id: ConversationId(id),
                    title,
                    updated_at: updated_at.parse()?,
                    message_count: message_count as usize,
                })
            },
        )?;
        rows.collect()
    }

    /// Empty if the conversation is not this owner's, as it may not be after a restore.
    pub fn transcript(
        &self,
        owner: &Owner,
        conversation: ConversationId,
    ) -> Result<Vec<SavedTurn>> {
        turns_after(&self.connection(), owner, conversation, 0)
    }

    pub fn recent(&self, owner: &Owner, conversation: ConversationId) -> Result<Recent> {
        let sql = "SELECT summary, summarized_through FROM conversations WHERE id = ? AND user = ? AND assistant = ?";
        let (connection, [user, assistant]) = (self.connection(), owner.key());
        let stored = connection
            .query_row(sql, params![conversation.0, user, assistant], |row| row.try_into());
        let (summary, summarized_through) = stored.optional()?.unwrap_or_default();
        let saved = turns_after(&connection, owner, conversation, summarized_through)?;
        Ok(Recent { summary, summarized_through, saved })
    }

    /// Returns whether it was saved. It is not if, since `previous` was read, another summary has been
    /// saved or its last turn has gone.
    pub fn save_summary(&self, previous: i64, through: TurnId, summary: &str) -> Result<bool> {
        let sql = "UPDATE conversations SET summary = ?1, summarized_through = ?2 WHERE summarized_through = ?3
            AND id = (SELECT conversation FROM turns WHERE id = ?2 AND created_at = ?4)";
        let values = params![summary, through.row, previous, through.saved_at.to_string()];
        Ok(self.connection().execute(sql, values)? > 0)
    }

    pub fn delete_conversation(&self, owner: &Owner, conversation: ConversationId) -> Result<()> {
        let sql = "DELETE FROM conversations WHERE id = ? AND user = ? AND assistant = ?";
        let [user, assistant] = owner.key();
        self.connection().execute(sql, params![conversation.0, user, assistant])?;
        Ok(())
    }

    pub fn delete_turn(&self, turn: TurnId) -> Result<()> {
        let sql = "DELETE FROM turns WHERE id = ? AND created_at = ?";
        self.connection().execute(sql, params![turn.row, turn.saved_at.to_string()])?;
        Ok(())
    }
}

fn turns_after(
    connection: &Connection,
    owner: &Owner,
    conversation: ConversationId,
    row: i64,
) -> Result<Vec<SavedTurn>> {
    let sql = "SELECT turns.id, created_at, record FROM turns JOIN conversations ON conversation = conversations.id
        WHERE conversation = ? AND user = ? AND assistant = ? AND turns.id > ? ORDER BY turns.id";
    let (mut select, [user, assistant]) = (connection.prepare_cached(sql)?, owner.key());
    let rows = select.query_and_then(params![conversation.0, user, assistant, row], |row| {
        let turn = row.get_ref(2)?.as_str().ok().and_then(|json| serde_json::from_str(json).ok());
        let id = TurnId { row: row.get(0)?, saved_at: row.get_ref(1)?.as_str()?.parse()? };
        Ok(SavedTurn { id, turn: turn.unwrap_or_else(unreadable) })
    })?;
    rows.collect()
}

/// Stands for a turn that cannot be decoded, which stays in the database as it is.
fn unreadable() -> Turn {
    Turn { notices: vec![t!("memory.bad_turn")], ..Turn::default() }
}
