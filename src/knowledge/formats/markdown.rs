//! Markdown, as people write it and as wikis export it.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use comrak::Arena;
use comrak::nodes::{AstNode, ListDelimType, ListType, NodeValue};
use serde_json::Value;

use super::html;
use super::styled::Script;
use crate::knowledge::document::{self, BULLET, Block, Kind};
use crate::knowledge::grid::{Origin, Row, Table};
use crate::passage::Place;
use crate::text::{self, markdown, yaml};

const MAX_DEPTH: usize = 100;

pub fn read(source: &str) -> Result<Vec<Block>> {
    let front = regex!(r"\A---[ \t]*\n(?s:(.*?))\n(?:---|\.\.\.)[ \t]*(\n|\z)").captures(source);
    let matter = front
        .as_ref()
        .and_then(|parts| yaml::parse::<Value>(&parts[1]).ok().filter(Value::is_object));
    // Blanked and not removed, so that lines keep their numbers.
    let source = match front.filter(|_| matter.is_some()) {
        Some(parts) => "\n".repeat(parts[0].matches('\n').count()) + &source[parts[0].len()..],
        None => source.to_owned(),
    };
    let source = with_tabs_as_headings(&with_notes_in_place(&source));
    let source =
        regex!(r"(?m)^(:::+.*|\[(?i:toc)\]|> ?\[![A-Za-z]+\][ \t]*)$").replace_all(&source, "");
    let mut blocks = Vec::new();
    add_children(markdown::parse(&Arena::new(), &source), 0, 0, &mut blocks)?;
    if let Some(text) = matter.as_ref().and_then(title_in)
        && blocks.first().is_none_or(|first| first.kind.plain() != text)
    {
        let place = blocks.first().map_or(Place::line(1), |first| first.place);
        blocks.insert(0, Kind::Heading { level: 0, text }.at(place));
    }
    blocks.extend(
        matter.iter().flat_map(labels_in).map(|label| Kind::Margin(label).at(Place::line(1))),
    );
    Ok(blocks)
}

/// A footnote's own line is blanked, so that the others keep their numbers.
fn with_notes_in_place(source: &str) -> String {
    let definition = regex!(r"(?m)^\[\^([^\]\s]+)\]:[ \t]*(.*)$");
    let notes: HashMap<&str, &str> =
        definition.captures_iter(source).map(|parts| parts.extract::<2>().1.into()).collect();
    let (body, mut written, mut copied) = (definition.replace_all(source, ""), String::new(), 0);
    for mark in regex!(r"\[\^([^\]\s]+)\]").captures_iter(&body) {
        if let Some(note) = notes.get(&mark[1]) {
            written += &body[copied..mark.get_match().start()];
            text::add_note(&mut written, note);
            copied = mark.get_match().end();
        }
    }
    written + &body[copied..]
}

/// The tabs of MkDocs, Docusaurus, VuePress and GitBook. MkDocs indents what a tab holds.
fn with_tabs_as_headings(source: &str) -> String {
    let tab = regex!(
        r#"^(?:=== "(.+)"|\s*<Tab(?:Item)?\b.*\b(?:label|title)="([^"]+)".*>|(?:@|:::+ ?)tab (.+)|\{% tab title="(.+)" %\})\s*$"#
    );
    let mut is_indented = false;
    let line = |line: &str| {
        let label = tab.captures(line).and_then(|parts| parts.iter().skip(1).flatten().next());
        is_indented =
            line.starts_with("=== ") || is_indented && (line.is_empty() || line.starts_with(' '));
        match label {
            Some(label) => format!("###### {}\n", label.as_str()),
            None if regex!(r"^(\s*</?Tab(s|Item|)\b.*>|\{% (end)?tabs? %\})\s*$")
                .is_match(line) =>
            {
                "\n".to_owned()
            }
            None => {
                format!("{}\n", line.strip_prefix("    ").filter(|_| is_indented).unwrap_or(line))
            }
        }
    };
    source.lines().map(line).collect()
}

/// The front matter's values, and the keys that it switches on: `visibility: internal`, `private: true`.
fn labels_in(matter: &Value) -> Vec<String> {
    let labels = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) => vec![key.replace('_', " ")],
        Value::Bool(false) if key == "public" => vec!["private".to_owned()],
        Value::String(label) => vec![label.clone()],
        Value::Array(tags) => {
            tags.iter().filter_map(|tag| Some(tag.as_str()?.to_owned())).collect()
        }
        _ => Vec::new(),
    };
    let fields = matter.as_object().into_iter().flatten();
    fields
        .filter(|(key, _)| !["title", "description", "author"].contains(&key.as_str()))
        .flat_map(labels)
        .collect()
}

/// The title with any other names that the page goes by.
fn title_in(matter: &Value) -> Option<String> {
    let aliases = matter["aliases"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let names =
        matter["title"].as_str().into_iter().chain(aliases.filter(|alias| !alias.starts_with('/')));
    Some(text::one_line(&names.collect::<Vec<_>>().join(" / "))).filter(|title| !title.is_empty())
}

fn add_children<'a>(
    parent: &'a AstNode<'a>,
    depth: usize,
    list_depth: u8,
    blocks: &mut Vec<Block>,
) -> Result<()> {
    ensure!(depth <= MAX_DEPTH, t!("document.too_deep", limit = MAX_DEPTH));
    for node in parent.children() {
        let place = place_of(node);
        let kind = match (&node.data().value, &parent.data().value) {
            (NodeValue::Heading(heading), _) => Kind::Heading {
                level: heading.level,
                text: text::one_line(&inline_text(node).replace("**", "")),
            },
            (NodeValue::Paragraph, NodeValue::Item(item)) if node.previous_sibling().is_none() => {
                let marker = match (item.list_type, item.delimiter) {
                    (ListType::Bullet, _) => BULLET.to_owned(),
                    (_, ListDelimType::Period) => format!("{}.", item.start),
                    (_, ListDelimType::Paren) => format!("{})", item.start),
                };
                Kind::Item { marker, depth: list_depth - 1, text: inline_text(node) }
            }
            (NodeValue::Paragraph, _) => Kind::Paragraph(inline_text(node)),
            // Chinese paragraphs are often indented.
            (NodeValue::CodeBlock(code), _)
                if !code.fenced && code.literal.starts_with(text::is_han) =>
            {
                Kind::Paragraph(code.literal.clone())
            }
            (NodeValue::CodeBlock(code), _) => Kind::Code {
                language: code.info.split_whitespace().next().unwrap_or_default().to_owned(),
                text: code.literal.clone(),
            },
            (NodeValue::Table(_), _) => {
                let cells = |row: &'a AstNode<'a>| {
                    row.children().map(|cell| inline_text(cell).replace("**", ""))
                };
                let rows = node.children().map(|row| Row::of(place_of(row), cells(row)));
                Kind::Table(Table { rows: rows.collect(), origin: Origin::Headed })
            }
            (NodeValue::HtmlBlock(block), _) => {
                blocks.extend(html_blocks(&block.literal, place)?);
                continue;
            }
            (other, _) => {
                add_children(
                    node,
                    depth + 1,
                    list_depth + u8::from(matches!(other, NodeValue::List(_))),
                    blocks,
                )?;
                continue;
            }
        };
        blocks.extend((!kind.plain().trim().is_empty()).then(|| kind.at(place)));
    }
    Ok(())
}

/// Markdown that follows a tag with no blank line between is still in the tag's block.
fn html_blocks(source: &str, place: Place) -> Result<Vec<Block>> {
    let with_breaks = if source.contains("<t") || source.contains("<pre") {
        source.into()
    } else {
        source.replace('\n', "<br>")
    };
    let mut blocks = html::read(&with_breaks, place)?;
    for block in &mut blocks {
        if let Kind::Paragraph(text) | Kind::Item { text, .. } = &mut block.kind {
            *text = regex!(r"\*\*|!\[[^\]]*\]\([^)]*\)").replace_all(text, "").into_owned();
        }
    }
    Ok(blocks)
}

fn place_of(node: &AstNode) -> Place {
    Place::line(node.data().sourcepos.start.line as u32)
}

/// Keeps code spans, the targets of links, and bold that covers a whole line.
fn inline_text<'a>(block: &'a AstNode<'a>) -> String {
    use comrak::arena_tree::NodeEdge::{End, Start};
    let (mut written, mut script, mut picture_start) = (String::new(), Script::Baseline, None);
    for edge in block.traverse() {
        let (Start(node) | End(node)) = edge;
        match (&node.data().value, matches!(edge, Start(_))) {
            (NodeValue::Image(_), true) => picture_start = picture_start.or(Some(written.len())),
            (NodeValue::Image(image), false) => {
                let description = written.split_off(picture_start.take().unwrap_or(written.len()));
                // Inside a link it is a badge or a button.
                if !node
                    .parent()
                    .is_some_and(|outer| matches!(outer.data().value, NodeValue::Link(_)))
                {
                    written += &document::picture(&description, &image.url);
                }
            }
            (NodeValue::Strong(_), _) => written += "**",
            (NodeValue::Link(link), false) => text::add_link(&mut written, &link.url),
            (_, false) => {}
            (NodeValue::Text(text), _) => written += &script.apply(text),
            (NodeValue::HtmlInline(tag), _) if tag == "<sup>" => script = Script::Raised,
            (NodeValue::HtmlInline(tag), _) if tag == "<sub>" => script = Script::Lowered,
            (NodeValue::HtmlInline(tag), _) if tag.starts_with("</su") => script = Script::Baseline,
            (NodeValue::HtmlInline(tag), _) if tag.starts_with("<img") => {
                written +=
                    &document::cell_text(&html::read(tag, Place::default()).unwrap_or_default());
            }
            (NodeValue::Code(code), _) => written += &format!("`{}`", code.literal),
            (NodeValue::SoftBreak | NodeValue::LineBreak, _) => written.push('\n'),
            (NodeValue::HtmlInline(tag), _) if tag.starts_with("<br") => written.push('\n'),
            (NodeValue::HtmlInline(tag), _)
                if regex!("(?i)^</?(s|del|strike)[ >]").is_match(tag) =>
            {
                written += "~~";
            }
            // `<name>` is more likely a placeholder than a tag.
            (NodeValue::HtmlInline(tag), _) if !is_tag(tag) => written += tag,
            _ => {}
        }
    }
    let written = regex!(r"!\[\[[^\]]*\]\]|~~[^~\n]+~~").replace_all(&written, "");
    let written = regex!(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]").replace_all(&written, "$1");
    let line = |line: &str| {
        if regex!(r"^\*\*[^*]+\*\*$").is_match(line) {
            line.to_owned()
        } else {
            regex!(r"\*\*([^*`]+)\*\*").replace_all(line, "$1").into_owned()
        }
    };
    written.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}

fn is_tag(tag: &str) -> bool {
    regex!(r"(?i)^<(/|!|\S+\s.*=|(a|b|i|u|s|p|em|li|ul|ol|div|span|font|strong|sub|sup|kbd|mark|code|small|center)>)").is_match(tag)
}
