//! Questions and answers as people type them: with labels, or run on in one line.

use super::document::Block;

/// Such as `Q3:`, `Q3.` or 【问】 at the start of a line.
pub fn question_label() -> &'static regex::Regex {
    regex!(
        r"^\W*(?:(?i:q|question|[问問][题題]?)\s*[0-9一二三四五六七八九十]*\s*[:：]|[问問Q][题題]?[0-9]*[】\]][:：]?|(?:Q|[问問][题題]?)[0-9]+[.、．])\s*"
    )
}

pub fn answer_label() -> &'static regex::Regex {
    regex!(
        r"^\s*(- )?\W{0,3}(?:(?i:a|answer|答案?|回答|答复|回复)\s*[0-9]*\s*[:：]|(?:答案?|A)[0-9]*[】\]][:：]?|(?:A|答案?)[0-9]+[.、．])(\*\*)?"
    )
}

/// Whether several lines open with a question and go straight on to its answer.
pub fn are_run_on(blocks: &[Block]) -> bool {
    let lines = blocks.iter().filter_map(|block| block.kind.running_text()).flat_map(str::lines);
    let (mut count, mut total) = (0, 0);
    for line in lines.filter(|line| !line.trim().is_empty()) {
        (count, total) = (count + usize::from(opening_question(line).is_some()), total + 1);
    }
    count > 1 && 4 * count > total
}

/// A line, cut before each label in it and after a question that runs on.
pub fn pieces(line: &str, are_run_on: bool) -> Vec<&str> {
    let is_labelled = question_label().is_match(line) || answer_label().is_match(line);
    let mut cuts = vec![0];
    if is_labelled || line.contains(['?', '？']) {
        let ends = regex!(r"[。！？.!?；\s]+").find_iter(line).map(|end| end.end());
        let bare = regex!("【[问答]|[问答][:：]").find_iter(line).map(|label| label.start());
        // 请问： and 回答： hold a label's letters.
        let bare = bare.filter(|at| {
            is_labelled
                && !line[..*at].ends_with(['请', '提', '疑', '询', '顾', '访', '回', '解', '问'])
        });
        let starts = ends
            .filter(|at| is_labelled || line[..*at].trim_end().ends_with(['?', '？']))
            .chain(bare);
        cuts.extend(starts.filter(|at| {
            line[..*at].contains(char::is_alphabetic)
                && (question_label().is_match(&line[*at..])
                    || answer_label().is_match(&line[*at..]))
        }));
    }
    if cuts.len() == 1 && (are_run_on || question_label().is_match(line)) {
        cuts.extend(opening_question(line).filter(|_| !answer_label().is_match(line)));
    }
    cuts.push(line.len());
    cuts.sort_unstable();
    cuts.dedup();
    if line.is_empty() {
        vec![line]
    } else {
        cuts.windows(2).map(|ends| &line[ends[0]..ends[1]]).collect()
    }
}

/// Where a question that opens the line ends, if a statement follows it. A long one is rhetoric.
fn opening_question(line: &str) -> Option<usize> {
    let question = regex!(r"^[^。！!?？]{3,60}[?？]\** ?").find(line)?;
    let rest = line[question.end()..].trim();
    (rest.contains(char::is_alphanumeric)
        && !rest.contains(['?', '？'])
        && !question.as_str().contains("://"))
    .then_some(question.end())
}
