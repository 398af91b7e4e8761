//! Recognises a text's structure line by line: Markdown's, and that of plain manuals and FAQs.

use std::ops::Range;

use crate::text;

/// A longer line that ends in a question mark is prose, not an entry's question.
const MAX_QUESTION_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: Kind,
    /// Indexes into the text's lines.
    pub lines: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Heading {
        level: usize,
        title: String,
    },
    Code,
    /// The first line is the header and the second its rule.
    Table,
    Paragraph,
    /// A paragraph that opens with a number or a question.
    Entry {
        numbering: Option<Numbering>,
        asks: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbering {
    /// The punctuation after the number, which tells a list from the lists inside it.
    pub style: char,
    pub number: u32,
}

pub fn parse(lines: &[&str]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let count_while = |from: usize, keep: &dyn Fn(&str) -> bool| {
            lines[from..].iter().take_while(|line| keep(line)).count()
        };
        let next = lines.get(at + 1).copied().unwrap_or_default();
        let open = blocks.last_mut().filter(|block| {
            block.lines.end == at && matches!(block.kind, Kind::Paragraph | Kind::Entry { .. })
        });
        let (kind, line_count) = if line.trim().is_empty() || is_rule(line) {
            at += 1;
            continue;
        } else if let Some(fence) = regex!("^\\s*(`{3,}|~{3,})[^`]*$").captures(line) {
            let inside = count_while(at + 1, &|line| !line.trim_start().starts_with(&fence[1]));
            (Kind::Code, (inside + 2).min(lines.len() - at))
        } else if let Some(heading) = heading(line) {
            (heading, 1)
        } else if open.is_none()
            && regex!(r"^(={3,}|-{3,})\s*$").is_match(next)
            && text::char_count(line) <= 40
        {
            let level = if next.starts_with('=') { 1 } else { 2 };
            (Kind::Heading { level, title: line.trim().to_owned() }, 2)
        } else if line.contains('|')
            && regex!(r"^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?$").is_match(next.trim_end())
        {
            (Kind::Table, count_while(at, &|line| line.contains('|')))
        } else if let Some(entry) =
            entry(line, at.checked_sub(1).filter(|_| open.is_some()).map(|above| lines[above]))
        {
            (entry, 1)
        } else if let Some(open) = open {
            at += 1;
            open.lines.end = at;
            continue;
        } else {
            (Kind::Paragraph, 1)
        };
        blocks.push(Block { kind, lines: at..at + line_count });
        at += line_count;
    }
    blocks
}

fn is_rule(line: &str) -> bool {
    regex!(r"^\s*(-{3,}|={3,}|\*{3,})\s*$").is_match(line)
}

fn heading(line: &str) -> Option<Kind> {
    let titled = |level, title: &str| Kind::Heading {
        level,
        title: title.trim_matches(['*', ' ']).to_owned(),
    };
    if let Some(parts) = regex!(r"^ {0,3}(#{1,6})\s+(\S.{0,189}?)(\s+#+)?\s*$").captures(line) {
        return Some(titled(parts[1].len(), &parts[2]));
    }
    let chapter = regex!(
        r"^\s*(第[0-9一二三四五六七八九十]+[章节]\s|[一二三四五六七八九十]+、)[^。，；：？?]{1,24}$"
    );
    chapter.is_match(line).then(|| titled(if line.contains("节 ") { 3 } else { 2 }, line.trim()))
}

/// `above` is the line before, if no blank line separates them.
fn entry(line: &str, above: Option<&str>) -> Option<Kind> {
    let labelled = regex!(r"^\W*(?i:q|问|问题)\s*[0-9]*\s*[:：]").is_match(line);
    let asks = labelled || is_question(line);
    // Not `3.5 kg`, and not an indented step.
    let numbered =
        regex!(r"^ ?(?:\*\*)?[(（第]?([0-9]{1,4})(\.[^0-9]|．|、|\)|）|条)").captures(line);
    let numbering = numbered.and_then(|parts| {
        Some(Numbering { number: parts[1].parse().ok()?, style: parts[2].chars().next()? })
    });
    let is_article = regex!(r"^第[一二三四五六七八九十百零]+条").is_match(line);
    // In wrapped text, a line may end in a question mark by chance.
    let follows_a_full_stop =
        above.is_none_or(|above| above.trim_end().ends_with(['。', '.', '！', '!', '）']));
    let opens = numbering.is_some()
        || labelled
        || is_article
        || asks && follows_a_full_stop && !line.starts_with(['-', ' ']);
    opens.then_some(Kind::Entry { numbering, asks })
}

pub fn is_question(line: &str) -> bool {
    line.trim_end_matches(['*', ' ', '\u{3000}']).ends_with(['?', '？'])
        && text::char_count(line) <= MAX_QUESTION_CHARS
}

/// The cells of one line of a Markdown table.
pub fn table_cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let inner = line.strip_prefix('|').unwrap_or(line);
    let cells = regex!(r"((?:\\.|[^|\\])*)(?:\||$)").captures_iter(inner);
    cells.map(|cell| cell[1].replace("\\|", "|").replace("<br>", " ").trim().to_owned()).collect()
}
