//! Finds cues in a message: listed phrases that stand there as words, and that no denial cancels.

use std::ops::Range;

use serde::Deserialize;

use super::fold::is_han;
use super::phrases::Phrases;
use super::{char_count, words};

/// Like [`Phrases`], every method takes folded text.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Cues(Phrases);

/// The words that cancel the cue after them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Denials {
    words: Cues,
    /// A denial that reaches over the first of two things to the second.
    of_list: Cues,
    /// Longer words that hold a denial and deny nothing.
    unless: Cues,
}

impl Cues {
    /// One literal cue whose last English word may take an ending.
    pub fn stem(folded: &str) -> Self {
        Self(Phrases::stem(folded))
    }

    pub fn find_all<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = Some(0);
        std::iter::from_fn(move || {
            loop {
                let found = self.0.find_from(folded, from?)?;
                let next_char =
                    folded[found.start..].chars().next().map(|c| found.start + c.len_utf8());
                if found.is_empty() || straddles_words(folded, &found) {
                    from = next_char;
                } else {
                    from = Some(found.end);
                    return Some(found);
                }
            }
        })
    }

    pub fn find(&self, folded: &str) -> Option<Range<usize>> {
        self.find_all(folded).next()
    }

    pub fn are_in(&self, folded: &str) -> bool {
        self.find(folded).is_some()
    }

    /// Whether one stands in the text with no denial just before it.
    pub fn are_affirmed_in(&self, folded: &str, denials: &Denials) -> bool {
        let text = denials.unless.replace(folded, "?");
        self.find_all(&text).any(|cue| !denials.cancel(&text, cue.start))
    }

    /// `$0` in `with` stands for the cue.
    pub fn replace(&self, folded: &str, with: &str) -> String {
        let (mut replaced, mut from) = (String::new(), 0);
        for cue in self.find_all(folded) {
            replaced.extend([&folded[from..cue.start], &with.replace("$0", &folded[cue.clone()])]);
            from = cue.end;
        }
        replaced + &folded[from..]
    }

    /// Whether the text holds nothing but these cues and punctuation. Then no other word can hide one.
    pub fn make_up(&self, folded: &str) -> bool {
        self.0.make_up(folded)
    }
}

impl Denials {
    /// A missed hazard costs more than a needless warning, so only a plain denial cancels a cue.
    fn cancel(&self, text: &str, byte_offset: usize) -> bool {
        // In `没有声音、冒烟了`, what follows the denial has happened.
        let is_one_list = |denial: &Range<usize>| {
            !text[denial.clone()].contains(',')
                && !regex!("^[^,。;!?]*了").is_match(&text[denial.end..])
        };
        let mut denials =
            self.words.find_all(text).chain(self.of_list.find_all(text).filter(is_one_list));
        denials.any(|denial| denial.end == byte_offset)
    }
}

/// A match that starts inside one word and ends inside another is an accident of spelling, as 消保 is in
/// 取消保修, unless it holds a whole word besides.
fn straddles_words(folded: &str, found: &Range<usize>) -> bool {
    let matched = &folded[found.clone()];
    if !folded[..found.start].ends_with(is_han)
        || !folded[found.end..].starts_with(is_han)
        || char_count(matched) < 2
    {
        return false;
    }
    let words = words::dictionary_words(folded);
    let cuts_a_word = |at: usize| words.iter().any(|word| word.start < at && at < word.end);
    let is_one_word = words.iter().any(|word| word.start <= found.start && found.end <= word.end);
    let is_held = |word: &Range<usize>| {
        found.start <= word.start && word.end <= found.end && char_count(&folded[word.clone()]) > 1
    };
    cuts_a_word(found.start) && cuts_a_word(found.end) && !is_one_word && !words.iter().any(is_held)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn cues(phrases: &[&str]) -> Cues {
        serde_json::from_value(json!(phrases)).unwrap()
    }

    #[test]
    fn a_cue_is_found_as_a_word_or_a_stem_and_never_across_two_words() {
        let cues = cues(&["消保", "起火", "要人工", "怎"]);
        let texts = [
            "我找消保",
            "想取消保修",
            "一起火锅",
            "车起火了",
            "我需要人工",
            "这怎么用",
            "取消保修就找消保",
        ];
        assert_eq!(texts.map(|text| cues.find_all(text).count()), [1, 0, 0, 1, 1, 1, 1]);
    }

    #[test]
    fn a_denial_cancels_only_the_cue_that_follows_it() {
        let denials = Denials {
            words: cues(&["没有"]),
            of_list: cues(&["没有…和"]),
            unless: cues(&["有没有"]),
        };
        let texts = ["没有受伤", "没有摔倒和受伤", "没有摔倒,但受伤了", "有没有受伤"];
        assert_eq!(
            texts.map(|text| cues(&["受伤"]).are_affirmed_in(text, &denials)),
            [false, false, true, true]
        );
    }

    #[test]
    fn replacing_keeps_all_that_is_no_cue() {
        let (cues, mut random) = (cues(&["消保", "(好|)", "ok$"]), fastrand::Rng::with_seed(1));
        for _ in 0..300 {
            let text: String = (0..random.usize(..8))
                .map(|_| random.choice(["取", "消", "保", "好", "ok", " ", "。"]).unwrap())
                .collect();
            assert_eq!(cues.replace(&text, "$0"), text);
        }
    }
}
