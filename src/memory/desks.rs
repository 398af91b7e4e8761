//! Which folder each `--docs` desk belongs to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::database::Memory;
use crate::files::Inode;

const SAMPLED_FILES: usize = 200;
pub const SAMPLED_ENTRIES: usize = 256;
/// Two folders hold the same documents if they have this share of their entries in common.
const SAME_DOCUMENTS: f32 = 0.5;

/// Enough of a folder to know it again after it has been edited or moved.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Fingerprint {
    pub inode: Option<Inode>,
    pub files: BTreeSet<String>,
    /// The smallest hashes of its entries' texts. Empty until it has been read.
    pub entries: BTreeSet<u64>,
}

impl Fingerprint {
    pub fn new(
        folder: &Path,
        files: impl Iterator<Item = String>,
        entries: impl Iterator<Item = u64>,
    ) -> Self {
        let entries = entries.collect::<BTreeSet<_>>().into_iter().take(SAMPLED_ENTRIES).collect();
        Self { inode: Inode::of(folder), files: files.take(SAMPLED_FILES).collect(), entries }
    }

    pub fn shares_a_file(&self, other: &Self) -> bool {
        !self.files.is_disjoint(&other.files)
    }

    /// Whether it is the very same directory, still with some file that it had.
    pub fn is_same_folder(&self, other: &Self) -> bool {
        self.inode.is_some() && self.inode == other.inode && self.shares_a_file(other)
    }

    /// Whether most entries of either are in the other, as after many files were added or removed.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.common_share(other, usize::min) >= SAME_DOCUMENTS
    }

    /// Whether most entries of each are in the other.
    pub fn matches(&self, other: &Self) -> bool {
        self.common_share(other, usize::max) >= SAME_DOCUMENTS
    }

    fn common_share(&self, other: &Self, whole: fn(usize, usize) -> usize) -> f32 {
        // Past the largest hash of a full sample, it says nothing about its folder.
        let end = |own: &Self| {
            own.entries
                .last()
                .filter(|_| own.entries.len() == SAMPLED_ENTRIES)
                .copied()
                .unwrap_or(u64::MAX)
        };
        let [own, others] =
            [self, other].map(|print| print.entries.range(..=end(self).min(end(other))).count());
        self.entries.intersection(&other.entries).count() as f32 / whole(own, others).max(1) as f32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredDesk {
    pub number: i64,
    /// What its conversations and lessons are stored under.
    pub name: String,
    /// Where its folder was last seen.
    pub path: PathBuf,
    pub fingerprint: Fingerprint,
    /// The number of the desk that it may really be, until the user has chosen.
    pub may_be: Option<i64>,
}

impl Memory {
    /// The latest to be seen comes first.
    pub fn desks(&self) -> Result<Vec<StoredDesk>> {
        let connection = self.connection();
        let mut select = connection.prepare(
            "SELECT id, name, path, fingerprint, may_be FROM desks ORDER BY seen_at DESC",
        )?;
        let rows = select.query_and_then([], |row| {
            let (number, name, path, fingerprint, may_be): (_, _, String, String, _) =
                row.try_into()?;
            Ok(StoredDesk {
                number,
                name,
                path: path.into(),
                fingerprint: serde_json::from_str(&fingerprint)?,
                may_be,
            })
        })?;
        rows.collect()
    }

    /// Records where a desk's folder is and what it holds. It writes nothing if that is known.
    pub fn place_desk(&self, name: &str, path: &Path, fingerprint: &Fingerprint) -> Result<()> {
        let (path, fingerprint) = (path.to_string_lossy(), serde_json::to_string(fingerprint)?);
        let known = "SELECT 1 FROM desks WHERE name = ? AND path = ? AND fingerprint = ?";
        let connection = self.connection();
        if !connection.prepare(known)?.exists(params![name, path, fingerprint])? {
            let sql = "INSERT INTO desks (name, path, fingerprint, seen_at) VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT (name) DO UPDATE SET path = ?2, fingerprint = ?3, seen_at = ?4";
            connection
                .execute(sql, params![name, path, fingerprint, Timestamp::now().to_string()])?;
        }
        Ok(())
    }

    pub fn doubt_desk(&self, name: &str, may_be: i64) -> Result<()> {
        self.connection()
            .execute("UPDATE desks SET may_be = ? WHERE name = ?", params![may_be, name])?;
        Ok(())
    }

    /// The user has chosen this desk for the folder where it now is. Others that were there keep all they have.
    pub fn confirm_desk(&self, number: i64) -> Result<()> {
        let sql = "UPDATE desks SET may_be = NULL, seen_at = iif(id = ?1, ?2, seen_at) WHERE path = (SELECT path FROM desks WHERE id = ?1)";
        self.connection().execute(sql, params![number, Timestamp::now().to_string()])?;
        Ok(())
    }

    /// `name` is what an assistant or a folder is opened by.
    pub fn note_chosen(&self, name: &str) -> Result<()> {
        let sql = "REPLACE INTO chosen_desks VALUES (?)";
        self.connection().execute(sql, [name])?;
        Ok(())
    }

    /// The latest first.
    pub fn chosen_desks(&self) -> Result<Vec<String>> {
        let connection = self.connection();
        let mut select = connection.prepare("SELECT name FROM chosen_desks ORDER BY rowid DESC")?;
        Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// How many conversations and lessons a desk has.
    pub fn holdings(&self, name: &str) -> Result<(u32, u32)> {
        let sql = "SELECT (SELECT count(*) FROM conversations WHERE assistant = ?1), (SELECT count(*) FROM lessons WHERE assistant = ?1)";
        Ok(self.connection().query_row(sql, [name], |row| row.try_into())?)
    }
}
