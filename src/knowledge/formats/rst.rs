//! reStructuredText: titles, paragraphs, code, admonitions and its three usual kinds of table.

use unicode_width::UnicodeWidthChar;

use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::{Origin, Row, Table};
use crate::passage::Place;

pub fn read(source: &str) -> Vec<Block> {
    let lines: Vec<&str> = source.lines().map(str::trim_end).collect();
    let (mut blocks, mut adornments, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(line) = lines.get(at) {
        let place = Place::line(at as u32 + 1);
        let paragraph: Vec<&str> =
            lines[at..].iter().copied().take_while(|line| !line.is_empty()).collect();
        let mut add = |kind: Kind| blocks.push(kind.at(place));
        if let Some((adornment, text, line_count)) = title(&paragraph) {
            // Levels follow the order in which adornments first appear.
            if !adornments.contains(&adornment) {
                adornments.push(adornment);
            }
            let level =
                1 + adornments.iter().take_while(|known| **known != adornment).count().min(8);
            add(Kind::Heading { level: level as u8, text: inline(text) });
            at += line_count;
        } else if let Some(rest) =
            line.trim_start().strip_prefix("..").filter(|rest| !rest.starts_with('.'))
        {
            let body = indented(&lines[at + 1..], line);
            directive(rest.trim(), body, place).into_iter().for_each(add);
            at += 1 + body.len();
        } else if regex!(r"^\s*(\+[-=+]+\+|=+( +=+)+)$").is_match(line) {
            add(Kind::Table(drawn_table(&paragraph, place)));
            at += paragraph.len();
        } else {
            let text = paragraph.join("\n");
            add(Kind::Paragraph(inline(&text.replace("::", ":"))));
            at += paragraph.len().max(1);
            if text.ends_with("::") {
                let body = indented(&lines[at..], line);
                add(Kind::Code { language: String::new(), text: dedented(body) });
                at += body.len();
            }
        }
    }
    blocks
}

/// Its adornment, its text, and the number of lines that it takes.
fn title<'a>(lines: &[&'a str]) -> Option<((char, bool), &'a str, usize)> {
    let adornment = |line: &str| {
        let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
        (line.len() >= 3 && line.chars().all(|c| c == mark)).then_some(mark)
    };
    match lines {
        [over, text, under, ..] if adornment(over).is_some() && over == under => {
            Some(((adornment(over)?, true), text.trim(), 3))
        }
        [text, under, ..] => Some(((adornment(under)?, false), text.trim(), 2)),
        _ => None,
    }
}

fn directive(head: &str, body: &[&str], place: Place) -> Vec<Kind> {
    // Without `::` it is a comment or the target of a link.
    let Some((name, argument)) = head.split_once("::") else { return Vec::new() };
    let options = body.iter().take_while(|line| line.trim_start().starts_with(':')).count();
    let (argument, text) = (argument.trim(), dedented(&body[options..]));
    match name.trim() {
        "code" | "code-block" | "sourcecode" => {
            vec![Kind::Code { language: argument.to_owned(), text }]
        }
        "list-table" => {
            let cells = |row: &str| {
                regex!(r"(?m)^ *- ?")
                    .split(row)
                    .skip(1)
                    .map(|cell| inline(cell.trim()))
                    .collect::<Vec<_>>()
            };
            let rows =
                regex!(r"(?m)^\* ").split(&text).skip(1).map(|row| Row::of(place, cells(row)));
            vec![
                Kind::Paragraph(argument.to_owned()),
                Kind::Table(Table { rows: rows.collect(), origin: Origin::Drawn }),
            ]
        }
        "image" | "figure" | "toctree" | "contents" | "include" | "literalinclude" | "index"
        | "meta" | "raw" | "highlight" => Vec::new(),
        name if name.starts_with('|') => Vec::new(),
        _ => vec![Kind::Paragraph(inline(format!("{argument}\n{text}").trim()))],
    }
}

fn drawn_table(lines: &[&str], first: Place) -> Table {
    let is_rule = |line: &str| line.chars().all(|c| "+-=".contains(c) || c.is_whitespace());
    let starts: Vec<usize> = regex!("=+").find_iter(lines[0]).map(|rule| rule.start()).collect();
    let mut rows: Vec<Row> = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !is_rule(line)) {
        let is_grid = line.trim_start().starts_with('|');
        let mut cells = vec![String::new(); starts.len().max(1)];
        if is_grid {
            cells = line.trim().trim_matches('|').split('|').map(str::to_owned).collect();
        } else {
            let mut column = 0;
            for c in line.chars() {
                cells[starts.partition_point(|start| *start <= column).saturating_sub(1)].push(c);
                column += c.width().unwrap_or(0);
            }
        }
        let wraps = !is_rule(lines[at - 1]) && (is_grid || cells[0].trim().is_empty());
        let cells = cells.iter().map(|cell| inline(cell.trim()));
        match rows.last_mut().filter(|_| wraps) {
            Some(above) => above.cells.iter_mut().zip(cells).for_each(|(cell, more)| {
                cell.text = crate::text::unwrapped(&format!("{}\n{more}", cell.text))
            }),
            None => rows.push(Row::of(first.lines_down(at as u32), cells)),
        }
    }
    Table { rows, origin: Origin::Drawn }
}

/// The lines that belong to `opener`, being indented further.
fn indented<'a>(lines: &'a [&'a str], opener: &str) -> &'a [&'a str] {
    &lines
        [..lines.iter().take_while(|line| line.is_empty() || indent(line) > indent(opener)).count()]
}

fn dedented(lines: &[&str]) -> String {
    let least =
        lines.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    lines
        .iter()
        .map(|line| line.get(least..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n")
        .trim_matches('\n')
        .to_owned()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn inline(text: &str) -> String {
    let text = regex!(r"`([^`<]+?)\s*<(https?://[^>]+)>`_+").replace_all(text, "$1 ($2)");
    let text = regex!(r":[\w:-]+:`([^`<]+?)\s*(?:<[^>]*>)?`|`([^`]+)`_+|\*\*([^*\n]+)\*\*")
        .replace_all(&text, "$1$2$3");
    regex!(r"(?m)^( *)#\. ").replace_all(&text.replace("``", "`"), "$1- ").into_owned()
}
