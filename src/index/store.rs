//! The SQLite file that is the truth about one corpus. Both search indexes are derived from it.
//!
//! A *document* is a file's contents, named by their hash, and a *file* is a name for one. So a
//! renamed or duplicated file costs no work. Vectors are named by the hash of their text, so an
//! edit embeds only the passages that changed.
//!
//! A document that no file names yet is *staged*, and no search can see it. One transaction publishes
//! a sync: it names the new documents and removes the old.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::audience::Restriction;
use crate::knowledge::catalog::Visitor;
use crate::knowledge::{Contents, Entry, FileFindings, Shape, Skipped};
use crate::passage::{Passage, TAUGHT_FILE, TextHash};

/// Never reused, so an index that lags behind cannot point at the wrong passage.
pub type PassageId = u64;
/// Says which passages a search may return.
pub type Admits = Arc<dyn Fn(PassageId) -> bool + Send + Sync>;
pub type Hash = [u8; 16];
/// For each passage, the hashes of the texts that get a vector.
pub type FacetHashes = Vec<(PassageId, Vec<Hash>)>;

/// An index with another number is thrown away and rebuilt.
const SCHEMA_VERSION: u32 = 4;
/// The vector of a text that has gone is kept this long, in case its file comes back.
const UNUSED_VECTOR_SECONDS: i64 = 7 * 24 * 3600;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS documents (
        hash BLOB PRIMARY KEY,
        problem TEXT, -- Why all or part of it could not be read.
        findings TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, method TEXT NOT NULL, stamp TEXT, document BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS files_by_document ON files (document);
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        document BLOB NOT NULL REFERENCES documents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        entry TEXT NOT NULL, -- As JSON.
        text_hash BLOB NOT NULL,
        restriction TEXT,
        is_record INTEGER NOT NULL,
        has_added_wordings INTEGER NOT NULL, -- Taught or prepared ones.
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
        model TEXT NOT NULL, hash BLOB NOT NULL, vector BLOB NOT NULL, unused_since INTEGER,
        UNIQUE (model, hash)
    );
    CREATE TABLE IF NOT EXISTS phrases (
        model TEXT NOT NULL, text TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (model, text)
    );
";

const PUBLISHED: &str = "document IN (SELECT document FROM files)";

/// Keys of the `meta` table.
pub mod meta {
    /// Names the published state. The keyword index and the vector index each say which one they hold.
    pub const GENERATION: &str = "generation";
    /// A hash of all that the published state was made from.
    pub const SOURCES: &str = "sources";
    /// The reading and splitting rules that made the passages.
    pub const RECIPE: &str = "recipe";
    /// As JSON. The second is absent if every entry is public.
    pub const CATALOG: &str = "catalog";
    pub const PUBLIC_CATALOG: &str = "public_catalog";
    /// The assistant that it was published for, its desk, and the revision of that desk's lessons.
    pub const ASSISTANT: &str = "assistant";
    pub const DESK: &str = "desk";
    pub const LESSONS: &str = "lessons";
    /// As JSON, the corrections from the users' database that it was published with.
    pub const CORRECTIONS: &str = "corrections";
    /// When the passages last changed.
    pub const CHANGED_AT: &str = "changed_at";
    /// The current vector index, and the model that its vectors came from.
    pub const VECTOR_FILE: &str = "vector_file";
    pub const VECTOR_CHECKSUM: &str = "vector_checksum";
    pub const VECTOR_MODEL: &str = "vector_model";
    pub const VECTOR_GENERATION: &str = "vector_generation";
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

    pub fn in_memory() -> Result<Self> {
        Ok(Self(Connection::open_in_memory()?))
    }

    fn open_if_current(path: &Path) -> Result<Option<Self>> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(60))?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0)) {
            Ok(SCHEMA_VERSION) => {}
            Ok(0) => {
                connection.pragma_update(None, "journal_mode", "WAL")?;
                connection.execute_batch(SCHEMA)?;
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

    /// Within another, the work is simply part of that one.
    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.0.is_autocommit() {
            return work();
        }
        let transaction = rusqlite::Transaction::new_unchecked(
            &self.0,
            rusqlite::TransactionBehavior::Immediate,
        )?;
        let result = work()?;
        transaction.commit()?;
        Ok(result)
    }

    /// From its next read on, this connection sees one state, whatever is published meanwhile.
    pub fn freeze(&self) -> Result<()> {
        Ok(self.0.execute_batch("BEGIN")?)
    }

    /// Empties the log, which holds old copies of pages. False if a reader holds that up.
    pub fn truncate_log(&self) -> Result<bool> {
        Ok(!self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))?)
    }

    pub fn meta(&self, key: &str) -> Result<Option<String>> {
        let mut select = self.0.prepare_cached("SELECT value FROM meta WHERE key = ?")?;
        Ok(select.query_row([key], |row| row.get(0)).optional()?)
    }

    pub fn set_meta(&self, key: &str, value: &str) -> Result<()> {
        // Writing the same value again would fail on a full disk.
        let sql = "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2";
        self.0.prepare_cached(sql)?.execute([key, value])?;
        Ok(())
    }

    /// Whether some model's vectors cover the published generation.
    pub fn has_vectors(&self) -> Result<bool> {
        let covered = self.meta(meta::VECTOR_GENERATION)?;
        Ok(covered.is_some() && covered == self.meta(meta::GENERATION)?)
    }

    pub fn remove_meta(&self, key: &str) -> Result<()> {
        self.0.execute("DELETE FROM meta WHERE key = ?", [key])?;
        Ok(())
    }

    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.0.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<C, _>>()?)
    }

    /// By name, how each was read, and its size and time then.
    pub fn published_files(&self) -> Result<HashMap<String, (String, Option<String>)>> {
        self.all("SELECT name, method, stamp FROM files", [], |row| {
            Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))
        })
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
            .try_for_each(|(position, entry)| self.add_entry(document, position, entry))
    }

    fn add_entry(&self, document: &Hash, position: u32, entry: &Entry) -> Result<()> {
        let facets: Vec<u8> =
            entry.facets().iter().flat_map(|facet| hash(&[facet.as_bytes()])).collect();
        let (json, text_hash) = (serde_json::to_string(entry)?, entry.passage.text_hash());
        let mut insert =
            self.0.prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        let restriction = entry.passage.restriction.map(|own| serde_json::json!(own).to_string());
        let id = insert.insert(params![
            document,
            position,
            json,
            text_hash,
            restriction,
            entry.shape == Shape::Record,
            !(entry.taught.is_empty() && entry.prepared.is_empty()),
            facets
        ])?;
        for key in entry.keys().into_iter().chain(entry.handles()).collect::<HashSet<_>>() {
            self.0.prepare_cached("INSERT INTO keys VALUES (?, ?)")?.execute(params![key, id])?;
        }
        Ok(())
    }

    /// The entry keeps its place and gets a new id, so that both indexes take it for a new one.
    pub fn replace_entry(&self, id: PassageId, entry: &Entry) -> Result<()> {
        let sql = "DELETE FROM passages WHERE id = ? RETURNING document, position";
        let (document, position) = self.0.query_row(sql, [id as i64], |row| row.try_into())?;
        self.add_entry(&document, position, entry)
    }

    pub fn has_keys(&self) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM keys")?.exists([])?)
    }

    /// The latest rows of a key that has very many.
    pub fn ids_with_key(&self, key: &str) -> Result<Vec<PassageId>> {
        self.all(
            "SELECT passage FROM keys WHERE key = ? ORDER BY passage DESC LIMIT 100",
            [key],
            id_in,
        )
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

    pub fn set_file(
        &self,
        name: &str,
        method: &str,
        stamp: Option<&str>,
        document: &Hash,
    ) -> Result<()> {
        self.0
            .prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?)")?
            .execute(params![name, method, stamp, document])?;
        Ok(())
    }

    pub fn remove_file(&self, name: &str) -> Result<()> {
        self.0.prepare_cached("DELETE FROM files WHERE name = ?")?.execute([name])?;
        Ok(())
    }

    pub fn remove_unnamed_documents(&self) -> Result<()> {
        let sql = "DELETE FROM documents WHERE hash NOT IN (SELECT document FROM files)";
        self.0.execute(sql, [])?;
        Ok(())
    }

    /// Gives the failed documents other hashes, so that their files are parsed again.
    pub fn forget_failures(&self) -> Result<()> {
        Ok(self.0.execute_batch(
            "CREATE TEMP TABLE failed AS SELECT hash AS old, randomblob(16) AS new FROM documents
                 WHERE problem NOTNULL AND NOT EXISTS (SELECT 1 FROM passages WHERE document = hash);
             UPDATE documents SET hash = new FROM failed WHERE hash = old;
             UPDATE files SET document = new, stamp = NULL FROM failed WHERE document = old;
             DROP TABLE failed;",
        )?)
    }

    pub fn problems(&self) -> Result<Vec<Skipped>> {
        let sql = "SELECT name, problem FROM files JOIN documents ON document = hash WHERE problem NOTNULL";
        self.all(sql, [], |row| Ok(Skipped { file: row.get(0)?, reason: row.get(1)? }))
    }

    pub fn passage_count(&self) -> Result<usize> {
        Ok(self.0.query_row(
            &format!("SELECT count(*) FROM passages WHERE {PUBLISHED}"),
            [],
            |row| row.get::<_, i64>(0),
        )? as usize)
    }

    /// Those that words can find. A record is found by its key or its name alone.
    pub fn searched_ids(&self) -> Result<HashSet<PassageId>> {
        self.all(&format!("SELECT id FROM passages WHERE NOT is_record AND {PUBLISHED}"), [], id_in)
    }

    pub fn first_ids(&self, count: u32) -> Result<Vec<PassageId>> {
        let sql =
            "SELECT id FROM files JOIN passages USING (document) ORDER BY name, position LIMIT ?";
        self.all(sql, [count], id_in)
    }

    pub fn ids_with_wordings(&self) -> Result<Vec<PassageId>> {
        self.all("SELECT id FROM passages WHERE has_added_wordings", [], id_in)
    }

    pub fn ids_with_text(&self, text_hash: &TextHash) -> Result<Vec<PassageId>> {
        self.all("SELECT id FROM passages WHERE text_hash = ?", [text_hash], id_in)
    }

    /// Of those that words can find.
    pub fn restricted_ids(&self) -> Result<HashSet<PassageId>> {
        self.all(&format!("SELECT id FROM passages WHERE restriction NOTNULL AND NOT is_record AND {PUBLISHED}"), [], id_in)
    }

    /// That of the same text in the same file, or if the text has changed, the strictest in that file.
    pub fn restriction_of(&self, passage: &Passage) -> Result<Option<Restriction>> {
        let of_file =
            "SELECT DISTINCT restriction FROM files JOIN passages USING (document) WHERE name = ?";
        let same_text = params![passage.file, passage.text_hash()];
        let mut stored: Vec<Option<String>> =
            self.all(&format!("{of_file} AND text_hash = ?"), same_text, |row| row.get(0))?;
        if stored.is_empty() {
            stored = self.all(of_file, [&passage.file], |row| row.get(0))?;
        }
        let each = stored.iter().flatten().map(|json| serde_json::from_str(json));
        Ok(each.collect::<Result<Vec<Restriction>, _>>()?.into_iter().max())
    }

    /// The smallest hashes of the texts in the folder's files.
    pub fn smallest_text_hashes(&self, count: usize) -> Result<Vec<Hash>> {
        let sql = "SELECT DISTINCT text_hash FROM passages
            WHERE +document IN (SELECT document FROM files WHERE name <> ?) ORDER BY text_hash LIMIT ?";
        self.all(sql, params![TAUGHT_FILE, count as i64], |row| row.get(0))
    }

    /// The texts of a passage that get a vector each. It need only be staged.
    pub fn facets(&self, id: PassageId) -> Result<Vec<String>> {
        let stored: Vec<String> =
            self.all("SELECT entry FROM passages WHERE id = ?", [id as i64], |row| row.get(0))?;
        Ok(stored
            .first()
            .map(|json| entry_in(String::new(), json))
            .transpose()?
            .map(|entry| entry.facets())
            .unwrap_or_default())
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
        let wanted = params![passage.file, passage.text_hash(), passage.place.line];
        Ok(self.0.prepare_cached(sql)?.query_row(wanted, id_in).optional()?)
    }

    /// The passages of the same document, up to `reach` before and after it, in order.
    pub fn neighbours(&self, id: PassageId, reach: u32) -> Result<Vec<PassageId>> {
        let sql = "SELECT near.id FROM passages own JOIN passages near USING (document)
            WHERE own.id = ?1 AND near.position BETWEEN own.position - ?2 AND own.position + ?2 ORDER BY near.position";
        self.all(sql, params![id as i64, reach], id_in)
    }

    /// What was made of each file.
    pub fn findings(&self) -> Result<Vec<(String, FileFindings)>> {
        let sql =
            "SELECT name, findings FROM files JOIN documents ON document = hash ORDER BY name";
        let rows: Vec<(String, String)> = self.all(sql, [], |row| row.try_into())?;
        rows.into_iter().map(|(file, json)| Ok((file, serde_json::from_str(&json)?))).collect()
    }

    /// By file, how many entries it gave.
    pub fn entry_counts(&self) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT name, (SELECT count(*) FROM passages WHERE passages.document = files.document) FROM files ORDER BY name";
        self.all(sql, [], |row| row.try_into())
    }

    /// Files that were read without trouble and gave no entry.
    pub fn blank_file_count(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM files JOIN documents ON document = hash
                   WHERE problem ISNULL AND NOT EXISTS (SELECT 1 FROM passages WHERE document = hash)";
        Ok(self.0.query_row(sql, [], |row| row.get::<_, i64>(0))? as usize)
    }

    pub fn facet_hashes(&self) -> Result<FacetHashes> {
        self.facet_hashes_where(PUBLISHED)
    }

    pub fn staged_facet_hashes(&self) -> Result<FacetHashes> {
        self.facet_hashes_where(
            "document IN (SELECT hash FROM documents EXCEPT SELECT document FROM files)",
        )
    }

    fn facet_hashes_where(&self, condition: &str) -> Result<FacetHashes> {
        let sql = format!("SELECT id, facet_hashes FROM passages WHERE {condition} ORDER BY id");
        self.all(&sql, [], |row| {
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
        self.0.prepare_cached("REPLACE INTO vectors VALUES (?, ?, ?, NULL)")?.execute(params![
            model,
            hash,
            blob(vector)
        ])?;
        Ok(())
    }

    /// Notes which vectors are not among those used, and removes those that have not been for long.
    pub fn retire_vectors(&self, model: &str, used: &HashSet<&Hash>) -> Result<()> {
        let now = jiff::Timestamp::now().as_second();
        let stored: Vec<(Hash, Option<i64>)> =
            self.all("SELECT hash, unused_since FROM vectors WHERE model = ?", [model], |row| {
                row.try_into()
            })?;
        let mut update = self
            .0
            .prepare_cached("UPDATE vectors SET unused_since = ? WHERE model = ? AND hash = ?")?;
        for (hash, since) in
            stored.iter().filter(|(hash, since)| used.contains(hash) == since.is_some())
        {
            update.execute(params![since.is_none().then_some(now), model, hash])?;
        }
        self.0.execute(
            "DELETE FROM vectors WHERE model <> ? OR unused_since < ?",
            params![model, now - UNUSED_VECTOR_SECONDS],
        )?;
        Ok(())
    }

    pub fn remove_unused_vectors(&self) -> Result<()> {
        Ok(self.0.execute_batch("DELETE FROM vectors WHERE unused_since NOTNULL")?)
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
