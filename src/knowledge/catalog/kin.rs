//! Documents of one kind, such as several contracts with the same clauses. Each is a scope, which a
//! customer may name by any part of its title that no other document has.

use std::collections::{BTreeMap, HashMap, HashSet};

use aho_corasick::AhoCorasick;
use anyhow::Result;

use super::names::{self, MAX_NAME_UNITS, ScopeId};
use crate::knowledge::entry::{Entry, without_number};
use crate::text;

/// A section with more entries than this is a chapter, and unlike documents have like chapters.
const MAX_CLAUSE_ENTRIES: usize = 3;
const MIN_SHARED_CLAUSES: usize = 2;
/// Of the shorter document's clauses, unless their titles end alike.
const MIN_SHARED_SHARE: f32 = 0.3;
/// A heading that more files have is a template's, and so is a kind with more members.
const MAX_KIN: usize = 100;

/// The titles of a file's short sections.
pub fn clauses_of<'a>(entries: impl Iterator<Item = &'a Entry>) -> HashSet<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for heading in entries
        .filter(|entry| entry.fields.is_empty())
        .filter_map(|entry| entry.passage.section_path().pop())
    {
        *counts.entry(without_number(heading)).or_default() += 1;
    }
    counts
        .into_iter()
        .filter(|(heading, count)| *count <= MAX_CLAUSE_ENTRIES && !heading.starts_with('第'))
        .map(|(heading, _)| text::bare(heading))
        .collect()
}

/// The positions of the documents that are of one kind, a list for each kind. Each has a title and clauses.
pub fn kinds(documents: &[(&str, &HashSet<String>)]) -> Vec<Vec<usize>> {
    let (endings, clauses): (Vec<Option<String>>, Vec<&HashSet<String>>) =
        documents.iter().map(|(title, clauses)| (ending_of(title), *clauses)).unzip();
    let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
    for (at, own) in clauses.iter().enumerate() {
        own.iter().for_each(|clause| holders.entry(clause).or_default().push(at));
    }
    let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for files in holders.values().filter(|files| files.len() <= MAX_KIN) {
        for (position, later) in files.iter().enumerate() {
            files[..position]
                .iter()
                .for_each(|earlier| *shared.entry((*earlier, *later)).or_default() += 1);
        }
    }
    let mut kind_of: Vec<usize> = (0..clauses.len()).collect();
    for ((a, b), count) in shared {
        let (kept, joined) = (kind_of[a], kind_of[b]);
        let are_alike = endings[a].is_some() && endings[a] == endings[b]
            || count as f32 >= MIN_SHARED_SHARE * clauses[a].len().min(clauses[b].len()) as f32;
        if kept != joined && count >= MIN_SHARED_CLAUSES && are_alike {
            kind_of.iter_mut().filter(|kind| **kind == joined).for_each(|kind| *kind = kept);
        }
    }
    let mut kinds: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    kind_of.into_iter().enumerate().for_each(|(at, kind)| kinds.entry(kind).or_default().push(at));
    kinds.into_values().filter(|files| (2..=MAX_KIN).contains(&files.len())).collect()
}

/// The parts of titles, from which those that another document has too are struck out.
pub struct TitleParts {
    /// Each part, with its scope and that scope's file.
    parts: Vec<(String, ScopeId, String)>,
    finder: AhoCorasick,
    struck: HashSet<usize>,
}

impl TitleParts {
    /// Each document is its file, its title and its scope.
    pub fn of(documents: &[(&str, &str, ScopeId)]) -> Result<Self> {
        let parts_of = |(file, title, id): &(&str, &str, ScopeId)| {
            let (file, id) = ((*file).to_owned(), *id);
            parts_in(&text::fold(title)).into_iter().map(move |part| (part, id, file.clone()))
        };
        let parts: Vec<_> = documents.iter().flat_map(parts_of).collect();
        let finder = AhoCorasick::new(parts.iter().map(|(part, ..)| part))?;
        Ok(Self { parts, finder, struck: HashSet::new() })
    }

    /// Takes in some of a file's text, or its name.
    pub fn see(&mut self, file: &str, text: &str) {
        let bare = text::bare(text);
        let found =
            self.finder.find_overlapping_iter(&bare).map(|found| found.pattern().as_usize());
        self.struck.extend(found.filter(|at| self.parts[*at].2 != file));
    }

    pub fn spellings(self) -> impl Iterator<Item = (String, ScopeId)> {
        let kept =
            self.parts.into_iter().enumerate().filter(move |(at, _)| !self.struck.contains(at));
        kept.map(|(_, (part, id, _))| (part, id))
    }
}

/// Each run of a title's characters or words that is long enough to be said as its name.
fn parts_in(folded_title: &str) -> Vec<String> {
    let units: Vec<&str> = names::units(folded_title).map(|unit| &folded_title[unit]).collect();
    let runs = (0..units.len()).flat_map(|start| {
        (start + 1..=units.len().min(start + MAX_NAME_UNITS)).map(move |end| start..end)
    });
    let is_name = |part: &String| {
        part.starts_with(char::is_alphabetic)
            && text::char_count(part) >= if part.is_ascii() { 5 } else { 3 }
    };
    runs.map(|run| units[run].concat()).filter(is_name).collect()
}

/// The word that says what a document is: its title's last, leaving aside a remark in brackets.
pub fn ending_of(title: &str) -> Option<String> {
    let folded = text::fold(title);
    Some(regex!(r"(\p{Han}{2}|[a-z]+) ?(?:\([^()]*\))?$").captures(&folded)?[1].to_owned())
}
