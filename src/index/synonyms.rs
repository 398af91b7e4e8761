//! From everyday words to the manual's.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;
use indexmap::{IndexMap, IndexSet};

use crate::text;

/// In a phrase, this stands for the few characters that people put between its words.
const GAP: char = '…';
const MAX_GAP_CHARS: usize = 5;

/// The table is built on a thread of its own, since thousands of phrases would hold up every start.
pub struct Synonyms(Arc<LazyLock<Table, Box<dyn FnOnce() -> Table + Send>>>);

struct Table {
    /// What comes before the first gap of each phrase.
    openings: AhoCorasick,
    phrases: Vec<Phrase>,
    /// Space-separated terms.
    manual: Vec<String>,
}

struct Phrase {
    /// What follows each gap.
    rest: Vec<String>,
    /// Its place in `manual`.
    entry: usize,
}

impl Table {
    fn new(entries: &IndexMap<String, Vec<String>>) -> Self {
        let (mut openings, mut phrases) = (Vec::new(), Vec::new());
        for (entry, written) in entries.values().enumerate() {
            for phrase in written {
                let mut parts =
                    phrase.split(GAP).filter(|part| !part.trim().is_empty()).map(text::fold);
                if let Some(opening) = parts.next() {
                    openings.push(opening);
                    phrases.push(Phrase { rest: parts.collect(), entry });
                }
            }
        }
        let manual = entries.keys().map(|terms| text::fold(terms)).collect();
        let openings = AhoCorasick::new(openings).expect("only gigabytes of phrases are refused");
        Self { openings, phrases, manual }
    }
}

impl Synonyms {
    pub fn new(entries: IndexMap<String, Vec<String>>) -> Self {
        let synonyms = Self(Arc::new(LazyLock::new(Box::new(move || Table::new(&entries)))));
        let table = synonyms.0.clone();
        std::thread::spawn(move || _ = LazyLock::force(&table));
        synonyms
    }

    /// The manual's terms for the everyday phrases in folded text, in the order they were said.
    pub fn manual_terms(&self, folded: &str) -> Vec<&str> {
        let entries: IndexSet<&str> =
            self.matches(folded).into_iter().map(|(_, terms)| terms).collect();
        entries.into_iter().collect()
    }

    /// The same with where each phrase stands.
    pub fn matches(&self, folded: &str) -> Vec<(Range<usize>, &str)> {
        let Table { openings, phrases, manual } = &**self.0;
        let complete = |opening: aho_corasick::Match| {
            let phrase = &phrases[opening.pattern()];
            let end = phrase
                .rest
                .iter()
                .try_fold(opening.end(), |from, part| end_after_gap(folded, from, part))?;
            text::is_whole_word(folded, opening.start()..end)
                .then_some((opening.start()..end, phrase))
        };
        let matches: Vec<_> = openings.find_overlapping_iter(folded).filter_map(complete).collect();
        // The longer phrase says what was meant: 停车费 is not about 停车. One with a gap cannot
        // speak for what is in the gap.
        let is_inside_another = |inner: &Range<usize>| {
            let mut unbroken = matches.iter().filter(|(_, phrase)| phrase.rest.is_empty());
            unbroken.any(|(outer, _)| {
                outer != inner && outer.start <= inner.start && inner.end <= outer.end
            })
        };
        let meant = matches.iter().filter(|(range, _)| !is_inside_another(range));
        meant.map(|(range, phrase)| (range.clone(), manual[phrase.entry].as_str())).collect()
    }
}

/// Where `part` ends, if it starts soon after `from` and in the same clause.
fn end_after_gap(folded: &str, from: usize, part: &str) -> Option<usize> {
    let gap = &folded[from..from + folded[from..].find(part)?];
    let fits = text::char_count(gap) <= MAX_GAP_CHARS && !gap.contains([',', '。', ';', '!', '?']);
    fits.then_some(from + gap.len() + part.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn synonyms(entries: &str) -> Synonyms {
        Synonyms::new(crate::text::yaml::parse(entries).unwrap())
    }

    #[test]
    fn the_longest_phrase_wins_and_english_needs_whole_words() {
        let synonyms = synonyms("{拖布: [抹布, mop], 清洗 拖布: [洗抹布], 地图: [map]}");
        assert_eq!(synonyms.manual_terms("怎么洗抹布"), ["清洗 拖布"]);
        assert_eq!(synonyms.manual_terms("换mops和抹布"), ["拖布"]);
        assert_eq!(synonyms.manual_terms("roadmap, moped"), [""; 0]);
    }

    #[test]
    fn a_gap_spans_a_few_characters_of_one_clause() {
        let synonyms = synonyms("{驱动轮 卡住: [轮…不转]}");
        let matches = ["轮不转", "轮子怎么都不转", "轮子好,刷不转", "轮子很好只是风扇不转"]
            .map(|said| synonyms.manual_terms(said).len());
        assert_eq!(matches, [1, 1, 0, 0]);
    }
}
