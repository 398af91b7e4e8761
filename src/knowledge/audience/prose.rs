//! Finds what is about people outside tables: chat logs, typed lists and single customers' details.

use super::speakers::{is_dialogue, openings_in};
use super::words::Words;
use crate::knowledge::entry::Entry;
use crate::knowledge::ground::Ground;
use crate::passage;
use crate::text::{self, personal};

/// One name with a number is usually whom to call.
const MIN_LISTED_PEOPLE: usize = 2;

/// Restricts the entries of one file.
pub fn restrict(entries: &mut [Entry], words: &Words) {
    let (mut messages, mut listed, mut detailed) = (Vec::new(), Vec::new(), Vec::new());
    for (at, entry) in
        entries.iter().enumerate().filter(|(_, entry)| !entry.passage.is_about_a_person())
    {
        let written = entry
            .wordings
            .iter()
            .skip(1)
            .fold(entry.passage.text.clone(), |all, wording| all + "\n" + wording);
        if !written.contains(|c: char| c.is_numeric() || "@:：".contains(c)) {
            continue;
        }
        let text = text::normalize(&written);
        detailed.extend(gives_details(&text, words).then_some(at));
        if entry.fields.is_empty() {
            messages.extend(
                openings_in(text.lines(), words).into_iter().map(|opening| (at, opening.speaker)),
            );
            let title = text::fold(entry.passage.section_path().last().unwrap_or(&""));
            let says_whom = words.roles.are_in(&title) && !words.customers.are_in(&title);
            listed.extend(
                text.lines().filter(|line| !says_whom && lists_a_person(line, words)).map(|_| at),
            );
        }
    }
    if let (Some((first, _)), Some((last, _))) = (messages.first(), messages.last())
        && is_dialogue(&Vec::from_iter(messages.iter().map(|(_, speaker)| speaker.as_str())), words)
    {
        // The last message may run on into the next entry.
        entries
            .iter_mut()
            .take(last + 2)
            .skip(*first)
            .for_each(|entry| entry.restrict(Ground::ChatLog));
    }
    detailed.extend(listed.iter().filter(|_| listed.len() >= MIN_LISTED_PEOPLE));
    detailed.into_iter().for_each(|at| entries[at].restrict(Ground::Details));
}

/// As in `2. 赵一凡 157…`.
fn lists_a_person(line: &str, words: &Words) -> bool {
    let line = passage::without_marker(line.trim_start_matches(['-', ' ']));
    let name = regex!(r"^(?:\p{Han}{2,4}|[A-Z][a-z]+ [A-Z][a-z]+)")
        .find(line)
        .map_or("", |name| name.as_str());
    let is_own = personal::has_telephone(line) && !personal::has_office_line(line)
        || personal::has_email(line);
    let is_listed = !name.is_empty() && !line[name.len()..].starts_with(text::is_han);
    let may_be_person = personal::may_be_name(name)
        || personal::has_street_address(line) && personal::has_mobile(line);
    let folded = line.to_lowercase();
    is_own
        && is_listed
        && may_be_person
        && !words.roles.are_in(&folded)
        && !words.team_mailboxes.are_in(&folded)
}

/// An identity number, or a contact beside a name that is said to be a customer's.
fn gives_details(text: &str, words: &Words) -> bool {
    let has_own = personal::has_telephone(text) && !personal::has_office_line(text)
        || personal::has_email(text)
        || personal::has_street_address(text);
    if !has_own {
        return personal::has_identity_number(text);
    }
    let lower = text.to_ascii_lowercase();
    let is_named_after = |end: usize| {
        let name = regex!(r"^(?: name)?[: ]*(?:(\p{Han}{2,3}?)(?:[的电手住]|先生|女士|\P{Han}|$)|([A-Z][a-z]+ [A-Z][a-z]+))").captures(&text[end..]);
        let name = name.and_then(|parts| parts.get(1).or(parts.get(2)));
        name.is_some_and(|name| {
            personal::may_be_name(name.as_str())
                && !words.roles.are_in(&name.as_str().to_lowercase())
                && !words.units.are_in(&name.as_str().to_lowercase())
        })
    };
    let is_form = regex!(r"(?:姓名|(?m:^)\W*Name) ?: ?\p{L}").is_match(text)
        && !words.directory_columns.are_in(&lower)
        && !text.contains(['；', ';']);
    personal::has_identity_number(text)
        || is_form
        || words.customers.find_all(&lower).any(|subject| is_named_after(subject.end))
}
