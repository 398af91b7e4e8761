//! Imported answers, which answer nothing until staff approve them.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::database::Memory;
use crate::text;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct DraftId(i64);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Draft {
    #[serde(skip)]
    pub id: DraftId,
    pub question: String,
    pub answer: String,
    /// How many tickets or chats asked it.
    #[serde(skip)]
    pub count: u32,
}

impl Memory {
    /// Returns those that are new: their question has been neither imported nor taught.
    pub fn add_drafts(&self, assistant: &str, drafts: Vec<Draft>) -> Result<Vec<Draft>> {
        let sql = "INSERT OR IGNORE INTO drafts (assistant, key, question, answer, count) SELECT ?1, ?2, ?3, ?4, ?5
            WHERE NOT EXISTS (SELECT 1 FROM lessons WHERE assistant = ?1 AND key = ?2) RETURNING id";
        let mut connection = self.for_saving()?;
        let (transaction, mut added) = (connection.transaction()?, Vec::new());
        for draft in drafts {
            let key = text::identity(&draft.question);
            let values = params![assistant, key, draft.question, draft.answer, draft.count];
            let id = transaction.prepare_cached(sql)?.query_row(values, |row| row.get(0));
            added.extend(id.optional()?.map(|id| Draft { id: DraftId(id), ..draft }));
        }
        transaction.commit()?;
        Ok(added)
    }

    /// Those that wait for staff, the most often asked first.
    pub fn drafts(&self, assistant: &str) -> Result<Vec<Draft>> {
        let sql = "SELECT id, question, answer, count FROM drafts WHERE assistant = ? AND is_open ORDER BY count DESC, id";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let rows = select.query_and_then([assistant], |row| {
            let (id, question, answer, count) = row.try_into()?;
            Ok(Draft { id: DraftId(id), question, answer, count })
        })?;
        rows.collect()
    }
}

/// Returns whether that changed anything.
pub(super) fn set_open(
    connection: &Connection,
    assistant: &str,
    id: DraftId,
    is_open: bool,
) -> Result<bool> {
    let sql = "UPDATE drafts SET is_open = ?1 WHERE id = ?2 AND assistant = ?3 AND is_open <> ?1";
    Ok(connection.execute(sql, params![is_open, id.0, assistant])? > 0)
}
