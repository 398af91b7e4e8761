//! Who speaks on the lines of a chat log.

use std::collections::HashSet;

use super::words::Words;
use crate::text;

/// Fewer stamped lines may be an example.
const MIN_MESSAGES: usize = 3;

pub struct Opening {
    pub line: usize,
    /// In lower case, after a colon if the line has no time.
    pub speaker: String,
    /// How much of the message is on this line.
    pub char_count_after: usize,
}

/// Each line that opens a message: by a time beside a name, or by a role before a colon.
pub fn openings_in<'a>(lines: impl Iterator<Item = &'a str>, words: &Words) -> Vec<Opening> {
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
        let after = |parts: &regex::Captures| text::char_count(&line[parts.get_match().end()..]);
        if let Some(parts) = stamped.captures(line) {
            let name = parts.iter().skip(1).flatten().next()?;
            return Some((name.as_str().to_lowercase(), after(&parts)));
        }
        let parts = regex!(r"^\W*([^:]{1,20}):").captures(line)?;
        let label = parts[1].to_lowercase();
        let is_role = |list: &text::Phrases| {
            list.find(&label)
                .is_some_and(|role| role.start == 0 && text::char_count(&label[role.end..]) <= 8)
        };
        (is_role(&words.customers) || is_role(&words.agents))
            .then(|| (format!(":{label}"), after(&parts)))
    };
    let read = |line: &str| {
        line.contains([':', '：']).then(|| speaker(text::normalize(line).trim())).flatten()
    };
    let speakers: Vec<Option<(String, usize)>> = lines.map(read).collect();
    let opening = |line: usize| {
        let (speaker, char_count_after) = speakers[line].clone()?;
        // In a timetable, each line has a time and nothing follows it.
        let says_something =
            char_count_after > 0 || speakers.get(line + 1).is_none_or(Option::is_none);
        says_something.then_some(Opening { line, speaker, char_count_after })
    };
    (0..speakers.len()).filter_map(opening).collect()
}

/// Someone speaks twice, and someone else in between. With no times, both sides must be named.
pub fn is_dialogue(speakers: &[&str], words: &Words) -> bool {
    let count =
        |list: &text::Phrases| speakers.iter().filter(|speaker| list.are_in(speaker)).count();
    let stamped: Vec<&&str> = speakers.iter().filter(|speaker| !speaker.starts_with(':')).collect();
    let speaker_count = stamped.iter().collect::<HashSet<_>>().len();
    let label_count = speakers.iter().collect::<HashSet<_>>().len();
    stamped.len() >= MIN_MESSAGES && (2..stamped.len()).contains(&speaker_count)
        || stamped.len() > 1 && count(&words.agents) > 0
        || count(&words.customers) > 1 && count(&words.agents) > 1 && label_count < speakers.len()
}
