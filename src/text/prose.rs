//! Sentences, and the line breaks and spaces that are only wrapping.

use std::ops::Range;

use super::fold::is_han;

/// A shorter line with no stop was ended on purpose.
const MIN_WRAPPED_BYTES: usize = 54;
/// Past this, a sentence is also ended by a semicolon.
const LONG_SENTENCE_BYTES: usize = 240;

/// Each without the space around it.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut line_start) = (Vec::new(), 0, 0);
    let mut close = |start: &mut usize, end: usize| {
        let piece = &text[*start..end];
        let first = end - piece.trim_start().len();
        found.extend((first < end).then(|| first..*start + piece.trim_end().len()));
        *start = end;
    };
    for mark in regex!(r#"[。！？]+[”’）」』]*|[.!?]+["')]?[ \t]|[；;]|\n"#).find_iter(text)
    {
        let (before, after) = (&text[start..mark.start()], &text[mark.end()..]);
        let ends = match mark.as_str() {
            "；" | ";" => before.len() > LONG_SENTENCE_BYTES,
            "\n" => {
                let line =
                    text[std::mem::replace(&mut line_start, mark.end())..mark.start()].trim_end();
                line.len() < MIN_WRAPPED_BYTES && !line.ends_with(['，', '、', ','])
                    || line.ends_with(['.', '!', '?', ':', '：', '；', ';'])
                    || after.starts_with(['\n', '-', '#'])
            }
            stop if stop.is_ascii() => {
                let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
                let is_abbreviation =
                    regex!(r"^([A-Za-z]|e\.g|i\.e|[ap]\.m|([A-Z]\.)+[A-Z]|No|Mr|Ms|Dr|vs)$")
                        .is_match(word);
                let is_marker = word.len() == before.trim_start().len() && word.len() <= 4;
                !(is_abbreviation || is_marker || after.starts_with(char::is_lowercase))
            }
            _ => true,
        };
        if ends {
            close(&mut start, mark.end());
        }
    }
    close(&mut start, text.len());
    found
}

/// On one line, with a space only where the language has them.
pub fn unwrapped(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if joined.ends_with(|c: char| !is_wide(c)) && !line.starts_with(is_wide) {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

/// Removes the spaces between Chinese characters, which wrapping and OCR leave.
pub fn close_gaps(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    let mut gap = 0;
    for c in text.chars() {
        if c == ' ' {
            gap += 1;
            continue;
        }
        if !(is_wide(c) && closed.ends_with(is_wide)) {
            closed.extend(std::iter::repeat_n(' ', gap));
        }
        closed.push(c);
        gap = 0;
    }
    closed
}

fn is_wide(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff5e}' | '“' | '”')
}

/// After a link's words, gives an address that a customer could open.
pub fn add_link(words: &mut String, url: &str) {
    let mailbox = url.strip_prefix("mailto:").or(url.strip_prefix("tel:"));
    let address =
        mailbox.and_then(|own| own.split('?').next()).or(url.starts_with("http").then_some(url));
    match address
        .filter(|address| !words.trim_end_matches('/').ends_with(address.trim_end_matches('/')))
    {
        Some(address) if words.is_empty() => words.push_str(address),
        Some(address) => *words += &format!(" ({address})"),
        None => {}
    }
}

/// Puts a footnote into the sentence that it is attached to, so that neither is given without the other.
pub fn add_note(words: &mut String, note: &str) {
    let stops = ['。', '.', '；', ';'];
    let note = super::one_line(note.trim().trim_end_matches(stops))
        .replace('。', "；")
        .replace(". ", "; ");
    let end = words.trim_end().trim_end_matches(stops).len();
    let bracketed =
        if note.contains(is_han) { format!("（{note}）") } else { format!(" ({note})") };
    words.insert_str(end, if note.is_empty() { "" } else { &bracketed });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_at_stops_and_short_lines_but_not_in_numbers_or_wrapping() {
        let wrapped = format!("{}\n{}。", "甲".repeat(20), "乙".repeat(5));
        let expected =
            ["他说“好。”", "1. Use 2.5 l, e.g. Water.", "Then wait!", "地址：东街", &wrapped];
        let text =
            format!("{}{} {}\n{}\n{wrapped}", expected[0], expected[1], expected[2], expected[3]);
        assert_eq!(sentences(&text).into_iter().map(|at| &text[at]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn only_gaps_inside_chinese_are_closed() {
        assert_eq!(close_gaps("请 按 住 ，再按 OK 键 a b"), "请按住，再按 OK 键 a b");
        assert_eq!(unwrapped("请按\n住 and\nwait"), "请按住 and wait");
    }
}
