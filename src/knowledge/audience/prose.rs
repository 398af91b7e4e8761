//! Finds what is about people outside tables: chat logs, typed lists and single customers' details.

use std::collections::HashSet;

use super::words::Words;
use crate::knowledge::entry::Entry;
use crate::knowledge::ground::Ground;
use crate::passage;
use crate::text::{self, personal};

/// Fewer stamped lines may be an example, and one name with a number is usually whom to call.
const MIN_MESSAGES: usize = 3;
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
            messages.extend(speakers_in(&text, words).into_iter().map(|speaker| (at, speaker)));
            let title = text::fold(entry.passage.section_path().last().unwrap_or(&""));
            let says_whom = words.roles.are_in(&title) && !words.customers.are_in(&title);
            listed.extend(
                text.lines().filter(|line| !says_whom && lists_a_person(line, words)).map(|_| at),
            );
        }
    }
    if let (Some((first, _)), Some((last, _))) = (messages.first(), messages.last())
        && is_dialogue(&messages, words)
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

/// Who speaks on each line that opens a message: by a time beside a name, or by a role before a colon.
fn speakers_in(text: &str, words: &Words) -> Vec<String> {
    // A time of day alone is a timetable's. A log's has a date, seconds or brackets.
    macro_rules! stamp {
        () => {
            r"(?:(?:[0-9]{1,4}[-/.年][0-9]{1,2}(?:[-/.月][0-9]{1,4})?日?,? (?:[上下]午 ?)?|\[)[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?|[0-9]{1,2}:[0-9]{2}:[0-9]{2})(?: ?[APap][Mm])?"
        };
    }
    let stamped = regex!(concat!(
        r"^[\[(*-]* ?",
        stamp!(),
        r"[\])*]*[ -]*([^\s:0-9][^:]{0,30}?)(?::|$)",
        r"|^([^\s:0-9][^:]{0,30}?)[ (\[]+",
        stamp!(),
        r"[\])]*(?::|$)",
    ));
    let speaker = |line: &str| {
        if let Some(parts) = stamped.captures(line) {
            return parts.iter().skip(1).flatten().next().map(|name| name.as_str().to_lowercase());
        }
        let label = regex!(r"^\W*([^:]{1,20}):").captures(line)?[1].to_lowercase();
        let is_role = |list: &text::Phrases| {
            list.find(&label)
                .is_some_and(|role| role.start == 0 && text::char_count(&label[role.end..]) <= 8)
        };
        (is_role(&words.customers) || is_role(&words.agents)).then(|| format!(":{label}"))
    };
    let speakers: Vec<_> = text.lines().map(|line| (speaker(line.trim()), line.trim())).collect();
    // In a timetable, each line has a time and nothing follows it.
    let is_message = |at: &usize| {
        speakers.get(at + 1).is_none_or(|(next, _)| next.is_none())
            || regex!(r"\D: ?\S").is_match(speakers[*at].1)
    };
    (0..speakers.len()).filter(is_message).filter_map(|at| speakers[at].0.clone()).collect()
}

/// Someone speaks twice, and someone else in between. With no times, both sides must be named.
fn is_dialogue(messages: &[(usize, String)], words: &Words) -> bool {
    let count =
        |list: &text::Phrases| messages.iter().filter(|(_, speaker)| list.are_in(speaker)).count();
    let stamped: Vec<&String> = messages
        .iter()
        .map(|(_, speaker)| speaker)
        .filter(|speaker| !speaker.starts_with(':'))
        .collect();
    let speaker_count = stamped.iter().collect::<HashSet<_>>().len();
    let labels: HashSet<&String> = messages.iter().map(|(_, speaker)| speaker).collect();
    stamped.len() >= MIN_MESSAGES && (2..stamped.len()).contains(&speaker_count)
        || stamped.len() > 1 && count(&words.agents) > 0
        || count(&words.customers) > 1 && count(&words.agents) > 1 && labels.len() < messages.len()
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
