//! Structure that people type where they could have marked it: numbers, bullets, chapter titles,
//! a line in bold. It is the same in every format, so it is recognised once, on the model.

use super::document::{BULLET, Block, Kind};
use super::questions::{self, question_label};
use crate::passage::Place;
use crate::text;

/// A longer line that ends in a question mark is prose, not an entry's question.
const MAX_QUESTION_CHARS: usize = 100;
/// After an answer with no full stop, a longer line is the rest of that answer.
const MAX_NEXT_QUESTION_CHARS: usize = 60;
/// Below every level that a document marks for itself.
pub const BOLD_LEVEL: u8 = 9;

pub fn recognise(blocks: Vec<Block>) -> Vec<Block> {
    let (mut found, are_run_on) = (Vec::new(), questions::are_run_on(&blocks));
    for Block { kind, place, .. } in blocks {
        match kind {
            Kind::Paragraph(text) => add_lines(&text, place, None, are_run_on, &mut found),
            Kind::Item { marker, depth, text } => {
                add_lines(&text, place, Some((marker, depth)), are_run_on, &mut found)
            }
            other => found.push(other.at(place)),
        }
    }
    free_bulleted_questions(&mut found);
    promote_title(&mut found);
    found
}

fn add_lines(
    text: &str,
    first: Place,
    mut item: Option<(String, u8)>,
    are_run_on: bool,
    found: &mut Vec<Block>,
) {
    let mut is_open = false;
    let pieces = (0..).zip(text.lines()).flat_map(|(offset, line)| {
        questions::pieces(line, are_run_on).into_iter().map(move |piece| (offset, piece))
    });
    for (offset, line) in pieces {
        let (place, trimmed) = (first.lines_down(offset), line.trim());
        if trimmed.is_empty() || regex!(r"^(-{3,}|={3,}|\*{3,}|_{3,})$").is_match(trimmed) {
            is_open = false;
            continue;
        }
        let open = found.last_mut().filter(|_| is_open).and_then(|block| match &mut block.kind {
            Kind::Paragraph(text) | Kind::Item { text, .. } => Some(text),
            _ => None,
        });
        let marked =
            item.take().map(|(marker, depth)| Kind::Item { marker, depth, text: trimmed.into() });
        match (marked.or_else(|| heading(trimmed)).or_else(|| list_item(line)), open) {
            (Some(kind), _) => found.push(kind.at(place)),
            (None, Some(above)) if !opens_entry(trimmed, above) => {
                *above += &format!("\n{trimmed}")
            }
            (None, _) => found.push(Kind::Paragraph(trimmed.into()).at(place)),
        }
        is_open = true;
    }
}

/// In wrapped text, a line may end in a question mark by chance.
fn opens_entry(line: &str, above: &str) -> bool {
    let is_after_answer =
        above.contains('\n') && asks(above) && text::char_count(line) <= MAX_NEXT_QUESTION_CHARS;
    question_label().is_match(line)
        || is_question(line)
            && (above.ends_with(['。', '.', '！', '!', '）', '?', '？']) || is_after_answer)
}

pub fn heading(line: &str) -> Option<Kind> {
    let titled =
        |level, text: &str| Kind::Heading { level, text: text.trim_matches(['*', ' ']).into() };
    if let Some(parts) = regex!(r"^(#{1,6})\s+(\S.{0,189}?)(\s+#+)?$").captures(line) {
        return Some(titled(parts[1].len() as u8, &parts[2]));
    }
    let bare = line.trim_matches('*');
    if let Some(level) =
        chapter_level(bare).filter(|_| regex!("^[^。，；：？?]{3,30}$").is_match(bare))
    {
        return Some(titled(level, bare));
    }
    regex!(r"^(\*\*[^*。，；：:？?.!]{1,30}\*\*|【[^】。，]{2,20}】)$")
        .is_match(line)
        .then(|| titled(BOLD_LEVEL, line))
}

/// The level that a heading's own number gives it.
pub fn chapter_level(line: &str) -> Option<u8> {
    let number = regex!(
        r"^(?:(?<part>第\s*[0-9一二三四五六七八九十]+\s*[章篇][\s.、])|(?<section>第[0-9一二三四五六七八九十]+[节節]\s)|[一二三四五六七八九十]+、)"
    );
    number.captures(line).map(|parts| match (parts.name("part"), parts.name("section")) {
        (Some(_), _) => 2,
        (_, Some(_)) => 3,
        _ => 4,
    })
}

pub fn list_item(line: &str) -> Option<Kind> {
    // Not `3.5 kg`.
    let item = regex!(concat!(
        r"^(?<indent>[ \t]*)\u{3000}*(?<bold>\*\*)?(?:(?<bullet>[-*+] |[•●▪■◆·‧○◦])",
        r"|(?<dotted>[0-9]{1,4}) ?\.(?<first>[^0-9].*)$",
        r"|(?<marker>[(（]?[0-9]{1,4}[)）]|[0-9]{1,4}[．、]|[(（][一二三四五六七八九十]+[)）]|[①-⑳]",
        r"|第[0-9一二三四五六七八九十百零]+[条條步]))[\s:：]*(?<text>.*)$",
    ))
    .captures(line)?;
    let part = |name| item.name(name).map_or("", |part| part.as_str());
    let marker = match (part("dotted"), part("marker")) {
        ("", "") => BULLET.to_owned(),
        ("", marker) => marker.to_owned(),
        (number, _) => format!("{number}."),
    };
    let text = format!("{}{}{}", part("bold"), part("first").trim(), part("text"));
    let depth = u8::from(part("indent").replace('\t', "  ").len() >= 2);
    (!text.is_empty()).then_some(Kind::Item { marker, depth, text })
}

/// Whether its first line is a question that the rest would answer.
pub fn asks(text: &str) -> bool {
    text.lines().next().is_some_and(|line| question_label().is_match(line) || is_question(line))
}

fn is_question(line: &str) -> bool {
    line.trim_end_matches(['*', ' ', '\u{3000}']).ends_with(['?', '？'])
        && text::char_count(line) <= MAX_QUESTION_CHARS
}

/// Bullets that ask are a checklist, unless several have an answer under them.
fn free_bulleted_questions(blocks: &mut [Block]) {
    let is_bullet = |block: &Block| matches!(&block.kind, Kind::Item { marker, depth: 0, .. } if marker == BULLET);
    let question = |block: &Block| match &block.kind {
        Kind::Item { text, .. } if is_bullet(block) && asks(text) => Some(text.clone()),
        _ => None,
    };
    let is_answered = |at: &usize| {
        let is_answer =
            |next: &Block| !is_bullet(next) && !matches!(next.kind, Kind::Heading { .. });
        question(&blocks[*at])
            .is_some_and(|text| text.contains('\n') || blocks.get(at + 1).is_some_and(is_answer))
    };
    let answered: Vec<usize> = (0..blocks.len()).filter(is_answered).collect();
    for at in answered.iter().filter(|_| answered.len() > 1) {
        blocks[*at].kind = Kind::Paragraph(question(&blocks[*at]).unwrap_or_default());
    }
}

/// A short first line above entries or chapters is the title.
fn promote_title(blocks: &mut [Block]) {
    let [first, second, ..] = blocks else { return };
    let is_below_title = match &second.kind {
        Kind::Paragraph(text) => asks(text) || text::char_count(text) > 40,
        Kind::Heading { level, .. } => *level > 1,
        Kind::Item { marker, .. } => marker != BULLET,
        _ => false,
    };
    let title = match &first.kind {
        Kind::Paragraph(text) if is_below_title => text,
        Kind::Heading { level: BOLD_LEVEL, text } => text,
        _ => return,
    };
    if regex!(r"^[^。，：:.,?？\n]{1,40}$").is_match(title) {
        first.kind = Kind::Heading { level: 0, text: title.clone() };
    }
}
