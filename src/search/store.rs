//! The SQLite file that is the truth about one corpus. Both search indexes are derived from it.
//!
//! A *document* is a file's contents, named by their hash, and a *file* is a name for one. So a
//! renamed or duplicated file costs no work. Vectors are named by the hash of their text, so an
//! edit embeds only the passages that changed.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::knowledge::catalog::Visitor;
use crate::knowledge::{Contents, Entry, Skipped, TableFindings};
use crate::passage::Passage;

/// Never reused, so an index that lags behind cannot point at the wrong passage.
pub type PassageId = u64;
/// Says which passages a search may return.
pub type Admits = Arc<dyn Fn(PassageId) -> bool + Send + Sync>;
pub type Hash = [u8; 16];

/// An index with another number is thrown away and rebuilt.
const SCHEMA_VERSION: u32 = 2;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS documents (
        hash BLOB PRIMARY KEY,
        problem TEXT, -- Why all or part of it could not be read.
        findings TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT, document BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS files_by_document ON files (document);
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        document BLOB NOT NULL REFERENCES documents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        entry TEXT NOT NULL, -- As JSON.
        text_hash BLOB NOT NULL,
        facet_hashes BLOB NOT NULL -- Of the texts that get a vector, one after another.
    );
    CREATE INDEX IF NOT EXISTS passages_by_document ON passages (document, position);
    CREATE INDEX IF NOT EXISTS passages_by_text ON passages (text_hash);
    CREATE TABLE IF NOT EXISTS keys (
        key TEXT NOT NULL, passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE
    );
    CREATE INDEX IF NOT EXISTS keys_by_key ON keys (key);
    CREATE INDEX IF NOT EXISTS keys_by_passage ON keys (passage);
    CREATE TABLE IF NOT EXISTS vectors (
        model TEXT NOT NULL, hash BLOB NOT NULL, vector BLOB NOT NULL, UNIQUE (model, hash)
    );
    CREATE TABLE IF NOT EXISTS phrases (
        model TEXT NOT NULL, text TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (model, text)
    );
";

/// Keys of the `meta` table.
pub mod meta {
    /// Rises with each change to the passages.
    pub const GENERATION: &str = "generation";
    /// The reading and splitting rules that made the passages.
    pub const RECIPE: &str = "recipe";
    /// The generation that the keyword index holds.
    pub const KEYWORD_GENERATION: &str = "keyword_generation";
    /// The catalog as JSON, and a hash of all that it was inferred from.
    pub const CATALOG: &str = "catalog";
    pub const CATALOG_SOURCES: &str = "catalog_sources";
    /// A hash of the taught wordings and of the entries that they were last placed among.
    pub const LESSONS: &str = "lessons";
    /// When the passages last changed.
    pub const CHANGED_AT: &str = "changed_at";
    /// The current vector index, and the model that its vectors came from.
    pub const VECTOR_FILE: &str = "vector_file";
    pub const VECTOR_CHECKSUM: &str = "vector_checksum";
    pub const VECTOR_MODEL: &str = "vector_model";
}

pub fn hash(parts: &[&[u8]]) -> Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    let mut hash = Hash::default();
    hasher.finalize_xof().fill(&mut hash);
    hash
}

pub struct Store(Connection);

impl Store {
    /// `None` if the file is of another version, or is not a database at all.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        Self::open_if_current(path)
            .or_else(|error| if is_damage(&error) { Ok(None) } else { Err(error) })
    }

    fn open_if_current(path: &Path) -> Result<Option<Self>> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(60))?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0)) {
            Ok(SCHEMA_VERSION) => {}
            Ok(0) => {
                connection.pragma_update(None, "journal_mode", "WAL")?;
                connection.execute_batch(SCHEMA)?;
                // A rebuilt index must never repeat a generation that some reader still holds.
                let first = jiff::Timestamp::now().as_millisecond().to_string();
                connection.execute(
                    "INSERT OR IGNORE INTO meta VALUES (?, ?)",
                    [meta::GENERATION, &first],
                )?;
                connection.pragma_update(None, "user_version", SCHEMA_VERSION)?;
            }
            Err(error) if !is_corruption(&error) => return Err(error.into()),
            _ => return Ok(None),
        }
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;",
        )?;
        Ok(Some(Self(connection)))
    }

    /// Reads every page and every entry.
    pub fn check(&self) -> Result<()> {
        let verdict: String =
            self.0.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
            return Err(rusqlite::Error::SqliteFailure(code, Some(verdict)).into());
        }
        self.each_file(&mut |_, _| {})
    }

    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = rusqlite::Transaction::new_unchecked(
            &self.0,
            rusqlite::TransactionBehavior::Immediate,
        )?;
        let result = work()?;
        transaction.commit()?;
        Ok(result)
    }

    pub fn meta(&self, key: &str) -> Result<Option<String>> {
        let mut select = self.0.prepare_cached("SELECT value FROM meta WHERE key = ?")?;
        Ok(select.query_row([key], |row| row.get(0)).optional()?)
    }

    pub fn set_meta(&self, key: &str, value: &str) -> Result<()> {
        self.0.prepare_cached("REPLACE INTO meta VALUES (?, ?)")?.execute([key, value])?;
        Ok(())
    }

    pub fn generation(&self) -> Result<String> {
        Ok(self.meta(meta::GENERATION)?.unwrap_or_else(|| "0".into()))
    }

    fn advance_generation(&self) -> Result<()> {
        self.set_meta(meta::CHANGED_AT, &jiff::Timestamp::now().to_string())?;
        self.set_meta(meta::GENERATION, &(self.generation()?.parse::<u64>()? + 1).to_string())
    }

    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.0.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<C, _>>()?)
    }

    pub fn file_stamps(&self) -> Result<HashMap<String, Option<String>>> {
        self.all("SELECT name, stamp FROM files", [], |row| row.try_into())
    }

    pub fn has_document(&self, document: &Hash) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM documents WHERE hash = ?")?.exists([document])?)
    }

    pub fn add_document(&self, document: &Hash, contents: &Contents) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?)";
        let findings = serde_json::to_string(&contents.findings)?;
        if self.0.prepare_cached(sql)?.execute(params![document, contents.problem, findings])? == 0
        {
            return Ok(());
        }
        (0..)
            .zip(&contents.entries)
            .try_for_each(|(position, entry)| self.add_entry(document, position, entry))?;
        self.advance_generation()
    }

    fn add_entry(&self, document: &Hash, position: u32, entry: &Entry) -> Result<()> {
        let facets: Vec<u8> =
            entry.facets().iter().flat_map(|facet| hash(&[facet.as_bytes()])).collect();
        let (json, text_hash) =
            (serde_json::to_string(entry)?, hash(&[entry.passage.text.as_bytes()]));
        let mut insert =
            self.0.prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)")?;
        let id = insert.insert(params![document, position, json, text_hash, facets])?;
        for key in entry.keys() {
            self.0.prepare_cached("INSERT INTO keys VALUES (?, ?)")?.execute(params![key, id])?;
        }
        Ok(())
    }

    /// The entry keeps its place and gets a new id, so that both indexes take it for a new one.
    pub fn replace_entry(&self, id: PassageId, entry: &Entry) -> Result<()> {
        let sql = "DELETE FROM passages WHERE id = ? RETURNING document, position";
        let (document, position) = self.0.query_row(sql, [id as i64], |row| row.try_into())?;
        self.add_entry(&document, position, entry)?;
        self.advance_generation()
    }

    pub fn ids_with_key(&self, key: &str) -> Result<Vec<PassageId>> {
        self.all("SELECT passage FROM keys WHERE key = ? ORDER BY passage", [key], id_in)
    }

    /// Each name with the document that it names, in order.
    pub fn files(&self) -> Result<Vec<(String, Hash)>> {
        self.all("SELECT name, document FROM files ORDER BY name", [], |row| row.try_into())
    }

    /// Holds one file's entries in memory at a time.
    pub fn each_file(&self, visit: Visitor) -> Result<()> {
        for (file, document) in self.files()? {
            let sql = "SELECT id, entry FROM passages WHERE document = ? ORDER BY position";
            let rows: Vec<(PassageId, String)> =
                self.all(sql, [document], |row| Ok((id_in(row)?, row.get(1)?)))?;
            let entries =
                rows.into_iter().map(|(id, json)| Ok((id, entry_in(file.clone(), &json)?)));
            visit(&file, &entries.collect::<Result<Vec<_>>>()?);
        }
        Ok(())
    }

    pub fn set_file(&self, name: &str, stamp: Option<&str>, document: &Hash) -> Result<()> {
        self.0
            .prepare_cached("REPLACE INTO files VALUES (?, ?, ?)")?
            .execute(params![name, stamp, document])?;
        Ok(())
    }

    pub fn remove_file(&self, name: &str) -> Result<()> {
        self.0.prepare_cached("DELETE FROM files WHERE name = ?")?.execute([name])?;
        Ok(())
    }

    pub fn remove_unnamed_documents(&self) -> Result<()> {
        let sql = "DELETE FROM documents WHERE hash NOT IN (SELECT document FROM files)";
        if self.0.execute(sql, [])? > 0 {
            self.advance_generation()?;
        }
        Ok(())
    }

    pub fn remove_failed_documents(&self) -> Result<()> {
        Ok(self.0.execute_batch(
            "DELETE FROM documents WHERE problem NOTNULL
                 AND NOT EXISTS (SELECT 1 FROM passages WHERE document = documents.hash);
             DELETE FROM files WHERE document NOT IN (SELECT hash FROM documents);",
        )?)
    }

    pub fn problems(&self) -> Result<Vec<Skipped>> {
        let sql = "SELECT name, problem FROM files JOIN documents ON document = hash WHERE problem NOTNULL";
        self.all(sql, [], |row| Ok(Skipped { file: row.get(0)?, reason: row.get(1)? }))
    }

    pub fn passage_count(&self) -> Result<usize> {
        Ok(self.0.query_row("SELECT count(*) FROM passages", [], |row| row.get::<_, i64>(0))?
            as usize)
    }

    pub fn passage_ids(&self) -> Result<HashSet<PassageId>> {
        self.all("SELECT id FROM passages", [], id_in)
    }

    /// The passages of the files whose names are wanted.
    pub fn passage_ids_in(&self, wanted: &dyn Fn(&str) -> bool) -> Result<HashSet<PassageId>> {
        let sql = "SELECT id, name FROM files JOIN passages USING (document)";
        let ids: Vec<Option<PassageId>> = self.all(sql, [], |row| {
            wanted(row.get_ref(1)?.as_str()?).then(|| id_in(row)).transpose()
        })?;
        Ok(ids.into_iter().flatten().collect())
    }

    /// An entry under the first wanted name of its document. `None` if it is gone.
    pub fn entry(&self, id: PassageId, wanted: &dyn Fn(&str) -> bool) -> Result<Option<Entry>> {
        let sql = "SELECT name, entry FROM passages JOIN files USING (document) WHERE id = ? ORDER BY length(name), name";
        let named: Vec<(String, String)> = self.all(sql, [id as i64], |row| row.try_into())?;
        named
            .into_iter()
            .find(|(file, _)| wanted(file))
            .map(|(file, json)| entry_in(file, &json))
            .transpose()
    }

    /// `None` if its file no longer holds it.
    pub fn id_of(&self, passage: &Passage) -> Result<Option<PassageId>> {
        let sql =
            "SELECT id FROM passages JOIN files USING (document) WHERE name = ? AND text_hash = ?
                   ORDER BY entry ->> '$.passage.line' IS NOT ?, position";
        let wanted = params![passage.file, hash(&[passage.text.as_bytes()]), passage.place.line];
        Ok(self.0.prepare_cached(sql)?.query_row(wanted, id_in).optional()?)
    }

    /// The entries of the same document, up to `reach` before and after it, in order.
    pub fn neighbours(&self, id: PassageId, reach: u32) -> Result<Vec<(PassageId, Entry)>> {
        let sql = "SELECT near.id, near.entry FROM passages own JOIN passages near USING (document)
                   WHERE own.id = ?1 AND near.position BETWEEN own.position - ?2 AND own.position + ?2 ORDER BY near.position";
        let rows: Vec<(PassageId, String)> =
            self.all(sql, params![id as i64, reach], |row| Ok((id_in(row)?, row.get(1)?)))?;
        rows.into_iter().map(|(id, json)| Ok((id, entry_in(String::new(), &json)?))).collect()
    }

    /// What was made of each file's tables.
    pub fn findings(&self) -> Result<Vec<(String, TableFindings)>> {
        let sql =
            "SELECT name, findings FROM files JOIN documents ON document = hash ORDER BY name";
        let rows: Vec<(String, String)> = self.all(sql, [], |row| row.try_into())?;
        rows.into_iter().map(|(file, json)| Ok((file, serde_json::from_str(&json)?))).collect()
    }

    /// Files that were read without trouble and gave no entry.
    pub fn blank_file_count(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM files JOIN documents ON document = hash
                   WHERE problem ISNULL AND NOT EXISTS (SELECT 1 FROM passages WHERE document = hash)";
        Ok(self.0.query_row(sql, [], |row| row.get::<_, i64>(0))? as usize)
    }

    pub fn facet_hashes(&self) -> Result<Vec<(PassageId, Vec<Hash>)>> {
        self.all("SELECT id, facet_hashes FROM passages", [], |row| {
            Ok((id_in(row)?, row.get_ref(1)?.as_blob()?.as_chunks().0.to_vec()))
        })
    }

    pub fn embedded_hashes(&self, model: &str) -> Result<HashSet<Hash>> {
        self.all("SELECT hash FROM vectors WHERE model = ?", [model], |row| row.get(0))
    }

    pub fn vector(&self, model: &str, hash: &Hash) -> Result<Option<Vec<i8>>> {
        let mut select =
            self.0.prepare_cached("SELECT vector FROM vectors WHERE model = ? AND hash = ?")?;
        Ok(select.query_row(params![model, hash], vector_in).optional()?)
    }

    pub fn save_vector(&self, model: &str, hash: &Hash, vector: &[i8]) -> Result<()> {
        self.0.prepare_cached("REPLACE INTO vectors VALUES (?, ?, ?)")?.execute(params![
            model,
            hash,
            blob(vector)
        ])?;
        Ok(())
    }

    pub fn remove_unused_vectors(&self, model: &str, used: &HashSet<&Hash>) -> Result<()> {
        self.0.execute("DELETE FROM vectors WHERE model <> ?", [model])?;
        let mut delete =
            self.0.prepare_cached("DELETE FROM vectors WHERE model = ? AND hash = ?")?;
        for hash in self.embedded_hashes(model)?.iter().filter(|hash| !used.contains(hash)) {
            delete.execute(params![model, hash])?;
        }
        Ok(())
    }

    /// `None` unless all of them are stored.
    pub fn phrase_vectors(&self, model: &str, phrases: &[&str]) -> Result<Option<Vec<Vec<i8>>>> {
        let mut select =
            self.0.prepare_cached("SELECT vector FROM phrases WHERE model = ? AND text = ?")?;
        let found =
            phrases.iter().map(|phrase| select.query_row([model, phrase], vector_in).optional());
        Ok(found.collect::<Result<_, _>>()?)
    }

    pub fn save_phrase_vectors(
        &self,
        model: &str,
        phrases: &[&str],
        vectors: &[Vec<i8>],
    ) -> Result<()> {
        self.transaction(|| {
            for (phrase, vector) in phrases.iter().zip(vectors) {
                self.0.execute(
                    "REPLACE INTO phrases VALUES (?, ?, ?)",
                    params![model, phrase, blob(vector)],
                )?;
            }
            Ok(())
        })
    }
}

/// Whether an error comes from what the index holds, and not from the disk or the question.
pub fn is_damage(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<serde_json::Error>()
            || cause.downcast_ref().is_some_and(|error| {
                use tantivy::TantivyError::{IoError, LockFailure, OpenWriteError};
                !matches!(error, IoError(_) | LockFailure(..) | OpenWriteError(_))
            })
            || cause.downcast_ref().is_some_and(is_corruption)
    })
}

fn is_corruption(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
        || matches!(error, FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..))
}

fn entry_in(file: String, json: &str) -> Result<Entry> {
    let mut entry: Entry = serde_json::from_str(json)?;
    entry.passage.file = file;
    Ok(entry)
}

fn id_in(row: &Row) -> rusqlite::Result<PassageId> {
    row.get(0).map(i64::cast_unsigned)
}

fn vector_in(row: &Row) -> rusqlite::Result<Vec<i8>> {
    Ok(row.get::<_, Vec<u8>>(0)?.into_iter().map(u8::cast_signed).collect())
}

fn blob(vector: &[i8]) -> Vec<u8> {
    vector.iter().map(|value| value.cast_unsigned()).collect()
}
