//! Takes names, telephones and addresses out of a ticket's text.

use std::ops::Range;

use super::words::Words;
use crate::text::words::{self, Class};
use crate::text::{self, personal};

/// Stands where something was taken out, so that staff see that the draft needs editing.
pub const REMOVED: &str = "[…]";
/// A clause with a detail and no more letters than this beside it was only about that person.
const MAX_FRAME_LETTERS: usize = 8;

/// `people` are the names and addresses that the file gives for this ticket.
pub fn question(written: &str, people: &[String]) -> String {
    let question = personal::without_details(&text::one_line(written));
    let clauses = clauses(&question).map(|clause| masked(clause, people));
    let kept: Vec<String> = clauses.collect();
    let is_alone = kept.len() == 1;
    tidied(kept.into_iter().filter(|clause| is_alone || !is_only_frame(clause)))
}

/// Also without greetings, and without promises to answer later.
pub fn answer(written: &str, people: &[String], words: &Words) -> String {
    let clauses = clauses(written).filter(|clause| !words.is_filler(clause));
    tidied(clauses.map(|clause| masked(clause, people)).filter(|clause| !is_only_frame(clause)))
}

/// Each with the marks that end it.
fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let clause =
        regex!(r"(?:[0-9],[0-9]|[.?!][^\s\p{Han}]|[^,，。;；!！?？.\n])+[,，。;；!！?？.\s]*");
    clause.find_iter(text).map(|clause| clause.as_str())
}

fn tidied(clauses: impl Iterator<Item = String>) -> String {
    let joined: String = clauses.collect();
    text::printable(joined.trim().trim_end_matches([',', '，', ';', '；'])).into_owned()
}

fn is_only_frame(masked: &str) -> bool {
    // An English word counts as two Chinese characters do.
    let letters = regex!(r"[A-Za-z]+|\p{Han}").find_iter(masked);
    let count: usize = letters.map(|run| 1 + usize::from(run.as_str().is_ascii())).sum();
    masked.contains(REMOVED) && count <= MAX_FRAME_LETTERS
}

fn masked(clause: &str, people: &[String]) -> String {
    // Full-width digits would hide a number.
    let clause = regex!("[０-９＠]+")
        .replace_all(clause, |wide: &regex::Captures| text::normalize(&wide[0]));
    let mut found = personal::details_in(&clause);
    found.extend(listed_names(&clause, people));
    let tagged = words::words(&clause).into_iter();
    let names = tagged.filter(|word| word.class == Class::Name && personal::may_be_name(word.text));
    found.extend(names.map(|word| word.byte_end - word.text.len()..word.byte_end));
    found.sort_by_key(|range| range.start);
    let (mut kept, mut end) = (String::new(), 0);
    for range in found {
        if range.start > end || kept.is_empty() {
            kept += &clause[end..range.start];
            kept += REMOVED;
        }
        end = end.max(range.end);
    }
    kept + &clause[end..]
}

/// Each listed name, and each word of an English one.
fn listed_names(clause: &str, people: &[String]) -> Vec<Range<usize>> {
    let lower = clause.to_ascii_lowercase();
    let is_short_name = |person: &&String| person.is_ascii() && !person.contains(char::is_numeric);
    let parts = people.iter().filter(is_short_name).flat_map(|name| name.split([' ', ',']));
    let names =
        people.iter().map(String::as_str).chain(parts).filter(|name| text::char_count(name) > 1);
    let places = |name: &str| -> Vec<Range<usize>> {
        lower
            .match_indices(&name.to_ascii_lowercase())
            .map(|(at, name)| at..at + name.len())
            .collect()
    };
    names.flat_map(places).filter(|range| text::is_whole_word(&lower, range.clone())).collect()
}
