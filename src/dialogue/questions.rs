//! Finds the two questions in one message.

use super::words::Words;
use crate::text;

const MIN_QUESTION_CHARS: usize = 4;
const MAX_MESSAGE_CHARS: usize = 120;

/// `None` unless the message parts into two that each ask something.
pub fn two_in(message: &str, words: &Words) -> Option<[String; 2]> {
    let text = text::normalize(message.trim());
    if text::char_count(&text) > MAX_MESSAGE_CHARS {
        return None;
    }
    let lower = text.to_ascii_lowercase();
    // Between English words, a space parts nothing.
    let marks = regex!(r"[?;。,\n]+\s*|\p{Han}\s+|\s+\p{Han}").find_iter(&lower).map(|mark| {
        match mark.as_str().find(char::is_whitespace) {
            Some(space)
                if mark.as_str().starts_with(text::is_han)
                    || mark.as_str().ends_with(text::is_han) =>
            {
                mark.start() + space
            }
            _ => mark.end(),
        }
    });
    let mut cuts: Vec<_> = words.joins.find_all(&lower).chain(marks.map(|at| at..at)).collect();
    cuts.sort_by_key(|cut| {
        (cut.is_empty(), !lower[..cut.start].trim_end().ends_with('?'), cut.start)
    });
    let asks = |part: &str| {
        text::char_count(&text::bare(part)) >= MIN_QUESTION_CHARS
            && words.asks.are_in(&part.to_lowercase())
    };
    let halves = cuts.into_iter().map(|cut| {
        // After a pause, a joining word is enough: the first half may only state its trouble.
        let is_joined = !lower[cut.clone()].is_ascii()
            && lower[..cut.start].ends_with([' ', ',', '。', ';', '?']);
        (
            is_joined,
            [&text[..cut.start], &text[cut.end..]]
                .map(|half| half.trim_matches([' ', ',', '。', ';', '\n'])),
        )
    });
    let fits = |(is_joined, [first, second]): &(bool, [&str; 2])| {
        asks(second) && (asks(first) || *is_joined && text::char_count(first) > MIN_QUESTION_CHARS)
    };
    halves.into_iter().find(fits).map(|(_, halves)| halves.map(str::to_owned))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn a_message_is_parted_only_where_both_sides_ask() {
        let words = Words::load(&Home::new().settings().resources).unwrap();
        let parted = |message| two_in(message, &words).map(|halves| halves.join("|"));
        assert_eq!(parted("能借几本？周末开门吗").unwrap(), "能借几本?|周末开门吗");
        assert_eq!(parted("你好，能借几本 周末开门吗").unwrap(), "你好,能借几本|周末开门吗");
        assert_eq!(
            parted("When do you open and can I park").unwrap(),
            "When do you open|can I park"
        );
        assert_eq!(parted("书丢了，要赔多少钱"), None);
    }
}
