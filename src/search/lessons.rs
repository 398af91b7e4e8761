//! Puts what a desk has taught into its index, where it is searched like anything else.

use std::collections::HashMap;

use anyhow::Result;

use super::store::{self, PassageId, Store, meta};
use crate::knowledge::{Contents, Entry};
use crate::memory::{Anchor, Lesson, Target};
use crate::passage::TAUGHT_FILE;
use crate::text;

/// An edited entry is still the one that was meant if it scores this much.
const SAME_ENTRY: f32 = 0.95;

/// The typed answers are one more document.
pub fn store_answers(store: &Store, lessons: &[Lesson]) -> Result<()> {
    let entries = lessons.iter().filter_map(|lesson| match &lesson.target {
        Target::Answer(answer) => Some(Entry::taught(&lesson.question, answer)),
        Target::Entry(_) => None,
    });
    let contents = Contents { entries: entries.collect(), ..Contents::default() };
    if contents.entries.is_empty() {
        return store.remove_file(TAUGHT_FILE);
    }
    let document = store::hash(&[&serde_json::to_vec(&contents.entries)?]);
    store.add_document(&document, &contents)?;
    store.set_file(TAUGHT_FILE, None, &document)
}

/// Gives each taught wording to the entry that is now most like the one it was taught for.
pub fn place_wordings(store: &Store, lessons: &[Lesson]) -> Result<()> {
    let anchored: Vec<(&String, &Anchor)> = lessons
        .iter()
        .filter_map(|lesson| match &lesson.target {
            Target::Entry(anchor) => Some((&lesson.question, anchor)),
            Target::Answer(_) => None,
        })
        .collect();
    let state = || {
        let files = if anchored.is_empty() { Vec::new() } else { store.files()? };
        anyhow::Ok(blake3::hash(format!("{anchored:?} {files:?}").as_bytes()).to_hex().to_string())
    };
    let before = store.meta(meta::LESSONS)?;
    if before == Some(state()?) || before.is_none() && anchored.is_empty() {
        return Ok(());
    }
    let mut best: Vec<(f32, Option<PassageId>)> = anchored
        .iter()
        .map(|(_, anchor)| {
            Ok(store
                .id_of(&anchor.passage)?
                .map_or((SAME_ENTRY, None), |id| (f32::INFINITY, Some(id))))
        })
        .collect::<Result<_>>()?;
    let mut wanted: HashMap<PassageId, Vec<String>> = HashMap::new();
    store.each_file(&mut |_, entries| {
        for (id, entry) in entries {
            wanted.extend((!entry.taught.is_empty()).then_some((*id, Vec::new())));
            for ((_, anchor), best) in
                anchored.iter().zip(&mut best).filter(|(_, best)| best.0.is_finite())
            {
                let score = resemblance(anchor, entry);
                if score > best.0 {
                    *best = (score, Some(*id));
                }
            }
        }
    })?;
    for ((question, _), (_, id)) in anchored.iter().zip(best) {
        if let Some(id) = id {
            wanted.entry(id).or_default().push((*question).clone());
        }
    }
    store.transaction(|| {
        for (id, taught) in wanted {
            if let Some(entry) = store.entry(id, &|_| true)?.filter(|entry| entry.taught != taught)
            {
                store.replace_entry(id, &Entry { taught, ..entry })?;
            }
        }
        store.set_meta(meta::LESSONS, &state()?)
    })
}

fn resemblance(anchor: &Anchor, entry: &Entry) -> f32 {
    let (old, new) = (&anchor.passage, &entry.passage);
    let holds_phrase = anchor.phrase.as_ref().is_some_and(|phrase| new.text.contains(phrase));
    let signs =
        [(old.title() == new.title(), 0.6), (holds_phrase, 0.4), (old.file == new.file, 0.2)];
    let score: f32 = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
    if score == 0.0 { 0.0 } else { score + text::likeness(&old.text, &new.text) }
}
