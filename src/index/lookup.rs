//! The entries that a question names exactly: by a pick, a key, a person's name, or as the user's own.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::request::Request;
use super::snapshot::Snapshot;
use super::store::PassageId;
use crate::audience::Viewer;
use crate::knowledge::Entry;
use crate::text;

/// A longer message is more than a request for one person's row.
const MAX_LOOKUP_CHARS: usize = 80;
const MAX_NAME_UNITS: usize = 12;

pub enum Lookup {
    /// The question names no entry, and is searched.
    Nothing,
    Entries(Vec<PassageId>),
    /// It gives a key that finds nothing that this viewer may see.
    Unknown(String),
}

impl Snapshot {
    /// A key's `excluded` rows answer only if it has no others.
    pub(super) fn look_up(
        &self,
        request: &Request,
        excluded: &HashSet<PassageId>,
    ) -> Result<Lookup> {
        if let Some(passage) = &request.only {
            return Ok(Lookup::Entries(Vec::from_iter(self.read(|store| store.id_of(passage))?)));
        }
        let catalog = self.catalog();
        let keys_in = |text: &str| -> Vec<String> {
            text::keys(&text::fold(text))
                .into_iter()
                .filter(|key| catalog.resembles_key(key))
                .collect()
        };
        let mut keys = keys_in(&request.question);
        let mut ids = self.by_keys(&keys)?;
        if ids.is_empty() {
            ids = self.by_person(&text::fold(&request.question))?;
        }
        if ids.is_empty() && keys.is_empty() {
            keys = keys_in(&request.context);
            ids = self.by_keys(&keys)?;
        }
        if !ids.iter().all(|id| excluded.contains(id)) {
            ids.retain(|id| !excluded.contains(id));
        }
        Ok(match keys.first() {
            _ if !ids.is_empty() => Lookup::Entries(ids),
            Some(key) => Lookup::Unknown(key.to_uppercase()),
            None => Lookup::Nothing,
        })
    }

    fn by_keys(&self, keys: &[String]) -> Result<Vec<PassageId>> {
        let rows = keys.iter().map(|key| self.rows_with(key, |entry| entry.keys().contains(key)));
        Ok(rows.collect::<Result<Vec<_>>>()?.concat())
    }

    /// A name or a short number may stand in any question, so this one must ask for the row's cells.
    fn by_person(&self, folded: &str) -> Result<Vec<PassageId>> {
        if text::char_count(folded) > MAX_LOOKUP_CHARS || !self.read(|store| store.has_keys())? {
            return Ok(Vec::new());
        }
        let words = &self.library.vocabulary.words;
        let units: Vec<_> = regex!(r"[a-z]+|[0-9]+|[\p{L}\p{N}]")
            .find_iter(folded)
            .map(|unit| unit.range())
            .collect();
        let mut ids = BTreeSet::new();
        for (at, first) in units.iter().enumerate() {
            for last in units[at..].iter().take(MAX_NAME_UNITS) {
                let handle =
                    folded[first.start..last.end].replace(|c: char| !c.is_alphanumeric(), "");
                let rest = format!("{} {}", &folded[..first.start], &folded[last.end..]);
                let is_plain_name =
                    self.viewer == Viewer::Staff && (handle.len() > 5 || !handle.is_ascii());
                let is_asked = |entry: &Entry| {
                    let asked = words.cells_asked(&rest, entry);
                    entry.handles().any(|own| own == handle)
                        && (asked.is_all || is_plain_name && asked.names_column)
                };
                ids.extend(self.rows_with(&handle, is_asked)?);
            }
        }
        if let Viewer::Customer(Some(user)) = &self.viewer
            && words.mine.are_in(folded)
        {
            let handle = text::bare(user.as_str());
            let is_asked = |entry: &Entry| {
                let asked = words.cells_asked(folded, entry);
                entry.is_owned_by(user) && asked.is_all && asked.names_column
            };
            ids.extend(self.rows_with(&handle, is_asked)?);
        }
        Ok(ids.into_iter().collect())
    }

    /// `is_wanted` sees each row as the viewer does, so a cell that is withheld finds nothing.
    fn rows_with(&self, key: &str, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<PassageId>> {
        let mut ids = Vec::new();
        for id in self.read(|store| store.ids_with_key(key))? {
            ids.extend(self.entry(id)?.is_some_and(|entry| is_wanted(&entry)).then_some(id));
        }
        Ok(ids)
    }
}
