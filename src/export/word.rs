//! A document as a Word file, with real headings, lists and tables.

use std::io::Cursor;

use anyhow::Result;
use comrak::Arena;
use comrak::nodes::{AstNode, ListType, NodeValue};
use office_oxide::docx::write::{DocxWriter, Run};
use office_oxide::ir;

use crate::text::markdown::{self, MAX_DEPTH};

const HEADER_FILL: [u8; 3] = [0xf1, 0xf4, 0xf7];
const RULE_COLOUR: [u8; 3] = [0xc8, 0xce, 0xd4];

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
        NodeValue::Table(_) => _ = writer.add_ir_table(&table(node)),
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

/// Rows are ruled off and kept whole, under a header that repeats on each page.
fn table<'a>(node: &'a AstNode<'a>) -> ir::Table {
    let rows = node.children().enumerate().map(|(at, row)| ir::TableRow {
        cells: row.children().map(|node| cell(markdown::text_of(node), at == 0)).collect(),
        is_header: at == 0,
        repeat_as_header: at == 0,
        allow_break: false,
        ..Default::default()
    });
    let rule = Some(ir::BorderLine {
        style: ir::BorderStyle::Single,
        color: Some(RULE_COLOUR),
        size: Some(4),
        space: None,
    });
    let border = ir::TableBorder {
        top: rule.clone(),
        bottom: rule.clone(),
        inside_h: rule,
        left: None,
        right: None,
        inside_v: None,
    };
    ir::Table {
        rows: rows.collect(),
        border: Some(border),
        cell_padding_twips: Some(60),
        ..Default::default()
    }
}

fn cell(text: String, is_header: bool) -> ir::TableCell {
    let span = ir::TextSpan { text, bold: is_header, ..Default::default() };
    let paragraph =
        ir::Paragraph { content: vec![ir::InlineContent::Text(span)], ..Default::default() };
    ir::TableCell {
        content: vec![ir::Element::Paragraph(paragraph)],
        col_span: 1,
        row_span: 1,
        background_color: is_header.then_some(HEADER_FILL),
        ..Default::default()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_rules_and_one_header_row() {
        let file = write("| a | b |\n|---|---|\n| 1 | 2 < 3 |\n").unwrap();
        let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
        let xml = std::io::read_to_string(archive.by_name("word/document.xml").unwrap()).unwrap();
        assert!(xml.contains("<w:insideH") && xml.contains("2 &lt; 3"), "{xml}");
        assert_eq!(xml.matches("<w:tblHeader").count(), 1);
    }
}
