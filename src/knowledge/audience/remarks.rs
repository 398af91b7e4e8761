//! Takes the remarks for staff out of a text that is otherwise public.

use std::ops::Range;

use super::words::Words;
use crate::text;

#[derive(Debug, Default, PartialEq)]
pub struct Separated {
    pub public: String,
    pub remarks: Vec<String>,
    /// Whether it ends with a label such as `内部备注：`, whose remark is in the blocks that follow.
    pub runs_on: bool,
}

/// `None` if the paragraph or cell holds no remark.
pub fn separate(text: &str, words: &Words) -> Option<Separated> {
    let folded = text::fold(text);
    if ![&words.remark_labels, &words.asides, &words.warnings]
        .iter()
        .any(|list| list.are_in(&folded))
    {
        return None;
    }
    let mut separated = Separated::default();
    let brackets = regex!(r"[(（\[【]([^()（）\[\]【】]+)[)）\]】]");
    let rest = brackets.replace_all(text, |parts: &regex::Captures| {
        let is_whole_remark = label_in(&parts[1], words)
            .is_some_and(|label| label.start == 0 && label.end < parts[1].len())
            || is_aside(&parts[1], words) && parts[1].contains(|c: char| c.is_ascii_digit());
        separated.remarks.extend(is_whole_remark.then(|| parts[1].to_owned()));
        if is_whole_remark { String::new() } else { parts[0].to_owned() }
    });
    let label = label_in(&rest, words);
    let (before, labelled) = rest.split_at(label.as_ref().map_or(rest.len(), |label| label.start));
    separated.runs_on =
        label.is_some_and(|label| !rest[label.end..].contains(char::is_alphanumeric));
    // A line that does not end a sentence may only have been wrapped.
    let lines =
        regex!(r"(?s).*?(?:[。.!！?？)）*]\s*\n|\z)").find_iter(before).map(|line| line.as_str());
    let (asides, public): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| is_aside(line, words) || ends_with_tag(line, words));
    let remarks = asides.into_iter().chain([labelled]).map(str::trim);
    separated.remarks.extend(remarks.filter(|remark| !remark.is_empty()).map(str::to_owned));
    separated.public =
        public.concat().trim_end_matches([' ', '\n', ',', '，', ';', '；', '*']).to_owned();
    (!separated.remarks.is_empty()).then_some(separated)
}

fn is_aside(text: &str, words: &Words) -> bool {
    let folded = text::fold(&text::close_gaps(&text::one_line(text)));
    let mut sentences = folded.split_inclusive(['。', '!', '?', ';']);
    sentences.any(|sentence| {
        words.asides.are_in(sentence)
            && !words.to_customer.are_in(sentence)
            && !sentence.ends_with('?')
    })
}

/// As in `up to 30% off (staff only)`.
fn ends_with_tag(line: &str, words: &Words) -> bool {
    let tag = regex!(r"[(（\[【]([^()（）\[\]【】]+)[)）\]】][\s。.*]*$").captures(line);
    tag.is_some_and(|parts| {
        words.notice(&parts[1]).is_some()
            && (!words.is_bare_mark(&parts[1]) || words.names.are_in(&text::fold(&parts[1])))
    })
}

/// The first label that opens a remark: `内部：`, `[staff only]`, or such words on a line of their own.
fn label_in(text: &str, words: &Words) -> Option<Range<usize>> {
    let clauses = regex!(r"[^\n。.!！?？;；,，:：(（\[【)）\]】]+").find_iter(text);
    clauses.into_iter().find_map(|clause| {
        // After Chinese, a space is a pause too.
        let paused = regex!(r"\p{Han}\s+").find_iter(clause.as_str()).map(|pause| pause.end());
        let is_label =
            |at: &usize| words.remark_labels.are_all_of(&text::fold(&clause.as_str()[*at..]));
        let start = clause.start() + [0].into_iter().chain(paused).find(is_label)?;
        let (before, after) = (&text[..start], &text[clause.end()..]);
        let opening = before.strip_suffix(['[', '【', '(', '（']);
        let closing = after.chars().next();
        let end = clause.end() + closing.map_or(0, char::len_utf8);
        let says_more =
            text[end..].lines().next().is_some_and(|rest| rest.contains(char::is_alphanumeric));
        let opens_sentence = |before: &str| regex!(r"(^|[\n。.!！;；:：])[\s*]*$").is_match(before);
        let is_alone =
            (before.is_empty() || before.ends_with('\n')) && !words.is_bare_mark(clause.as_str());
        match (opening, closing) {
            (_, Some(':' | '：')) => Some(opening.map_or(start, str::len)..end),
            (Some(before), Some(']' | '】' | ')' | '）'))
                if says_more && opens_sentence(before) =>
            {
                Some(before.len()..end)
            }
            (None, None | Some('\n')) if is_alone => Some(start..end),
            _ => None,
        }
    })
}
