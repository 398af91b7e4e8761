//! The past turns that an audit asks again, and what staff have accepted of its findings.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::conversations::{ConversationId, TurnId};
use super::database::Memory;
use crate::turn::Turn;
use crate::user::UserId;

pub struct PastTurn {
    pub id: TurnId,
    pub conversation: ConversationId,
    pub user: UserId,
    pub turn: Turn,
    /// The answer that staff accepted in place of its own, and when.
    pub accepted: Option<(Option<String>, Timestamp)>,
}

impl Memory {
    /// The latest turns of all users of one assistant, oldest first, without their tool calls.
    pub fn past_turns(&self, assistant: &str, count: u32) -> Result<Vec<PastTurn>> {
        let sql = "
            SELECT turns.id, created_at, conversation, user, json_remove(record, '$.tool_calls'), answer, accepted_at
            FROM turns JOIN conversations ON conversation = conversations.id LEFT JOIN accepted_answers ON turn = turns.id
            WHERE assistant = ? AND json_valid(record) ORDER BY turns.id DESC LIMIT ?";
        let (connection, mut turns) = (self.connection(), Vec::new());
        let mut select = connection.prepare(sql)?;
        let mut rows = select.query(params![assistant, count])?;
        while let Some(row) = rows.next()? {
            let Ok(turn) = serde_json::from_str(row.get_ref(4)?.as_str()?) else { continue };
            let (answer, accepted_at) = (row.get(5)?, row.get_ref(6)?.as_str_or_null()?);
            turns.push(PastTurn {
                id: TurnId { row: row.get(0)?, saved_at: row.get_ref(1)?.as_str()?.parse()? },
                conversation: ConversationId(row.get(2)?),
                user: row.get_ref(3)?.as_str()?.parse()?,
                turn,
                accepted: accepted_at.map(str::parse).transpose()?.map(|at| (answer, at)),
            });
        }
        turns.reverse();
        Ok(turns)
    }

    /// Later audits compare those turns with these answers, and pass over these conflicts.
    pub fn accept(
        &self,
        assistant: &str,
        answers: &[(TurnId, Option<&str>)],
        conflict_hashes: &[String],
    ) -> Result<()> {
        let mut connection = self.for_saving()?;
        let transaction = connection.transaction()?;
        for (turn, answer) in answers {
            let sql = "REPLACE INTO accepted_answers SELECT id, ?, ? FROM turns WHERE id = ? AND created_at = ?";
            let (now, saved_at) = (Timestamp::now().to_string(), turn.saved_at.to_string());
            transaction.execute(sql, params![answer, now, turn.row, saved_at])?;
        }
        for hash in conflict_hashes {
            transaction
                .execute("REPLACE INTO accepted_conflicts VALUES (?, ?)", [assistant, hash])?;
        }
        Ok(transaction.commit()?)
    }

    pub fn accepted_conflicts(&self, assistant: &str) -> Result<HashSet<String>> {
        let connection = self.connection();
        let mut select =
            connection.prepare("SELECT hash FROM accepted_conflicts WHERE assistant = ?")?;
        Ok(select.query_map([assistant], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}
