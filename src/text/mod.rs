//! Text as every layer needs it: decoded, folded, translated, and read for words and dates.

/// A regular expression compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($pattern).expect("patterns in the source are valid")
        });
        &*COMPILED
    }};
}

#[macro_use]
pub mod locale;

mod cues;
pub mod day;
mod fold;
pub mod markdown;
pub mod month;
mod numerals;
pub mod period;
pub mod personal;
mod phrases;
mod prose;
pub mod range;
pub mod secrets;
pub mod words;
pub mod yaml;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use cues::{Cues, Denials};
pub use fold::{fold, is_han, normalize, repair_radicals, squeeze};
pub use numerals::{amount, small_number, year_number};
pub use phrases::Phrases;
pub use prose::{add_link, add_note, close_gaps, sentences, unwrapped};

/// Turns a file's bytes into text with `\n` line ends, whatever encoding it was saved in.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end, so that a file cut inside its last character is still recognised.
    detector.feed(bytes, false);
    // This hint means Chinese in either script: a file too short to tell is GBK, and Big5 still reads.
    let (text, ..) = detector.guess(Some(b"sg"), Utf8Detection::Allow).decode(bytes);
    unix_newlines(&text).into_owned()
}

pub fn unix_newlines(text: &str) -> Cow<'_, str> {
    regex!("\r\n?").replace_all(text, "\n")
}

/// Doubles the backslashes of a Windows path in a line that will be read as a shell would read it.
pub fn guard_backslashes(line: &str) -> Cow<'_, str> {
    let holds_path = !line.contains('\'') && regex!(r"[^\\]\\\w").is_match(line);
    if holds_path { line.replace('\\', r"\\").into() } else { line.into() }
}

/// Removes whatever a terminal would act on: escape sequences, control characters other than
/// line feed and tab, and the marks that reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    regex!(concat!(
        r"\x1b\[[0-?]*[ -/]*[@-~]",
        r"|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)",
        r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u{202a}-\u{202e}\u{2066}-\u{2069}]",
    ))
    .replace_all(text, "")
}

/// Replaces each `{name}` that has a value, in one pass, so that values are never expanded.
pub fn fill(template: &str, values: &[(&str, String)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            values.iter().find(|(key, _)| *key == name).map(|(_, value)| [value.as_str(), rest])
        });
        filled.extend(known.unwrap_or(["{", piece]));
    }
    filled
}

pub fn char_count(text: &str) -> usize {
    text.chars().count()
}

pub fn first_chars(text: &str, char_count: usize) -> &str {
    text.char_indices().nth(char_count).map_or(text, |(byte_offset, _)| &text[..byte_offset])
}

/// One line of at most `max_chars` characters, ending in an ellipsis if anything was cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let line = one_line(text);
    if char_count(&line) <= max_chars {
        return line;
    }
    format!("{}…", first_chars(&line, max_chars.saturating_sub(1)))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// English matches whole words, plurals included; Chinese has no word boundaries to check.
pub fn is_whole_word(text: &str, range: std::ops::Range<usize>) -> bool {
    let (before, phrase, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let letter = |c: char| c.is_ascii_alphabetic();
    let after = after.strip_prefix("es").or(after.strip_prefix('s')).unwrap_or(after);
    !(phrase.starts_with(letter) && before.ends_with(letter)
        || phrase.ends_with(letter) && after.starts_with(letter))
}

/// Folded, and without spaces or punctuation: equal for two spellings of one question.
pub fn bare(text: &str) -> String {
    fold(text).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Equal for two spellings of one question. Unlike [`bare`], it keeps the marks that belong to a
/// figure or a name, as in `1.5`, `-5`, `8:30`, `5%` and `c++`.
pub fn identity(text: &str) -> String {
    let folded = fold(text).replace(['−', '–'], "-");
    let pieces = regex!(
        r"[0-9]+(?:[.:/~-][0-9]+)*[%+]?|[a-z]+(?:\++|#|-[0-9]+)?|[-+<>≤≥$€£¥][0-9]+(?:\.[0-9]+)?%?|[\p{L}\p{N}]"
    );
    let whole = |piece: regex::Match| match piece.as_str() {
        // The hyphen of `e-07` is no sign.
        code if code.starts_with(char::is_alphabetic) => code.replace('-', ""),
        other => other.to_owned(),
    };
    pieces.find_iter(&folded).map(whole).collect()
}

/// A text's distinct pairs of characters, in order, for comparing it with many others.
pub struct Pairs(Vec<(char, char)>);

impl Pairs {
    pub fn of(text: &str) -> Self {
        let mut pairs: Vec<_> = text.chars().zip(text.chars().skip(1)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// From 0 to 1: the share of their pairs that the two have in common.
    pub fn likeness(&self, Self(other): &Self) -> f32 {
        let shared = self.0.iter().filter(|pair| other.binary_search(pair).is_ok()).count();
        2.0 * shared as f32 / (self.0.len() + other.len()).max(1) as f32
    }
}

pub fn likeness(a: &str, b: &str) -> f32 {
    Pairs::of(a).likeness(&Pairs::of(b))
}

/// The order and part numbers in folded text, each without its hyphens.
pub fn keys(folded: &str) -> Vec<String> {
    let runs = regex!("[a-z0-9]+(?:-[a-z0-9]+)*").find_iter(folded).map(|run| run.as_str());
    let is_date = |run: &&str| regex!(r"^[0-9]{4}-[0-9]{1,2}(-[0-9]{1,2})?$").is_match(run);
    let is_key = |key: &String| {
        let digit_count = key.bytes().filter(u8::is_ascii_digit).count();
        digit_count >= 6
            || digit_count >= 3 && key.len() >= 5 && key.starts_with(char::is_alphabetic)
    };
    runs.filter(|run| !is_date(run)).map(|run| run.replace('-', "")).filter(is_key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_encodings_read_alike() {
        let text = "滤网每月更换。\n边刷三个月更换。";
        let windows = text.replace('\n', "\r\n");
        let utf16: Vec<u8> =
            format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&encoding_rs::GBK.encode(&windows).0), text);
        assert_eq!(decode(format!("\u{feff}{text}").as_bytes()), text);
        assert_eq!(decode(&utf16), text);
        assert_eq!(decode(&"滤网每月更换。".as_bytes()[..19]), "滤网每月更换\u{fffd}");
        assert_eq!(decode(&[0xC2, 0xCB, 0xCD, 0xF8]), "滤网");
        let traditional = "濾網每個月更換一次，請先關閉電源。";
        assert_eq!(decode(&encoding_rs::BIG5.encode(traditional).0), traditional);
    }

    #[test]
    fn escape_sequences_and_controls_are_removed() {
        let hostile = "a\x1b[2J\x1b]52;c;aGk=\x07b\u{9b}\r\x07\u{202e}c\n\td\x1b";
        assert_eq!(printable(hostile), "abc\n\td");
    }

    #[test]
    fn filling_leaves_unknown_braces_and_never_expands_a_value() {
        let values = [("a", "{b}".to_owned()), ("b", "2".to_owned())];
        assert_eq!(fill(r#"{a} {b} {"c": {d}} {"#, &values), r#"{b} 2 {"c": {d}} {"#);
    }

    #[test]
    fn an_excerpt_counts_characters() {
        assert_eq!(excerpt("扫地\n机器人", 4), "扫地 …");
        assert_eq!(excerpt("扫地机器", 4), "扫地机器");
    }

    #[test]
    fn signs_and_points_tell_questions_apart_and_punctuation_does_not() {
        for [a, b] in [
            ["1.5米", "15米"],
            ["at -5", "at 5"],
            ["C++", "C#"],
            ["8:30", "830"],
            ["3-5天", "35天"],
        ] {
            assert_ne!(identity(a), identity(b));
        }
        for [a, b] in [["能退吗？", "能 退 嗎"], ["E-07!", "e07"], ["1,200 元.", "１２００元"]]
        {
            assert_eq!(identity(a), identity(b));
        }
    }
}
