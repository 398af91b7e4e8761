//! How far a clause's own words are its source's.

use super::clause::{self, Clause};
use super::figures::Value;
use super::words::Words;
use crate::index::Library;
use crate::index::analysis::{self, Term};
use crate::text;
use crate::text::words::{self, Class};

/// What a word counts for if the source has only its characters, apart.
const SCATTERED: f32 = 0.7;

/// Counted in Chinese characters. An English word counts as two.
#[derive(Default)]
pub struct Overlap {
    pub shared: f32,
    pub novel: f32,
    /// Whether it brings in a thing of which the source has not even a character.
    pub has_new_noun: bool,
    /// Whether its last word is the question's and not the source's, so that it only affirms what was asked.
    pub ends_in_echo: bool,
}

impl Overlap {
    pub fn share(&self) -> f32 {
        self.shared / (self.shared + self.novel).max(f32::EPSILON)
    }
}

/// The words of the question count for neither side. All the texts are folded.
pub fn overlap(
    clause: &Clause,
    source: &str,
    question: &str,
    words: &Words,
    library: &Library,
) -> Overlap {
    let (unpadded, specific) = (
        clause::blanked(&clause.content, &words.padding),
        clause::blanked(&clause.content, &words.general_nouns),
    );
    // What follows a time says what happens then, and the dictionary takes many such words for nouns.
    let time = clause.figures.iter().find(|figure| matches!(figure.value, Value::Clock { .. }));
    let (source_terms, question_terms) = (english_terms(source), english_terms(question));
    let reworded: Vec<_> = library
        .rewordings(&clause.text)
        .filter(|(_, terms)| terms.split(' ').any(|term| source.contains(term)))
        .collect();
    let mut overlap = Overlap::default();
    // Segmented whole, since padding such as 对 or 能 is also part of other words.
    for word in words::words(&clause.content)
        .into_iter()
        .filter(|word| word.text.contains(char::is_alphabetic))
    {
        let start = word.byte_end - word.text.len();
        let is_blank = |text: &str| text[start..word.byte_end].trim().is_empty();
        if is_blank(&unpadded) {
            continue;
        }
        let is_english = word.text.is_ascii();
        let is_in = |text: &str, terms: &[Term]| match is_english {
            true => analysis::terms(word.text).iter().all(|term| terms.contains(term)),
            false => text.contains(word.text),
        };
        let size = if is_english { 2.0 } else { text::char_count(word.text) as f32 };
        let held = if is_in(source, &source_terms)
            || reworded.iter().any(|(range, _)| range.contains(&start))
        {
            size
        } else if is_blank(&specific) {
            continue;
        } else if is_in(question, &question_terms) {
            overlap.ends_in_echo = true;
            continue;
        } else {
            SCATTERED
                * word.text.chars().filter(|c| !is_english && source.contains(*c)).count() as f32
        };
        overlap.ends_in_echo = false;
        overlap.shared += held;
        overlap.novel += size - held;
        overlap.has_new_noun |= held == 0.0
            && !is_english
            && size > 1.0
            && word.class != Class::Other
            && time.is_none_or(|time| start < time.range.start);
    }
    overlap
}

fn english_terms(folded: &str) -> Vec<Term> {
    analysis::terms(&folded.replace(text::is_han, " "))
}
