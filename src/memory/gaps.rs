//! The questions that the documents did not answer well.

use anyhow::Result;

use super::database::Memory;

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// As it was searched, so that a follow-up makes sense alone.
    pub question: String,
    pub disliked: bool,
    /// Whether its confidence was `none`.
    pub not_covered: bool,
}

impl Memory {
    /// From all users of one assistant, latest first.
    pub fn gaps(&self, assistant: &str) -> Result<Vec<Gap>> {
        let sql = "
            SELECT coalesce(record ->> 'query', record ->> 'question'), disliked, record ->> 'confidence' IS 'none'
            FROM turns JOIN conversations ON conversation = conversations.id
            WHERE assistant = ?
              AND (disliked OR record ->> 'intent' = 'search' AND record ->> 'confidence' IN ('none', 'uncertain'))
            ORDER BY turns.id DESC";
        let connection = self.connection();
        let mut select = connection.prepare(sql)?;
        let rows = select.query_map([assistant], |row| {
            Ok(Gap { question: row.get(0)?, disliked: row.get(1)?, not_covered: row.get(2)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
