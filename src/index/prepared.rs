//! Prepared wordings as a file holds them, and the entries that its lines mean.

use std::collections::{BTreeSet, HashMap};

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::memory::Prepared;
use crate::passage::{Passage, TextHash};
use crate::text;

/// Of one entry. More add little, and each costs a vector.
const MAX_WORDINGS: usize = 20;
const MAX_WORDING_CHARS: usize = 200;
/// An export names an entry by this much of its opening, if that is enough.
const OPENING_CHARS: usize = 40;

#[derive(Deserialize, Serialize)]
struct Line {
    /// A phrase that only one entry holds.
    source: String,
    questions: Vec<String>,
}

/// The lines of a JSONL file, each with its number.
pub struct WordingFile(Vec<(usize, Line)>);

/// A line that fits no one entry.
pub struct Misfit {
    pub line: usize,
    pub phrase: String,
    pub holder_count: usize,
}

impl WordingFile {
    pub fn parse(jsonl: &str) -> Result<Self> {
        let lines = (1..).zip(jsonl.lines()).filter(|(_, line)| !line.trim().is_empty());
        let parsed = lines.map(|(number, line)| {
            let line = serde_json::from_str(line);
            Ok((number, line.with_context(|| t!("prepare.bad_line", line = number))?))
        });
        parsed.collect::<Result<_>>().map(Self)
    }

    /// A line for each of the passages that has wordings.
    pub fn write(passages: &[Passage], prepared: &Prepared) -> Result<String> {
        let mut distinct: IndexMap<TextHash, &Passage> =
            passages.iter().map(|passage| (passage.text_hash(), passage)).collect();
        distinct.retain(|hash, _| prepared.contains_key(hash));
        let openings: Vec<&str> =
            distinct.values().map(|own| text::first_chars(&own.text, OPENING_CHARS)).collect();
        let mut jsonl = String::new();
        let found = holders(&openings, passages)?;
        for (((hash, own), opening), holders) in distinct.into_iter().zip(openings).zip(found) {
            let is_enough = holders == BTreeSet::from([hash]);
            let source = if is_enough { opening } else { &own.text }.to_owned();
            let line = Line { source, questions: prepared[&hash].clone() };
            jsonl += &(serde_json::to_string(&line)? + "\n");
        }
        Ok(jsonl)
    }

    /// Several lines may be for one entry.
    pub fn place(self, passages: &[Passage]) -> Result<(Prepared, Vec<Misfit>)> {
        let phrases: Vec<&str> = self.0.iter().map(|(_, line)| line.source.as_str()).collect();
        let found = holders(&phrases, passages)?;
        let (mut prepared, mut misfits) = (Prepared::new(), Vec::new());
        for ((line, Line { source, questions }), holders) in self.0.into_iter().zip(found) {
            match holders.first().filter(|_| holders.len() == 1) {
                Some(only) => prepared.entry(*only).or_default().extend(questions),
                None => misfits.push(Misfit { line, phrase: source, holder_count: holders.len() }),
            }
        }
        Ok((tidied(prepared), misfits))
    }
}

/// Each wording as one line of text, once, and within the limits.
pub fn tidied(prepared: Prepared) -> Prepared {
    let tidy = |questions: Vec<String>| {
        let mut distinct = IndexMap::new();
        for question in questions.iter().map(|question| text::one_line(&text::printable(question)))
        {
            distinct.entry(text::identity(&question)).or_insert(question);
        }
        distinct.retain(|key, question| {
            !key.is_empty() && text::char_count(question) <= MAX_WORDING_CHARS
        });
        distinct.into_values().take(MAX_WORDINGS).collect::<Vec<_>>()
    };
    let all = prepared.into_iter().map(|(hash, questions)| (hash, tidy(questions)));
    all.filter(|(_, questions)| !questions.is_empty()).collect()
}

/// For each phrase, the texts that hold it, whatever its case, width or spacing. A phrase that is
/// the whole of a text means that one.
fn holders(phrases: &[&str], passages: &[Passage]) -> Result<Vec<BTreeSet<TextHash>>> {
    let phrases: Vec<String> = phrases.iter().map(|phrase| text::squeeze(phrase)).collect();
    let finder = AhoCorasick::new(&phrases)?;
    let mut holders = vec![BTreeSet::new(); phrases.len()];
    let mut wholes: HashMap<usize, BTreeSet<TextHash>> = HashMap::new();
    for passage in passages {
        let (squeezed, hash) = (text::squeeze(&passage.text), passage.text_hash());
        for found in finder.find_overlapping_iter(&squeezed).filter(|found| !found.is_empty()) {
            holders[found.pattern()].insert(hash);
            if found.len() == squeezed.len() {
                wholes.entry(found.pattern().as_usize()).or_default().insert(hash);
            }
        }
    }
    wholes.into_iter().for_each(|(at, own)| holders[at] = own);
    Ok(holders)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_exported_is_placed_on_the_same_entries() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..100 {
            // Two letters, so that many a text opens like another or lies within it.
            let mut passage = |_| {
                let length = random.usize(1..2 * OPENING_CHARS);
                let text = (0..length).map(|_| if random.u8(..20) == 0 { '乙' } else { '甲' });
                Passage { text: text.collect(), ..Passage::default() }
            };
            let passages: Vec<Passage> = (0..12).map(&mut passage).collect();
            let prepared: Prepared = (passages.iter().step_by(2).enumerate())
                .map(|(at, passage)| (passage.text_hash(), vec![format!("问法{at}")]))
                .collect();
            let jsonl = WordingFile::write(&passages, &prepared).unwrap();
            let (placed, misfits) = WordingFile::parse(&jsonl).unwrap().place(&passages).unwrap();
            assert_eq!((placed, misfits.len()), (prepared, 0), "{jsonl}");
        }
    }
}
