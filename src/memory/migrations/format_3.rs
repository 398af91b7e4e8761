//! The part of the upgrade to format 3 that SQL cannot do.

use anyhow::Result;
use rusqlite::{Connection, params};
use serde_json::json;

use crate::text::{self, personal, secrets};

pub fn rewrite(connection: &Connection) -> Result<()> {
    mask_keys(connection)?;
    rekey(connection)?;
    separate_answers_from_askers(connection)
}

/// Earlier formats stored a pasted key like any other message.
fn mask_keys(connection: &Connection) -> Result<()> {
    for (table, column) in [("turns", "record"), ("conversations", "summary")] {
        let mut select =
            connection.prepare(&format!("SELECT id, CAST({column} AS BLOB) FROM {table}"))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let stored = String::from_utf8_lossy(row.get_ref(1)?.as_blob()?);
            let masked = secrets::without_keys(&stored);
            if masked != stored {
                let sql = format!("UPDATE {table} SET {column} = ? WHERE id = ?");
                connection.execute(&sql, params![masked, row.get::<_, i64>(0)?])?;
            }
        }
    }
    Ok(())
}

/// Format 2 knew a question by its letters and digits alone, so `1.5` was `15`.
fn rekey(connection: &Connection) -> Result<()> {
    for (id, question) in rows::<(i64, String)>(connection, "SELECT id, question FROM lessons")? {
        let sql = "UPDATE OR IGNORE lessons SET key = ? WHERE id = ?";
        connection.execute(sql, params![text::identity(&question), id])?;
    }
    let asked = "SELECT DISTINCT assistant, coalesce(record ->> 'query', record ->> 'question', '')
        FROM turns JOIN conversations ON conversation = conversations.id
        WHERE json_valid(record) AND assistant IN (SELECT assistant FROM dismissed)";
    for (assistant, question) in rows::<(String, String)>(connection, asked)? {
        let start = text::excerpt(&question, 200);
        let [old, new] = [text::bare(&start), text::identity(&start)]
            .map(|key| blake3::hash(key.as_bytes()).to_string());
        let sql = "INSERT OR IGNORE INTO dismissed SELECT assistant, ? FROM dismissed WHERE assistant = ? AND hash = ?";
        connection.execute(sql, [new, assistant, old])?;
    }
    Ok(())
}

/// Format 2 stored the answer to a gap as its first asker's, under that user's own words. The answer
/// becomes the desk's, under a question without personal details, wherever it was copied.
pub fn separate_answers_from_askers(connection: &Connection) -> Result<()> {
    let sql = "SELECT id, question FROM lessons WHERE user NOTNULL AND target ->> 'answer' NOTNULL";
    for (id, wording) in rows::<(i64, String)>(connection, sql)? {
        let question = personal::without_details(&wording);
        let desks = "(SELECT assistant FROM lessons WHERE id = ?1)";
        if question != wording {
            // Another asker's wording may be that very question. An answer that the desk typed for it stands.
            let sql = format!(
                "DELETE FROM lessons WHERE assistant = {desks} AND key = ?2 AND id <> ?1 AND user NOTNULL AND target ->> 'entry' NOTNULL"
            );
            connection.execute(&sql, params![id, text::identity(&question)])?;
            // In JSON, a typed answer's question is its `lead`, and the first line of its `text`.
            let [old, new] = [&wording, &question].map(|text| json!(text).to_string());
            let [old, new] = [&old, &new].map(|quoted| &quoted[1..quoted.len() - 1]);
            let sql = "UPDATE lessons SET target = replace(target, ?1, ?2) WHERE instr(target, ?1)";
            connection.execute(sql, [old, new])?;
            let sql = "UPDATE turns SET record = replace(record, ?2, ?3) WHERE instr(record, ?2) AND conversation NOT IN
                (SELECT conversations.id FROM conversations JOIN lessons USING (user) WHERE lessons.id = ?1)";
            connection.execute(sql, params![id, old, new])?;
        }
        let sql = "UPDATE lessons SET user = NULL, question = ?2 WHERE id = ?1";
        connection.execute(sql, params![id, question])?;
        let sql = format!(
            "UPDATE lessons SET key = iif(EXISTS (SELECT 1 FROM lessons WHERE assistant = {desks} AND key = ?2 AND id <> ?1), ?2 || ' ' || id, ?2) WHERE id = ?1"
        );
        connection.execute(&sql, params![id, text::identity(&question)])?;
    }
    Ok(())
}

fn rows<T>(connection: &Connection, sql: &str) -> Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    Ok(connection.prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}
