//! What a desk has taught: answers of its own, and more ways to ask for an entry.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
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
    pub taught_at: Timestamp,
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

impl Lesson {
    pub fn new(question: String, target: Target, writer: Option<UserId>) -> Self {
        Self { question, target, writer, taught_at: Timestamp::now() }
    }
}

impl Memory {
    /// Oldest first.
    pub fn lessons(&self, assistant: &str) -> Result<Vec<Lesson>> {
        let sql = "SELECT question, target, user, created_at FROM lessons WHERE assistant = ? ORDER BY id";
        self.connection().prepare(sql)?.query_and_then([assistant], lesson_in)?.collect()
    }

    /// Changes whenever a lesson, a prepared wording or a correction does, and is cheap to ask for.
    pub fn lessons_revision(&self, assistant: &str) -> Result<String> {
        let sql = "SELECT iif(count(*), format('%d %d %s', count(*), total(id), max(created_at)), '')
            || (SELECT iif(count(*), format(' %d %d', count(*), total(id)), '') FROM prepared WHERE assistant = ?1)
            || (SELECT coalesce(group_concat(correction), '') FROM corrections WHERE assistant = ?1)
            FROM lessons WHERE assistant = ?1";
        Ok(self.connection().query_row(sql, [assistant], |row| row.get(0))?)
    }
}

pub(super) fn insert(connection: &Connection, assistant: &str, lesson: &Lesson) -> Result<()> {
    let sql = "INSERT INTO lessons (assistant, key, question, target, user, created_at) VALUES (?, ?, ?, ?, ?, ?)";
    let values = params![
        assistant,
        text::identity(&lesson.question),
        lesson.question,
        serde_json::to_string(&lesson.target)?,
        lesson.writer.as_ref().map(UserId::as_str),
        lesson.taught_at.to_string()
    ];
    connection.prepare_cached(sql)?.execute(values)?;
    Ok(())
}

/// Returns the lesson that there was for this question.
pub(super) fn remove(
    connection: &Connection,
    assistant: &str,
    question: &str,
) -> Result<Option<Lesson>> {
    // A migrated lesson may have a key of its own.
    let sql = "DELETE FROM lessons WHERE assistant = ? AND (key = ? OR question = ?) RETURNING question, target, user, created_at";
    let (mut delete, key) = (connection.prepare_cached(sql)?, text::identity(question));
    delete.query_and_then([assistant, &key, question], lesson_in)?.next().transpose()
}

fn lesson_in(row: &Row) -> Result<Lesson> {
    Ok(Lesson {
        question: row.get(0)?,
        target: serde_json::from_str(row.get_ref(1)?.as_str()?)?,
        writer: row.get_ref(2)?.as_str_or_null()?.map(str::parse).transpose()?,
        taught_at: row.get_ref(3)?.as_str()?.parse()?,
    })
}
