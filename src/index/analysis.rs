//! Turns text into keyword terms. Documents and questions go through the same functions.
//!
//! Chinese is indexed as single characters and adjacent pairs. That needs no dictionary, so it
//! cannot segment a question differently from its answer, and it measured better than words.

use pinyin::ToPinyin;
use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer};

use crate::text;

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Term {
    Character(char),
    Pair(char, char),
    /// A stemmed word, a number or a code.
    Word(String),
}

impl Term {
    pub fn text(&self) -> String {
        match self {
            Self::Character(c) => c.to_string(),
            Self::Pair(first, second) => format!("{first}{second}"),
            Self::Word(word) => word.clone(),
        }
    }

    /// How a pair is typed in pinyin, which is the same for a homophone picked by mistake.
    pub fn sound(&self) -> Option<String> {
        let Self::Pair(first, second) = self else { return None };
        Some(format!("{}-{}", first.to_pinyin()?.plain(), second.to_pinyin()?.plain()))
    }
}

/// The terms of text that has been through [`text::fold`], with repeats.
pub fn terms(folded: &str) -> Vec<Term> {
    let mut stemmer = TextAnalyzer::builder(RawTokenizer::default())
        .filter(Stemmer::new(Language::English))
        .build();
    let mut terms = Vec::new();
    // One line break inside Chinese is only wrapping.
    let runs = regex!(r"(\p{Han}(?:\n?\p{Han})*)|[[\p{L}\p{N}]--\p{Han}]+(?:[-._][a-z0-9]+)*");
    for run in runs.find_iter(folded).map(|run| run.as_str()) {
        if run.starts_with(text::is_han) {
            let characters: Vec<char> = run.chars().filter(|c| *c != '\n').collect();
            terms.extend(characters.iter().copied().map(Term::Character));
            terms.extend(characters.windows(2).map(|pair| Term::Pair(pair[0], pair[1])));
            continue;
        }
        for word in word_forms(run) {
            let mut stem = word.clone();
            if word.chars().all(|c| c.is_ascii_lowercase()) {
                stemmer.token_stream(&word).process(&mut |token| stem.clone_from(&token.text));
            }
            terms.push(Term::Word(stem));
        }
    }
    terms
}

/// The codes, such as `e07` or `x3`, in folded text, each in its one spelling.
pub fn codes(folded: &str) -> Vec<String> {
    let runs = regex!("[a-z0-9]+(?:[-._][a-z0-9]+)*").find_iter(folded);
    runs.filter_map(|run| code(run.as_str())).collect()
}

/// `e-07`, `e07` and `e7` are one code, and `e70` is another.
fn code(run: &str) -> Option<String> {
    let parts = regex!("^([a-z]{1,3})[-_]?0*([0-9]{1,5})$").captures(run)?;
    Some(format!("{}{}", &parts[1], &parts[2]))
}

/// A compound such as `wi-fi` or `3000pa` is found both whole and by its parts.
fn word_forms(run: &str) -> Vec<String> {
    if let Some(code) = code(run) {
        return vec![code];
    }
    let parts =
        regex!(r"[0-9]+(?:\.[0-9]+)*|\p{L}+").find_iter(run).map(|part| part.as_str().to_owned());
    let mut forms: Vec<String> = parts.collect();
    if forms.len() > 1 {
        forms.push(run.replace(['-', '_'], ""));
        // The model in `x3pro` or the code in `err-e07`.
        forms.extend(
            regex!(r"\b[a-z]{1,3}[0-9]{1,5}").find_iter(run).filter_map(|part| code(part.as_str())),
        );
    }
    forms.retain(|form| form.len() <= 64);
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        terms(&text::fold(text)).iter().map(Term::text).collect()
    }

    #[test]
    fn chinese_gives_characters_and_pairs_even_across_a_wrapped_line() {
        assert_eq!(texts("换濾\n網，好"), ["换", "滤", "网", "换滤", "滤网", "好"]);
    }

    #[test]
    fn spellings_of_a_code_match_each_other_and_no_other_code() {
        for spelling in ["E07", "e-07", "Ｅ０７", "E7"] {
            assert_eq!(texts(spelling), ["e7"]);
        }
        assert_eq!(texts("E70"), ["e70"]);
    }

    #[test]
    fn versions_stay_whole_and_compounds_match_their_parts() {
        assert_eq!(texts("2.4.10"), ["2.4.10"]);
        assert_eq!(texts("Wi-Fi filters"), ["wi", "fi", "wifi", "filter"]);
        assert_eq!(texts("3000Pa"), ["3000", "pa", "3000pa"]);
    }

    #[test]
    fn homophones_sound_alike() {
        assert_eq!(Term::Pair('虑', '往').sound(), Term::Pair('滤', '网').sound());
    }
}
