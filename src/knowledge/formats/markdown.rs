//! Markdown, as people write it and as wikis export it.

use anyhow::{Result, ensure};
use comrak::Arena;
use comrak::nodes::{AstNode, ListDelimType, ListType, NodeValue};
use serde_json::Value;

use super::html;
use crate::knowledge::document::{BULLET, Block, Kind};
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
    let (mut written, mut open_images) = (String::new(), 0);
    for edge in block.traverse() {
        let (Start(node) | End(node)) = edge;
        match (&node.data().value, matches!(edge, Start(_))) {
            (NodeValue::Image(_), opens) => open_images += if opens { 1 } else { -1 },
            _ if open_images > 0 => {}
            (NodeValue::Strong(_), _) => written += "**",
            (NodeValue::Link(link), false) => text::add_link(&mut written, &link.url),
            (_, false) => {}
            (NodeValue::Text(text), _) => written += text,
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
