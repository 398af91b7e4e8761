//! Breaks styled text into lines. All text reaches the screen through here, made printable.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::text;

pub fn columns(text: &str) -> usize {
    text.width()
}

/// Breaks where Unicode allows, so that no line starts with 。 or ends with （. A word wider than
/// the line is cut between graphemes.
pub fn wrap(spans: &[Span], max_columns: usize) -> Vec<Line<'static>> {
    let (mut whole, mut style_ends) = (String::new(), Vec::new());
    for span in spans {
        whole += &text::printable(&span.content).replace('\t', "    ");
        style_ends.push((whole.len(), span.style));
    }
    let mut lines = Vec::new();
    let mut cut = |start: usize, end: usize| {
        lines.push(styled(&whole, &style_ends, start, start + whole[start..end].trim_end().len()))
    };
    let (mut line_start, mut word_start, mut used) = (0, 0, 0);
    for (word_end, opportunity) in linebreaks(&whole) {
        let word = &whole[word_start..word_end];
        if used > 0 && used + columns(word.trim_end()) > max_columns {
            cut(line_start, word_start);
            (line_start, used) = (word_start, 0);
        }
        for (offset, grapheme) in word.grapheme_indices(true) {
            if used > 0 && used + columns(grapheme) > max_columns && !grapheme.trim().is_empty() {
                cut(line_start, word_start + offset);
                (line_start, used) = (word_start + offset, 0);
            }
            used += columns(grapheme);
        }
        if opportunity == BreakOpportunity::Mandatory {
            cut(line_start, word_end);
            (line_start, used) = (word_end, 0);
        }
        word_start = word_end;
    }
    if lines.is_empty() {
        lines.push(Line::default());
    }
    lines
}

fn styled(
    whole: &str,
    style_ends: &[(usize, Style)],
    mut start: usize,
    end: usize,
) -> Line<'static> {
    let mut spans = Vec::new();
    for (style_end, style) in
        &style_ends[style_ends.partition_point(|(style_end, _)| *style_end <= start)..]
    {
        if start >= end {
            break;
        }
        spans.push(Span::styled(whole[start..end.min(*style_end)].to_owned(), *style));
        start = *style_end;
    }
    Line::from(spans)
}

/// Wrapped text after a mark, with the later lines indented to match.
pub fn hang(mark: Span<'static>, spans: &[Span], max_columns: usize) -> Vec<Line<'static>> {
    let lines = wrap(spans, max_columns.saturating_sub(mark.width()));
    prefixed(lines, &mark, &Span::raw(" ".repeat(mark.width())))
}

pub fn prefixed(
    mut lines: Vec<Line<'static>>,
    first: &Span<'static>,
    rest: &Span<'static>,
) -> Vec<Line<'static>> {
    for (at, line) in lines.iter_mut().enumerate() {
        line.spans.insert(0, if at == 0 { first } else { rest }.clone());
    }
    lines
}

/// One line, ending in an ellipsis if it had to be cut.
pub fn fit(text: &str, max_columns: usize) -> String {
    let line = text::printable(text).replace(['\n', '\t'], " ");
    if columns(&line) <= max_columns {
        return line;
    }
    let mut used = 0;
    let kept = line.graphemes(true).take_while(|grapheme| {
        used += columns(grapheme);
        used < max_columns
    });
    kept.chain((max_columns > 0).then_some("…")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, max_columns: usize) -> Vec<String> {
        wrap(&[Span::raw(text)], max_columns).iter().map(Line::to_string).collect()
    }

    #[test]
    fn chinese_breaks_anywhere_but_before_its_punctuation() {
        assert_eq!(wrapped("Model X1 扫地机器人。好", 14), ["Model X1 扫地", "机器人。好"]);
        assert_eq!(wrapped("清理滤网。晾干", 8), ["清理滤", "网。晾干"]);
    }

    #[test]
    fn no_line_is_too_wide_and_no_character_is_lost() {
        let pieces =
            ["扫", "。", "（", "word", " ", "\n", "👨‍👩‍👧", "e\u{301}", "\t", "aaaaaaaaaaaaaaaa"];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let text: String = (0..20).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let max_columns = random.usize(2..30);
            let lines = wrapped(&text, max_columns);
            assert!(lines.iter().all(|line| columns(line) <= max_columns), "{text:?}");
            assert_eq!(lines.concat().replace(' ', ""), text.replace(char::is_whitespace, ""));
        }
    }
}
