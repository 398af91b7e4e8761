//! What is known about a folder as a whole.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::editions::Family;
use super::names::{Scope, ScopeId, Spellings};

pub type EntryId = u64;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Catalog {
    pub scopes: Vec<Scope>,
    pub spellings: Spellings,
    /// For the word that ends the titles of documents which are scopes, one of those scopes.
    pub(super) document_endings: BTreeMap<String, ScopeId>,
    /// Of every file, through [`crate::text::bare`].
    pub(super) titles: Vec<String>,
    /// An entry with no label of some kind applies to every scope of that kind.
    pub(super) labels: BTreeMap<EntryId, Vec<ScopeId>>,
    /// Entries that answer one question, each for another scope or range.
    pub(super) twins: Vec<Vec<EntryId>>,
    pub(super) families: Vec<Family>,
    /// For the entries of files that are editions, those files.
    pub(super) editions: BTreeMap<EntryId, Vec<String>>,
    /// The first and last day of entries that give them.
    pub(super) dated: BTreeMap<EntryId, (Option<Date>, Option<Date>)>,
    pub(super) key_shapes: BTreeSet<(String, usize)>,
    /// The way to a person that staff gave in the interface, which wins over any other.
    #[serde(default)]
    pub corrected_contact: Option<String>,
    /// Sentences that say how to reach a person.
    pub(super) contacts: Vec<(EntryId, String)>,
    /// Those that say whom to call in an emergency.
    #[serde(default)]
    pub(super) emergency_contacts: Vec<(EntryId, String)>,
}

impl Catalog {
    pub fn labels(&self, entry: EntryId) -> &[ScopeId] {
        self.labels.get(&entry).map_or(&[], Vec::as_slice)
    }

    /// With the entry itself.
    pub fn twins(&self, entry: EntryId) -> Vec<EntryId> {
        self.twins
            .iter()
            .find(|twins| twins.contains(&entry))
            .cloned()
            .unwrap_or_else(|| vec![entry])
    }

    pub fn names(&self, scopes: &[ScopeId]) -> Vec<String> {
        scopes.iter().map(|id| self.scopes[*id].name.clone()).collect()
    }

    pub fn are_alike(&self, a: ScopeId, b: ScopeId) -> bool {
        self.scopes[a].kind == self.scopes[b].kind
    }

    /// Whether something with these labels applies within these scopes.
    pub fn admits(&self, scopes: &[ScopeId], labels: &[ScopeId]) -> bool {
        scopes.iter().all(|scope| {
            let mut rivals =
                labels.iter().filter(|label| self.are_alike(**label, *scope)).peekable();
            rivals.peek().is_none() || rivals.any(|label| scopes.contains(label))
        })
    }

    /// The files that are not in force. An edition of `year` stands in for the one that is.
    pub fn superseded(&self, today: Date, year: Option<i16>) -> HashSet<&str> {
        let mut files = HashSet::new();
        for family in &self.families {
            let named: Vec<_> =
                family.0.iter().filter(|edition| year.is_some() && edition.year == year).collect();
            let used = if named.is_empty() { family.in_force(today) } else { named };
            files.extend(
                family
                    .0
                    .iter()
                    .filter(|edition| !used.contains(edition))
                    .map(|edition| edition.file.as_str()),
            );
        }
        files
    }

    /// The files that are taken for editions of some document.
    pub fn edition_files(&self) -> impl Iterator<Item = &str> {
        self.families.iter().flat_map(|family| &family.0).map(|edition| edition.file.as_str())
    }

    pub fn has_edition_of(&self, year: i16) -> bool {
        self.families.iter().flat_map(|family| &family.0).any(|edition| edition.year == Some(year))
    }

    /// Whether the days that an entry gives have ended, or have yet to begin.
    pub fn has_lapsed(&self, entry: EntryId, today: Date) -> bool {
        self.dated.get(&entry).is_some_and(|(first, last)| {
            first.is_some_and(|first| today < first) || last.is_some_and(|last| last < today)
        })
    }

    /// The entries that must not answer.
    pub fn excluded(&self, scopes: &[ScopeId], today: Date, year: Option<i16>) -> HashSet<EntryId> {
        let superseded = self.superseded(today, year);
        let old = self
            .editions
            .iter()
            .filter(|(_, files)| files.iter().all(|file| superseded.contains(file.as_str())));
        let expired = self.dated.keys().filter(|id| self.has_lapsed(**id, today));
        let foreign = self.labels.iter().filter(|(_, labels)| !self.admits(scopes, labels));
        old.map(|(id, _)| *id).chain(expired.copied()).chain(foreign.map(|(id, _)| *id)).collect()
    }

    /// Whether it could be one of the folder's keys, or one of them mistyped.
    pub fn resembles_key(&self, key: &str) -> bool {
        let (letters, length) = key_shape(key);
        let slack = if letters.is_empty() { 1 } else { 2 };
        self.key_shapes.iter().any(|(known, known_length)| {
            *known == letters && known_length.abs_diff(length) <= slack
        })
    }

    pub fn contact(&self, scopes: &[ScopeId], today: Date) -> Option<&str> {
        self.in_force(&self.contacts, scopes, today).next()
    }

    /// A line that is meant for emergencies, or else the desk's only one. Any other may reach the wrong people.
    pub fn emergency_contact(&self, scopes: &[ScopeId], today: Date) -> Option<&str> {
        let numbers: HashSet<&str> = self
            .in_force(&self.contacts, scopes, today)
            .flat_map(|sentence| regex!("[0-9][0-9 -]{3,}[0-9]").find_iter(sentence))
            .map(|number| number.as_str())
            .collect();
        self.in_force(&self.emergency_contacts, scopes, today)
            .next()
            .or_else(|| self.contact(scopes, today).filter(|_| numbers.len() == 1))
    }

    fn in_force<'a>(
        &self,
        contacts: &'a [(EntryId, String)],
        scopes: &[ScopeId],
        today: Date,
    ) -> impl Iterator<Item = &'a str> {
        let excluded = self.excluded(scopes, today, None);
        let applies = move |id: &EntryId| {
            !excluded.contains(id) && self.labels(*id).iter().all(|label| scopes.contains(label))
        };
        contacts.iter().filter(move |(id, _)| applies(id)).map(|(_, sentence)| sentence.as_str())
    }
}

pub fn key_shape(key: &str) -> (String, usize) {
    (key.chars().take_while(char::is_ascii_alphabetic).collect(), key.len())
}
