//! A document as a Word file, with real headings, lists and tables.

use std::io::Cursor;

use anyhow::Result;
use comrak::Arena;
use comrak::nodes::{AstNode, ListType, NodeValue};
use office_oxide::docx::write::{DocxWriter, Run};

use crate::text::markdown::{self, MAX_DEPTH};

pub fn write(source: &str) -> Result<Vec<u8>> {
    // XML cannot hold these two, even escaped.
    let source = crate::text::printable(source).replace(['\u{fffe}', '\u{ffff}'], "");
    let (arena, mut writer) = (Arena::new(), DocxWriter::new());
    for node in markdown::parse(&arena, &source).children() {
        add_block(&mut writer, node, String::new(), 0);
    }
    let mut file = Cursor::new(Vec::new());
    writer.write_to(&mut file)?;
    Ok(file.into_inner())
}

/// `marker` leads the block's first paragraph. Numbers are written out, because citations refer to them.
fn add_block<'a>(writer: &mut DocxWriter, node: &'a AstNode<'a>, mut marker: String, depth: usize) {
    match &node.data().value {
        NodeValue::Heading(heading) => {
            _ = writer.add_heading(&markdown::text_of(node), heading.level)
        }
        NodeValue::CodeBlock(code) => _ = writer.add_code_block(code.literal.trim_end()),
        NodeValue::HtmlBlock(html) => _ = writer.add_paragraph(html.literal.trim_end()),
        NodeValue::Table(_) => {
            let rows: Vec<Vec<String>> = node
                .children()
                .map(|row| row.children().map(markdown::text_of).collect())
                .collect();
            let rows: Vec<Vec<&str>> =
                rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
            writer.add_table(&rows);
        }
        NodeValue::List(list) if depth < MAX_DEPTH => {
            for (number, item) in (list.start..).zip(node.children()) {
                let own = if list.list_type == ListType::Ordered {
                    format!("{number}. ")
                } else {
                    "• ".to_owned()
                };
                add_block(writer, item, "\u{3000}".repeat(depth) + &own, depth + 1);
            }
        }
        NodeValue::Item(_) | NodeValue::BlockQuote if depth < MAX_DEPTH => {
            node.children()
                .for_each(|child| add_block(writer, child, std::mem::take(&mut marker), depth + 1));
        }
        _ => {
            let runs: Vec<Run> = [Run::new(marker)]
                .into_iter()
                .chain(node.descendants().filter_map(run_of))
                .collect();
            writer.add_rich_paragraph(&runs);
        }
    }
}

fn run_of<'a>(node: &'a AstNode<'a>) -> Option<Run> {
    let run = Run::new(match &node.data().value {
        NodeValue::Text(text) => text.to_string(),
        NodeValue::Code(code) => code.literal.clone(),
        NodeValue::HtmlInline(html) => html.clone(),
        NodeValue::SoftBreak | NodeValue::LineBreak => " ".to_owned(),
        _ => return None,
    });
    Some(node.ancestors().take(MAX_DEPTH).fold(run, |run, above| match above.data().value {
        NodeValue::Strong(_) => run.bold(),
        NodeValue::Emph(_) => run.italic(),
        _ => run,
    }))
}
