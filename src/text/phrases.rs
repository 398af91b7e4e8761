//! A named list of phrases from `config/words`, and where they are spelt in a text.
//!
//! In a phrase, `(a|b)` is either, `…` is a few characters of the same sentence, `#` is a number, a
//! leading `^` is the start of the text, and a trailing `$` is its end, punctuation aside. English
//! words match whole. Everything else stands for itself.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Error, Result, ensure};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::fold::fold;

const GAP: &str = r"[^。;!?\n]{0,8}";
const END: &str = r"[[:space:][:punct:]。、]*$";
const NUMBER: &str =
    "[0-9零一二两三四五六七八九十百千万半][0-9.,零一二两三四五六七八九十百千万半]* ?";
const MAX_NESTING: usize = 8;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Phrases {
    /// Empty if there are no phrases.
    pattern: String,
    /// Most lists are not needed for most messages.
    compiled: OnceLock<Regex>,
    whole: OnceLock<Regex>,
}

impl TryFrom<Vec<String>> for Phrases {
    type Error = Error;

    fn try_from(mut phrases: Vec<String>) -> Result<Self> {
        phrases.retain(|phrase| !phrase.trim().is_empty());
        // Of two that start at one place, the longer says more.
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        let patterns = phrases.iter().map(|phrase| pattern_of(phrase));
        let pattern = patterns.collect::<Result<Vec<_>>>()?.join("|");
        Ok(Self { pattern, ..Self::default() })
    }
}

impl Phrases {
    /// One literal phrase whose last English word may take an ending, as `swell` does in `swelling`.
    pub(super) fn stem(phrase: &str) -> Self {
        let boundary = |is_needed: bool| if is_needed { r"(?-u:\b)" } else { "" };
        let is_english = phrase.starts_with(|c: char| c.is_ascii_alphabetic());
        let pattern = [
            boundary(is_english),
            &regex::escape(phrase),
            boundary(is_english && phrase.contains(' ')),
        ]
        .concat();
        Self { pattern, ..Self::default() }
    }

    /// Like every method here, it takes text that has been through [`fold`].
    pub fn are_in(&self, folded: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(folded))
    }

    pub fn find_all<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.regex().into_iter().flat_map(|regex| regex.find_iter(folded)).map(|at| at.range())
    }

    /// The first match that starts at or after this offset.
    pub(super) fn find_from(&self, folded: &str, byte_offset: usize) -> Option<Range<usize>> {
        Some(self.regex()?.find_at(folded, byte_offset)?.range())
    }

    pub fn find(&self, folded: &str) -> Option<Range<usize>> {
        self.find_all(folded).next()
    }

    /// `$0` in `with` stands for the phrase.
    pub fn replace(&self, folded: &str, with: &str) -> String {
        self.regex().map_or(folded.into(), |regex| regex.replace_all(folded, with)).into_owned()
    }

    /// Whether the text is one of these phrases and no more, punctuation at its ends aside.
    pub fn are_all_of(&self, folded: &str) -> bool {
        let whole = || self.whole.get_or_init(|| compile(&format!("^(?:{})$", self.pattern)));
        !self.pattern.is_empty()
            && whole().is_match(folded.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    /// Whether the text holds nothing but these phrases and punctuation.
    pub fn make_up(&self, folded: &str) -> bool {
        !self.replace(folded, " ").contains(char::is_alphanumeric)
    }

    fn regex(&self) -> Option<&Regex> {
        (!self.pattern.is_empty()).then(|| self.compiled.get_or_init(|| compile(&self.pattern)))
    }
}

fn compile(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern).size_limit(usize::MAX).build();
    built.expect("every phrase was escaped, and its brackets counted")
}

fn pattern_of(phrase: &str) -> Result<String> {
    let (start, rest) = phrase.strip_prefix('^').map_or(("", phrase), |rest| ("^", rest));
    let (rest, end) = rest.strip_suffix('$').map_or((rest, ""), |rest| (rest, END));
    let (mut pattern, mut depth) = (String::new(), 0);
    for piece in regex!("[()|…#]|[^()|…#]+").find_iter(rest).map(|piece| piece.as_str()) {
        depth += isize::from(piece == "(") - isize::from(piece == ")");
        ensure!(
            (0..=MAX_NESTING as isize).contains(&depth),
            t!("config.brackets", phrase = phrase)
        );
        match piece {
            "(" => pattern += "(?:",
            ")" | "|" => pattern += piece,
            "…" => pattern += GAP,
            "#" => pattern += NUMBER,
            _ => {
                let literal = regex::escape(&fold(piece));
                pattern += &regex!("[a-z]+").replace_all(&literal, r"(?-u:\b)$0(?-u:\b)");
            }
        }
    }
    ensure!(depth == 0, t!("config.brackets", phrase = phrase));
    Ok(format!("{start}(?:{pattern}){end}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cues(phrases: &[&str]) -> Result<Phrases> {
        phrases.iter().map(|phrase| phrase.to_string()).collect::<Vec<_>>().try_into()
    }

    #[test]
    fn each_mark_means_what_the_word_files_say() {
        let cues = cues(&["^另外", "呢$", "(试|换)了…不行", "It", "a.b", "謝謝"]).unwrap();
        for text in ["另外一件事", "那个呢? ", "换了一个,也不行", "is it on", "a.b", "谢谢"]
        {
            assert!(cues.are_in(text), "{text}");
        }
        for text in ["在另外一边", "呢子", "试了。不行", "item", "axb"] {
            assert!(!cues.are_in(text), "{text}");
        }
        assert!(cues.make_up("谢谢, it!") && !cues.make_up("谢谢你"));
        assert!(!Phrases::default().are_in("任何"));
    }

    #[test]
    fn any_phrase_is_refused_by_name_or_can_be_matched() {
        let pieces = ["(", ")", "|", "…", "^", "$", "\\", "[", "*", "a", "字", " ", "（"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let phrase: String = (0..5).map(|_| random.choice(pieces).unwrap()).collect();
            match cues(&[&phrase]) {
                Ok(cues) => assert!(cues.find("a字").is_none_or(|at| at.end <= 4)),
                Err(error) => assert!(error.to_string().contains(&phrase)),
            }
        }
    }
}
