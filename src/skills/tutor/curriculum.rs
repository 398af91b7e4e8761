//! The topics that a learner's progress is tracked in; `config/curriculum.yaml` documents each key.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use indexmap::{IndexMap, IndexSet};
use regex::Regex;
use serde::Deserialize;

use super::mastery::Mastery;
use super::progress::Progress;
use crate::index::Library;
use crate::settings::resources::{self, Resources};
use crate::text::locale::{self, Localized};
use crate::text::{self, yaml};

const BUNDLED_NOTES: &str = "corpus/study/";
const MAX_NOTE_TOPICS: usize = 200;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Topic {
    aliases: Vec<String>,
    prerequisites: Vec<String>,
    pub documents: Vec<String>,
    pub goal: Option<Localized<String>>,
}

pub struct Curriculum {
    topics: IndexMap<String, Topic>,
    /// Each name and alias with its topic, the longest first.
    spellings: Vec<(Regex, String)>,
}

impl Curriculum {
    /// The learner's own file if they have one; else the bundled one, if its notes are there; else a
    /// topic for each note.
    pub fn load(resources: &Resources, file: Option<&str>, library: &Library) -> Result<Self> {
        let Some(file) = file else { return Self::of_notes(library) };
        let layered = Self::of_listed(resources.yaml(file)?);
        let has_own_notes =
            || Self::bundled_notes().all(|note| !library.corpus.path.join(note).is_file());
        let chosen = match resources.is_edited(file)? {
            _ if !has_own_notes() => layered,
            // A file that builds on bundled topics cannot stand alone.
            true => Self::of_listed(yaml::parse(&resources.text(file)?)?).or(layered),
            false => Self::of_notes(library),
        };
        chosen.with_context(|| resources.invalid(file))
    }

    pub(super) fn of_listed(topics: IndexMap<String, Option<Topic>>) -> Result<Self> {
        Self::new(
            topics.into_iter().map(|(name, topic)| (name, topic.unwrap_or_default())).collect(),
        )
    }

    fn bundled_notes() -> impl Iterator<Item = String> {
        resources::bundled()
            .into_iter()
            .filter_map(|(name, _)| Some(name.strip_prefix(BUNDLED_NOTES)?.to_owned()))
    }

    fn of_notes(library: &Library) -> Result<Self> {
        let mut topics: IndexMap<String, Topic> = IndexMap::new();
        for (file, title) in library.titles(MAX_NOTE_TOPICS)? {
            let topic = topics.entry(title).or_default();
            topic.documents.push(file);
        }
        Self::new(topics)
    }

    pub fn documents(&self, name: &str) -> &[String] {
        self.topics.get(name).map_or(&[], |topic| &topic.documents)
    }

    fn new(topics: IndexMap<String, Topic>) -> Result<Self> {
        let mut reachable: IndexSet<&String> = IndexSet::new();
        while let Some((name, _)) = topics.iter().find(|(name, topic)| {
            !reachable.contains(name) && topic.prerequisites.iter().all(|p| reachable.contains(&p))
        }) {
            reachable.insert(name);
        }
        if reachable.len() < topics.len() {
            bail!(t!(
                "study.bad_prerequisites",
                topics = locale::list(topics.keys().filter(|name| !reachable.contains(name)))
            ));
        }
        let mut spellings = Vec::new();
        for (name, topic) in &topics {
            for spelling in
                topic.aliases.iter().chain([name]).filter(|spelling| !spelling.trim().is_empty())
            {
                let letters: Vec<String> = text::fold(spelling)
                    .chars()
                    .filter(|c| !c.is_whitespace())
                    .map(|c| regex::escape(&c.to_string()))
                    .collect();
                spellings.push((Regex::new(&letters.join(" ?"))?, name.clone()));
            }
        }
        spellings.sort_by_key(|(pattern, _)| std::cmp::Reverse(text::char_count(pattern.as_str())));
        Ok(Self { topics, spellings })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.topics.keys()
    }

    /// With their aliases.
    pub fn all_names(&self) -> Vec<String> {
        self.topics
            .iter()
            .flat_map(|(name, topic)| topic.aliases.iter().chain([name]))
            .cloned()
            .collect()
    }

    pub fn prerequisites(&self, name: &str) -> &[String] {
        self.topics.get(name).map_or(&[], |topic| &topic.prerequisites)
    }

    /// The topic that this is a name or an alias of.
    pub fn named(&self, spelling: &str) -> Option<&str> {
        let folded = text::fold(spelling.trim());
        self.mentions(&folded)
            .into_iter()
            .find(|(range, _)| range.len() == folded.len())
            .map(|(_, name)| name)
    }

    /// The topics in folded text, in order. "Python 异步" does not also mention Python.
    pub fn mentions(&self, folded: &str) -> Vec<(Range<usize>, &str)> {
        let mut mentions: Vec<(Range<usize>, &str)> = Vec::new();
        for (pattern, name) in &self.spellings {
            for range in pattern.find_iter(folded).map(|found| found.range()) {
                let is_free = mentions
                    .iter()
                    .all(|(taken, _)| range.end <= taken.start || taken.end <= range.start);
                if is_free && text::is_whole_word(folded, range.clone()) {
                    mentions.push((range, name));
                }
            }
        }
        mentions.sort_by_key(|(range, _)| range.start);
        mentions
    }

    /// Adds the topics not yet started. Progress in a topic since removed from the file is kept.
    pub fn complete(&self, mut progress: Progress) -> Progress {
        let mut topics: IndexMap<_, _> =
            self.names().map(|name| (name.clone(), Mastery::NotStarted)).collect();
        topics.extend(progress.topics);
        progress.topics = topics;
        progress
    }

    /// What to study: the way to any topic that the message aims at, else what is begun, then what
    /// the mastered topics have opened up.
    pub fn next(&self, progress: &Progress, folded_message: &str) -> Vec<(&String, &Topic)> {
        let is_done = |name: &str| progress.mastery(name) == Mastery::Mastered;
        let mut path = IndexSet::new();
        for (_, aim) in self
            .mentions(folded_message)
            .into_iter()
            .filter(|(_, name)| progress.mastery(name) == Mastery::NotStarted)
        {
            self.add_path(aim, &is_done, &mut path);
        }
        if path.is_empty() {
            // Someone who has mastered RAG need not be sent back to what leads up to it.
            let mut implied = IndexSet::new();
            self.names()
                .filter(|name| is_done(name))
                .for_each(|name| self.add_path(name, &|_| false, &mut implied));
            let is_known = |name: &str| {
                is_done(name) || implied.contains(name) && !progress.changed_at.contains_key(name)
            };
            let begun = self.names().filter(|name| progress.mastery(name) == Mastery::Learning);
            let open = self.names().filter(|name| {
                !is_known(name) && self.prerequisites(name).iter().all(|p| is_known(p))
            });
            path.extend(begun.chain(open).map(String::as_str));
        }
        if path.is_empty() {
            path.extend(self.names().map(String::as_str).filter(|name| !is_done(name)));
        }
        path.into_iter().filter_map(|name| self.topics.get_key_value(name)).collect()
    }

    fn add_path<'a>(
        &'a self,
        name: &'a str,
        is_done: &dyn Fn(&str) -> bool,
        path: &mut IndexSet<&'a str>,
    ) {
        if !is_done(name) && !path.contains(name) {
            self.prerequisites(name)
                .iter()
                .for_each(|prerequisite| self.add_path(prerequisite, is_done, path));
            path.insert(name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curriculum(yaml: &str) -> Result<Curriculum> {
        Curriculum::new(crate::text::yaml::parse(yaml)?)
    }

    #[test]
    fn a_cycle_or_an_unknown_prerequisite_is_named() {
        let error = curriculum(
            "{A: {}, B: {prerequisites: [C]}, C: {prerequisites: [B]}, D: {prerequisites: [E]}}",
        )
        .err()
        .unwrap();
        assert_eq!(error.to_string(), t!("study.bad_prerequisites", topics = "B、C、D"));
    }

    #[test]
    fn recommendations_follow_prerequisites() {
        let curriculum = curriculum(
            "{A: {}, B: {prerequisites: [A]}, C: {prerequisites: [A]}, D: {prerequisites: [B]}}",
        )
        .unwrap();
        let next = |states: &[(&str, Mastery)], message| {
            let progress = Progress {
                topics: states.iter().map(|(name, state)| (name.to_string(), *state)).collect(),
                ..Progress::default()
            };
            curriculum
                .next(&progress, message)
                .iter()
                .map(|(name, _)| name.as_str())
                .collect::<String>()
        };
        assert_eq!(next(&[], ""), "A");
        assert_eq!(next(&[("A", Mastery::Mastered), ("C", Mastery::Learning)], ""), "CB");
        assert_eq!(next(&[("B", Mastery::Mastered)], ""), "CD");
        assert_eq!(next(&[("A", Mastery::Mastered)], "想学 d"), "BD");
    }
}
