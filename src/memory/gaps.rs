//! The questions that the documents did not answer well.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::Connection;

use super::database::Memory;
use crate::passage::{Confidence, Passage};
use crate::text;
use crate::turn::Reason;
use crate::user::UserId;

/// A longer question is shown, and settled, by its start.
const MAX_QUESTION_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// As it was searched, so that a follow-up makes sense alone.
    pub question: String,
    /// As it was typed.
    pub message: String,
    pub user: UserId,
    pub asked_at: Timestamp,
    pub kind: GapKind,
    pub is_dismissed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GapKind {
    NotCovered,
    Uncertain,
    Disliked,
    /// The user chose this from the closest entries. Only the desk can make a lesson of that.
    Picked(Box<Passage>),
}

impl Memory {
    /// From all users of one assistant, latest first, without those since taught.
    pub fn gaps(&self, assistant: &str) -> Result<Vec<Gap>> {
        let sql = "
            SELECT coalesce(record ->> '$.decision.topic', record ->> 'question'), user, created_at, disliked,
                   record -> '$.decision.reason', record -> '$.sources[0]', record ->> 'question'
            FROM turns JOIN conversations ON conversation = conversations.id
            WHERE assistant = ? AND json_valid(record) AND json_type(record, '$.decision.reason') = 'text'
                AND (disliked OR record ->> '$.decision.reason' = 'picked' OR record ->> '$.decision.verdict.kind' IN ('offer', 'decline'))
            ORDER BY turns.id DESC";
        let connection = self.connection();
        let mut select = connection.prepare("SELECT hash FROM dismissed WHERE assistant = ?")?;
        let dismissed: HashSet<String> =
            select.query_map([assistant], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let mut select =
            connection.prepare("SELECT question, created_at FROM lessons WHERE assistant = ?")?;
        let start_of = |question: &str| text::excerpt(question, MAX_QUESTION_CHARS);
        let taught: HashMap<String, String> = select
            .query_map([assistant], |row| {
                Ok((text::identity(&start_of(&row.get::<_, String>(0)?)), row.get(1)?))
            })?
            .collect::<Result<_, _>>()?;
        let mut gaps = Vec::new();
        for row in connection.prepare(sql)?.query_map([assistant], |row| row.try_into())? {
            let (question, user, asked_at, is_disliked, reason, source, message): (
                String,
                String,
                String,
                bool,
                String,
                Option<String>,
                String,
            ) = row?;
            let question = start_of(&question);
            let (key, asked_at) = (text::identity(&question), asked_at.parse()?);
            // A taught answer can be disliked in its turn.
            let is_taught = taught.get(&key).is_some_and(|at| {
                !is_disliked || at.parse().is_ok_and(|at: Timestamp| at > asked_at)
            });
            let reason: Reason = serde_json::from_str(&reason)?;
            let kind = match source.filter(|_| reason == Reason::Picked) {
                _ if is_taught => continue,
                _ if is_disliked => GapKind::Disliked,
                Some(source) => GapKind::Picked(serde_json::from_str(&source)?),
                None if reason.confidence() == Some(Confidence::None) => GapKind::NotCovered,
                None => GapKind::Uncertain,
            };
            let (message, user) = (start_of(&message), user.parse()?);
            let is_dismissed = dismissed.contains(&hash_of(&key));
            gaps.push(Gap { question, message, user, asked_at, kind, is_dismissed });
        }
        Ok(gaps)
    }
}

/// Returns whether that changed anything.
pub(super) fn set_dismissed(
    connection: &Connection,
    assistant: &str,
    question: &str,
    is_dismissed: bool,
) -> Result<bool> {
    let sql = match is_dismissed {
        true => "INSERT OR IGNORE INTO dismissed VALUES (?, ?)",
        false => "DELETE FROM dismissed WHERE assistant = ? AND hash = ?",
    };
    Ok(connection.execute(sql, [assistant, &hash_of(&text::identity(question))])? > 0)
}

fn hash_of(key: &str) -> String {
    blake3::hash(key.as_bytes()).to_hex().to_string()
}
