//! Conversations, their turns and their rolling summaries.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::database::{Memory, Owner};
use crate::turn::Turn;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Serialize, JsonSchema)]
pub struct ConversationId(i64);

#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct TurnId(i64);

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
    pub summarized_through: TurnId,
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
        self.copy_if_due();
        let mut connection = self.connection();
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
        transaction.execute(
            "INSERT INTO turns (conversation, created_at, record) VALUES (?, ?, ?)",
            params![conversation, Timestamp::now().to_string(), serde_json::to_string(turn)?],
        )?;
        let id = TurnId(transaction.last_insert_rowid());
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
    pub fn conversations(&self, owner: &Owner, containing: &str) -> Result<Vec<Listing>> {
        let sql = "
            SELECT c.id,
                   coalesce((SELECT record ->> 'question' FROM turns WHERE conversation = c.id AND json_valid(record) ORDER BY id LIMIT 1), ''),
                   max(t.created_at),
                   sum(1 + (t.record ->> 'reply' <> ''))
            FROM conversations c JOIN turns t ON t.conversation = c.id AND json_valid(t.record)
            WHERE user = ? AND assistant = ?
            GROUP BY c.id
            HAVING max(instr(lower((t.record ->> 'question') || ' ' || (t.record ->> 'reply')), lower(?))) > 0
            ORDER BY max(t.id) DESC";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let [user, assistant] = owner.key();
        let rows = select.query_and_then([user, assistant, containing], |row| {
            let (id, title, updated_at, message_count): (_, _, String, i64) = row.try_into()?;
            Ok(Listing {
                id: ConversationId(id),
                title,
                updated_at: updated_at.parse()?,
                message_count: message_count as usize,
            })
        })?;
        rows.collect()
    }

    pub fn transcript(&self, conversation: ConversationId) -> Result<Vec<SavedTurn>> {
        self.turns_after(conversation, TurnId::default())
    }

    pub fn recent(&self, conversation: ConversationId) -> Result<Recent> {
        let sql = "SELECT summary, summarized_through FROM conversations WHERE id = ?";
        let stored =
            self.connection().query_row(sql, [conversation.0], |row| row.try_into()).optional()?;
        let (summary, through): (String, i64) = stored.unwrap_or_default();
        Ok(Recent {
            summary,
            summarized_through: TurnId(through),
            saved: self.turns_after(conversation, TurnId(through))?,
        })
    }

    fn turns_after(&self, conversation: ConversationId, after: TurnId) -> Result<Vec<SavedTurn>> {
        let connection = self.connection();
        let mut select = connection.prepare(
            "SELECT id, record FROM turns WHERE conversation = ? AND id > ? ORDER BY id",
        )?;
        let rows = select.query_and_then([conversation.0, after.0], |row| {
            Ok(SavedTurn {
                id: TurnId(row.get(0)?),
                turn: row
                    .get_ref(1)?
                    .as_str()
                    .ok()
                    .and_then(|json| Turn::from_stored(json).ok())
                    .unwrap_or_else(unreadable),
            })
        })?;
        rows.collect()
    }

    /// Does nothing if another summary has been saved since `previous` was read.
    pub fn save_summary(
        &self,
        conversation: ConversationId,
        previous: TurnId,
        through: TurnId,
        summary: &str,
    ) -> Result<()> {
        let sql = "UPDATE conversations SET summary = ?, summarized_through = ? WHERE id = ? AND summarized_through = ?";
        self.connection().execute(sql, params![summary, through.0, conversation.0, previous.0])?;
        Ok(())
    }

    pub fn delete_conversation(&self, conversation: ConversationId) -> Result<()> {
        self.connection().execute("DELETE FROM conversations WHERE id = ?", [conversation.0])?;
        Ok(())
    }

    pub fn delete_turn(&self, turn: TurnId) -> Result<()> {
        self.connection().execute("DELETE FROM turns WHERE id = ?", [turn.0])?;
        Ok(())
    }

    pub fn dislike(&self, turn: TurnId) -> Result<()> {
        self.connection().execute("UPDATE turns SET disliked = 1 WHERE id = ?", [turn.0])?;
        Ok(())
    }
}

/// Stands for a turn that cannot be decoded, which stays in the database as it is.
fn unreadable() -> Turn {
    Turn { notices: vec![t!("memory.bad_turn")], ..Turn::default() }
}
