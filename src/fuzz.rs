//! What must hold of our own parsers on any input. `.fuzz/` drives these with libFuzzer, and the test
//! below with seeded input.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::json;

use crate::agent::CitationFilter;
use crate::knowledge::{Entry, Reader};
use crate::llm::Assembler;
use crate::settings::{Environment, Flags, Settings};
use crate::text::month::Month;
use crate::text::period::Period;
use crate::text::{self, day};
use crate::turn::Event;
use crate::{skills, tui};

/// The events that are shown add up to the reply that is kept.
pub fn stream(input: &str) {
    let mut assembler = Assembler::default();
    let chunks = input
        .lines()
        .filter_map(|line| serde_json::from_str(line.trim_start_matches("data:")).ok());
    let mut events: Vec<Event> = chunks.flat_map(|chunk| assembler.push(&chunk)).collect();
    let (last, reply) = assembler.finish();
    events.extend(last);
    let shown = events.into_iter().filter_map(|event| match event {
        Event::Text(text) => Some(text),
        _ => None,
    });
    assert_eq!(shown.collect::<String>(), reply.text);
    assert!(reply.calls.iter().all(|call| !call.id.is_empty()));
}

/// Where a reply was cut into chunks makes no difference.
pub fn think(input: &str) {
    let assembled = |pieces: Vec<&str>| {
        let mut assembler = Assembler::default();
        for piece in pieces {
            assembler.push(&json!({"choices": [{"delta": {"content": piece}}]}));
        }
        let (_, reply) = assembler.finish();
        (reply.text, reply.reasoning)
    };
    assert_eq!(assembled(vec![input]), assembled(input.split_inclusive(|_| true).collect()));
}

pub fn citations(input: &str) {
    let mut filter = CitationFilter::new(2);
    let passed = filter.push(input) + &filter.finish();
    assert!(filter.cited.iter().all(|number| (1..=2).contains(number)));
    assert_eq!(
        passed.matches(char::is_alphabetic).count(),
        input.matches(char::is_alphabetic).count()
    );
}

pub fn months(input: &str) {
    let today = jiff::civil::date(2026, 3, 31);
    let _ =
        (day::mentioned_in(input, today), input.parse().map(|month: Month| month.day_in(input)));
    let period = Period::mentioned_in(input, Month::of(today)).ok().flatten();
    assert!(period.is_none_or(|period| period.first <= period.last));
    let mentioned = Month::mentioned_in(input, Month::of(today)).ok().flatten();
    for month in input.parse().into_iter().chain(mentioned) {
        assert_eq!(Month::of(month.last_day()), month);
    }
}

pub fn record_entries(input: &str) {
    for item in skills::usage::items(input) {
        assert!(input.contains(&item.name) && input.contains(&item.value));
        assert!(item.quantity.clone().is_none_or(|quantity| quantity.number.is_finite()));
    }
}

pub fn splitting(input: &str) {
    for entry in ["a.md", "a.txt", "a.rst", "a.json", "a.py"]
        .into_iter()
        .flat_map(|name| entries(name, input))
    {
        assert!(!entry.passage.text.trim().is_empty());
        assert!(entry.parts().iter().all(|part| !part.text.is_empty()));
    }
}

/// Whatever rows and further columns follow, a private column stays private.
pub fn table_roles(input: &str) {
    const SECRET: &str = "芝麻开门";
    let (columns, rows) = input.split_once('\n').unwrap_or(("", input));
    let columns = columns.replace(['"', ';', '|', '\t', '\r'], "");
    let sheet = format!("问题,答案,内部备注,{columns}\n几点开门,九点,{SECRET}\n{rows}");
    let leaks = |entry: &Entry| format!("{entry:?}").contains(SECRET);
    assert!(input.contains(SECRET) || !entries("a.csv", &sheet).iter().any(leaks));
}

pub fn markdown(input: &str) {
    for columns in [20, 80] {
        for line in tui::rendered(input, columns) {
            assert!(
                line.width() <= columns && !line.to_string().contains(char::is_control),
                "{line:?}"
            );
        }
    }
    assert!(
        !text::markdown::defuse(input).is_empty()
            || text::markdown::to_plain(&text::printable(input)).trim().is_empty()
    );
}

fn entries(name: &str, input: &str) -> Vec<Entry> {
    static READER: LazyLock<Reader> = LazyLock::new(|| {
        let flags = Flags { home: Some("no such home".into()), ..Flags::default() };
        let settings = Settings::from_parts(&flags, &Environment::default());
        let reader =
            settings.and_then(|settings| Reader::new(&settings, &Default::default(), None));
        reader.expect("the bundled config is valid")
    });
    READER
        .read(name, Path::new(name), input.into())
        .map(|contents| contents.entries)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARSERS: [fn(&str); 8] =
        [stream, think, citations, months, record_entries, splitting, table_roles, markdown];

    #[test]
    fn seeded_input_breaks_no_parser() {
        let pieces: Vec<&str> = include_str!("../.fuzz/pieces.txt")
            .lines()
            .chain(["\n", "\n\n", " ", "\x1b"])
            .collect();
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..150 {
            let input: String =
                (0..random.usize(1..14)).map(|_| *random.choice(&pieces).unwrap()).collect();
            for parser in PARSERS {
                assert!(std::panic::catch_unwind(|| parser(&input)).is_ok(), "{input:?}");
            }
        }
    }

    #[test]
    fn what_fuzzing_found_stays_mended() {
        let finds: Vec<String> = serde_json::from_str(include_str!("../.fuzz/finds.json")).unwrap();
        for (find, parser) in finds.iter().flat_map(|find| PARSERS.map(|parser| (find, parser))) {
            assert!(std::panic::catch_unwind(|| parser(find)).is_ok(), "{find:?}");
        }
    }
}
