//! From everyday words to the manual's.

use aho_corasick::AhoCorasick;
use anyhow::Result;
use indexmap::IndexMap;

use crate::text;

pub struct Synonyms {
    everyday: AhoCorasick,
    /// For each everyday phrase, its place in `manual`.
    meanings: Vec<usize>,
    /// Space-separated terms.
    manual: Vec<String>,
}

impl Synonyms {
    pub fn new(entries: IndexMap<String, Vec<String>>) -> Result<Self> {
        let phrases = entries.values().enumerate().flat_map(|(entry, phrases)| {
            phrases
                .iter()
                .filter(|phrase| !phrase.trim().is_empty())
                .map(move |phrase| (text::fold(phrase), entry))
        });
        let (phrases, meanings): (Vec<String>, Vec<usize>) = phrases.unzip();
        let manual = entries.keys().map(|terms| text::fold(terms)).collect();
        Ok(Self { everyday: AhoCorasick::new(phrases)?, meanings, manual })
    }

    /// The manual's terms for the everyday phrases in folded text, in the order they were said.
    pub fn manual_terms(&self, folded: &str) -> Vec<&str> {
        let matches: Vec<_> = self
            .everyday
            .find_overlapping_iter(folded)
            .filter(|m| text::is_whole_word(folded, m.range()))
            .collect();
        // The longer phrase says what was meant: 充电座 is not about 充电.
        let is_inside_another = |inner: &aho_corasick::Match| {
            matches.iter().any(|outer| {
                outer.len() > inner.len()
                    && outer.start() <= inner.start()
                    && inner.end() <= outer.end()
            })
        };
        let mut entries: Vec<&str> = Vec::new();
        for found in matches.iter().filter(|found| !is_inside_another(found)) {
            let terms = self.manual[self.meanings[found.pattern()]].as_str();
            if !entries.contains(&terms) {
                entries.push(terms);
            }
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_phrase_wins_and_english_needs_whole_words() {
        let entries = "{拖布: [抹布, mop], 清洗 拖布: [洗抹布], 地图: [map]}";
        let synonyms = Synonyms::new(crate::yaml::parse(entries).unwrap()).unwrap();
        assert_eq!(synonyms.manual_terms("怎么洗抹布"), ["清洗 拖布"]);
        assert_eq!(synonyms.manual_terms("换mops和抹布"), ["拖布"]);
        assert_eq!(synonyms.manual_terms("roadmap, moped"), [""; 0]);
    }
}
