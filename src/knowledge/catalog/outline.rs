//! What is kept of each file while its neighbours are compared with it.

use std::collections::HashSet;

use super::kin;
use crate::knowledge::entry::{Entry, without_number};
use crate::text;

const OPENING_CHARS: usize = 200;
const SAMPLE_CHARS: usize = 800;

pub struct Outline {
    pub file: String,
    /// Its path without the extension.
    pub stem: String,
    pub title: String,
    /// Its first section headings, below any title.
    pub sections: Vec<String>,
    /// The words before its first section.
    pub opening: String,
    pub sample: String,
    /// The titles of all its short sections.
    pub clauses: HashSet<String>,
}

impl Outline {
    pub fn of<'a>(file: &str, entries: impl Iterator<Item = &'a Entry> + Clone) -> Self {
        let clauses = kin::clauses_of(entries.clone());
        let entries: Vec<&Entry> = entries.take(30).collect();
        let outermost =
            |entry: &Entry| entry.passage.section_path().first().map(|title| title.to_string());
        let title = entries.first().and_then(|first| outermost(first));
        let title = title
            .filter(|title| entries.iter().all(|entry| outermost(entry).as_ref() == Some(title)));
        let depth = usize::from(title.is_some());
        let mut sections: Vec<String> = entries
            .iter()
            .filter_map(|entry| {
                Some(without_number(entry.passage.section_path().get(depth)?).to_owned())
            })
            .collect();
        sections.dedup();
        let first = entries
            .first()
            .filter(|first| first.fields.is_empty() && first.passage.section_path().len() <= depth);
        Self {
            file: file.to_owned(),
            stem: file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned(),
            title: title.unwrap_or_default(),
            sections,
            clauses,
            opening: first.map_or_else(String::new, |first| {
                text::fold(text::first_chars(first.passage.body(), OPENING_CHARS))
            }),
            sample: entries
                .iter()
                .flat_map(|entry| entry.passage.text.chars())
                .take(SAMPLE_CHARS)
                .collect(),
        }
    }

    /// Its file's name, without folders or extension. A Chinese document is not known by a name in
    /// Latin letters, but by its title.
    pub fn name(&self) -> &str {
        let name = self.stem.rsplit('/').next().unwrap_or_default();
        if name.is_ascii() && self.title.contains(text::is_han) { &self.title } else { name }
    }

    /// Whether the two read like versions of one text.
    pub fn resembles(&self, other: &Self) -> bool {
        text::likeness(&self.sample, &other.sample) >= 0.3
    }
}
