//! Chinese word segmentation.

use std::ops::Range;
use std::sync::LazyLock;

use jieba_rs::Jieba;

static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Class {
    Place,
    /// A person, an organisation, a title or a brand.
    Name,
    Noun,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub class: Class,
    pub byte_end: usize,
}

/// Starts to read the dictionary, so that the first question need not wait for it.
pub fn load_ahead() {
    std::thread::spawn(|| LazyLock::force(&JIEBA));
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let class_of = |tag: &str| match tag {
        "ns" => Class::Place,
        "nr" | "nrt" | "nrfg" | "nt" | "nz" => Class::Name,
        "n" | "vn" | "eng" => Class::Noun,
        _ => Class::Other,
    };
    (JIEBA.tag(text, true).into_iter())
        .map(|tag| Word { text: tag.word, class: class_of(tag.tag), byte_end: tag.byte_end })
        .collect()
}

/// Each longest run of nouns and of the words that qualify them.
pub fn noun_phrases(text: &str) -> Vec<&str> {
    let is_nominal = |tag: &str| {
        tag.starts_with(['n', 'a']) || matches!(tag, "vn" | "b" | "j" | "l" | "i" | "eng")
    };
    let tags = JIEBA.tag(text, true);
    let runs = tags.split(|tag| !is_nominal(tag.tag)).filter_map(|run| run.first().zip(run.last()));
    runs.map(|(first, last)| &text[first.byte_end - first.word.len()..last.byte_end]).collect()
}

/// Whether the dictionary knows the whole text as the name of a place.
pub fn is_place(text: &str) -> bool {
    matches!(&JIEBA.tag(text, false)[..], [only] if only.tag == "ns")
}

/// Where the words of the dictionary stand. Each character that is in none is a word of its own.
pub fn dictionary_words(text: &str) -> Vec<Range<usize>> {
    JIEBA
        .tag(text, false)
        .into_iter()
        .map(|tag| tag.byte_end - tag.word.len()..tag.byte_end)
        .collect()
}
