//! Puts what a desk has taught or prepared into its index, where it is searched like anything else.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aho_corasick::AhoCorasick;
use anyhow::Result;
use indexmap::IndexMap;

use super::store::{self, Hash, PassageId, Store};
use crate::knowledge::{Contents, Entry, Reader};
use crate::memory::{Anchor, Lesson, Prepared, Target};
use crate::passage::{Passage, TAUGHT_FILE};
use crate::text;

/// An edited entry is still the one that was meant if it scores this much.
const SAME_ENTRY: f32 = 0.95;
const SHINGLE_CHARS: usize = 4;
/// A run of characters that more anchors have tells none of them apart.
const MAX_ANCHORS_PER_SHINGLE: usize = 8;

/// The typed answers are one more document. `None` if there are none.
pub fn stage_answers(store: &Store, reader: &Reader, lessons: &[Lesson]) -> Result<Option<Hash>> {
    let entries = lessons.iter().filter_map(|lesson| match &lesson.target {
        Target::Answer(answer) => Some(reader.taught(&lesson.question, answer)),
        Target::Entry(_) => None,
    });
    let contents = Contents { entries: entries.collect(), ..Contents::default() };
    if contents.entries.is_empty() {
        return Ok(None);
    }
    let document = store::hash(&[&serde_json::to_vec(&contents.entries)?]);
    store.transaction(|| store.add_document(&document, &contents))?;
    Ok(Some(document))
}

pub fn name_answers(store: &Store, document: Option<&Hash>) -> Result<()> {
    match document {
        Some(document) => store.set_file(TAUGHT_FILE, "", None, document),
        None => store.remove_file(TAUGHT_FILE),
    }
}

/// Gives each taught wording to the entry that is now most like the one it was taught for, and each
/// prepared one to the entries with the very text that it was written for.
pub fn place_wordings(store: &Store, lessons: &[Lesson], prepared: &Prepared) -> Result<()> {
    let mut wanted: BTreeMap<PassageId, Vec<String>> =
        store.ids_with_wordings()?.into_iter().map(|id| (id, Vec::new())).collect();
    let (mut placed, mut lost) = (Vec::new(), IndexMap::<&Passage, &Anchor>::new());
    for lesson in lessons {
        let Target::Entry(anchor) = &lesson.target else { continue };
        let id = store.id_of(&anchor.passage)?;
        lost.extend(id.is_none().then_some((&anchor.passage, anchor)));
        placed.push((&lesson.question, anchor, id));
    }
    let successors = successors(store, &lost.values().copied().collect::<Vec<_>>())?;
    for (question, anchor, id) in placed {
        if let Some(id) = id.or_else(|| successors[lost.get_index_of(&anchor.passage)?]) {
            wanted.entry(id).or_default().push(question.clone());
        }
    }
    for text_hash in prepared.keys() {
        store
            .ids_with_text(text_hash)?
            .into_iter()
            .for_each(|id| _ = wanted.entry(id).or_default());
    }
    for (id, taught) in wanted {
        let Some(entry) = store.entry(id, &|_| true)? else { continue };
        let prepared = prepared.get(&entry.passage.text_hash()).cloned().unwrap_or_default();
        if (&entry.taught, &entry.prepared) != (&taught, &prepared) {
            store.replace_entry(id, &Entry { taught, prepared, ..entry })?;
        }
    }
    Ok(())
}

/// For each anchor whose text has changed, the entry that it has become. An entry is compared only
/// with the anchors that share its title, a phrase or a rare run of characters.
fn successors(store: &Store, anchors: &[&Anchor]) -> Result<Vec<Option<PassageId>>> {
    if anchors.is_empty() {
        return Ok(Vec::new());
    }
    let [mut by_title, mut by_shingle]: [HashMap<&str, Vec<usize>>; 2] = Default::default();
    for (at, Anchor { passage, .. }) in anchors.iter().enumerate() {
        by_title.entry(passage.title()).or_default().push(at);
        shingles(&passage.text).for_each(|shingle| by_shingle.entry(shingle).or_default().push(at));
    }
    by_shingle.retain(|_, holders| holders.len() <= MAX_ANCHORS_PER_SHINGLE);
    let phrased: Vec<(usize, &String)> = anchors
        .iter()
        .enumerate()
        .filter_map(|(at, anchor)| Some((at, anchor.phrase.as_ref()?)))
        .collect();
    let phrases = AhoCorasick::new(phrased.iter().map(|(_, phrase)| phrase))?;
    let mut best = vec![(SAME_ENTRY, None); anchors.len()];
    store.each_file(&mut |_, entries| {
        for (id, Entry { passage, .. }) in entries {
            let sharing = shingles(&passage.text)
                .filter_map(|shingle| by_shingle.get(shingle))
                .chain(by_title.get(passage.title()));
            let holding = phrases
                .find_overlapping_iter(&passage.text)
                .map(|found| phrased[found.pattern()].0);
            for at in sharing.flatten().copied().chain(holding).collect::<BTreeSet<usize>>() {
                let score = resemblance(anchors[at], passage);
                if score > best[at].0 {
                    best[at] = (score, Some(*id));
                }
            }
        }
    })?;
    Ok(best.into_iter().map(|(_, id)| id).collect())
}

fn shingles(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(at, _)| text::first_chars(&text[at..], SHINGLE_CHARS))
}

fn resemblance(anchor: &Anchor, new: &Passage) -> f32 {
    let old = &anchor.passage;
    let holds_phrase = anchor.phrase.as_ref().is_some_and(|phrase| new.text.contains(phrase));
    let signs =
        [(old.title() == new.title(), 0.6), (holds_phrase, 0.4), (old.file == new.file, 0.2)];
    let score: f32 = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
    if score == 0.0 { 0.0 } else { score + text::likeness(&old.text, &new.text) }
}
