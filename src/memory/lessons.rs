//! What a desk has taught: answers of its own, and more ways to ask for an entry.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::database::Memory;
use crate::passage::Passage;
use crate::text;
use crate::user::UserId;

#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub question: String,
    pub target: Target,
    /// The user whose own words the question is. It then only helps search, and goes when they are erased.
    pub writer: Option<UserId>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Answer(String),
    Entry(Anchor),
}

/// Enough of an entry to find it again after its document is edited.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Anchor {
    pub passage: Passage,
    pub phrase: Option<String>,
}

impl Memory {
    /// Replaces any lesson for the same question.
    pub fn teach(&self, assistant: &str, lesson: &Lesson) -> Result<()> {
        let sql = "REPLACE INTO lessons (assistant, key, question, target, user, created_at) VALUES (?, ?, ?, ?, ?, ?)";
        let (key, target) =
            (text::identity(&lesson.question), serde_json::to_string(&lesson.target)?);
        let values = params![
            assistant,
            key,
            lesson.question,
            target,
            lesson.writer.as_ref().map(UserId::as_str),
            Timestamp::now().to_string()
        ];
        self.for_saving()?.execute(sql, values)?;
        Ok(())
    }

    /// Returns whether there was such a lesson.
    pub fn forget(&self, assistant: &str, question: &str) -> Result<bool> {
        let sql = "DELETE FROM lessons WHERE assistant = ? AND (key = ? OR question = ?)";
        Ok(self.connection().execute(sql, [assistant, &text::identity(question), question])? > 0)
    }

    /// Oldest first.
    pub fn lessons(&self, assistant: &str) -> Result<Vec<Lesson>> {
        let connection = self.connection();
        let mut select = connection.prepare(
            "SELECT question, target, user FROM lessons WHERE assistant = ? ORDER BY id",
        )?;
        let rows = select.query_and_then([assistant], |row| {
            Ok(Lesson {
                question: row.get(0)?,
                target: serde_json::from_str(row.get_ref(1)?.as_str()?)?,
                writer: row.get_ref(2)?.as_str_or_null()?.map(str::parse).transpose()?,
            })
        })?;
        rows.collect()
    }

    /// Changes whenever a lesson or a prepared wording does, and is cheap to ask for.
    pub fn lessons_revision(&self, assistant: &str) -> Result<String> {
        let sql = "SELECT iif(count(*), format('%d %d %s', count(*), total(id), max(created_at)), '')
            || (SELECT iif(count(*), format(' %d %d', count(*), total(id)), '') FROM prepared WHERE assistant = ?1)
            FROM lessons WHERE assistant = ?1";
        Ok(self.connection().query_row(sql, [assistant], |row| row.get(0))?)
    }
}
