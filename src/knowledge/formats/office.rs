//! Slides and old Word files, from the library's common tree.

use std::collections::BTreeSet;
use std::io::Cursor;

use anyhow::{Context, Result};
use office_oxide::DocumentFormat;
use office_oxide::ir::{self, Element, InlineContent};

use super::package;
use super::styled::{Script, Style};
use crate::knowledge::document::{self, BULLET, Block, Kind};
use crate::knowledge::grid::{Spanning, Table};
use crate::passage::Place;
use crate::text;

/// Speaker's notes and hidden slides are not what an audience sees, and are left out.
pub fn read(bytes: Vec<u8>, format: DocumentFormat) -> Result<Vec<Block>> {
    package::check(&bytes)?;
    let file = office_oxide::Document::from_reader(Cursor::new(bytes), format);
    let sections = file.with_context(|| t!("document.corrupt"))?.to_ir().sections;
    let (mut blocks, mut margins) = (Vec::new(), BTreeSet::new());
    for (number, section) in (1..).zip(sections).filter(|(_, section)| !section.hidden) {
        let place =
            Place { slide: (format != DocumentFormat::Doc).then_some(number), ..Place::default() };
        let edges =
            [&section.header, &section.footer].into_iter().flatten().flat_map(|edge| &edge.content);
        margins.extend(
            edges.filter_map(text_in).chain(section.elements.iter().flat_map(furniture_in)),
        );
        let mut own = blocks_of(&section.elements, place)?;
        // Each slide is a section, so that no passage is cited by another slide's number.
        if place.slide.is_some() && !own.is_empty() {
            let heading = own.iter().position(|block| matches!(block.kind, Kind::Heading { .. }));
            let is_short = own.len() > 1 && text::char_count(&own[0].kind.plain()) <= 30;
            let title = heading.or(is_short.then_some(0)).map(|at| own.remove(at).kind.plain());
            let text = text::one_line(&title.unwrap_or_else(|| format!("#{number}")));
            blocks.push(Kind::Heading { level: 2, text }.at(place));
        }
        blocks.extend(own);
    }
    blocks.extend(margins.into_iter().map(|margin| Kind::Margin(margin).at(Place::default())));
    Ok(blocks)
}

fn text_in(element: &Element) -> Option<String> {
    if let Element::Paragraph(paragraph) = element {
        Some(text_of(&paragraph.content))
    } else {
        None
    }
}

fn furniture_in(element: &Element) -> Vec<String> {
    match element {
        Element::Paragraph(paragraph) if is_furniture(paragraph) => {
            vec![text_of(&paragraph.content)]
        }
        Element::TextBox(frame) => frame.content.iter().flat_map(furniture_in).collect(),
        _ => Vec::new(),
    }
}

fn blocks_of(elements: &[Element], place: Place) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for element in elements {
        match element {
            Element::Heading(heading) => blocks.push(
                Kind::Heading {
                    level: heading.level,
                    text: text::one_line(&text_of(&heading.content)),
                }
                .at(place),
            ),
            Element::Paragraph(paragraph) if !is_furniture(paragraph) => {
                blocks.push(Kind::Paragraph(text_of(&paragraph.content)).at(place))
            }
            Element::List(list) => add_list(list, 0, place, &mut blocks)?,
            Element::Table(table) => blocks.push(Kind::Table(table_of(table, place)?).at(place)),
            Element::TextBox(frame) => blocks.extend(blocks_of(&frame.content, place)?),
            Element::CodeBlock(code) => blocks
                .push(Kind::Code { language: String::new(), text: code.content.clone() }.at(place)),
            _ => {}
        }
    }
    blocks.retain(|block| !block.kind.plain().trim().is_empty());
    Ok(blocks)
}

fn is_furniture(paragraph: &ir::Paragraph) -> bool {
    paragraph
        .placeholder_role
        .as_deref()
        .is_some_and(|role| ["sldNum", "ftr", "hdr", "dt"].contains(&role))
}

fn add_list(list: &ir::List, depth: u8, place: Place, blocks: &mut Vec<Block>) -> Result<()> {
    for (number, item) in (list.start_number.unwrap_or(1)..).zip(&list.items) {
        let marker = if list.ordered { format!("{number}.") } else { BULLET.to_owned() };
        let text = document::cell_text(&blocks_of(&item.content, place)?);
        blocks.extend((!text.is_empty()).then(|| Kind::Item { marker, depth, text }.at(place)));
        if let Some(nested) = &item.nested {
            add_list(nested, depth.saturating_add(1), place, blocks)?;
        }
    }
    Ok(())
}

fn table_of(table: &ir::Table, place: Place) -> Result<Table> {
    let spanning = |cell: &ir::TableCell| {
        let text = document::cell_text(&blocks_of(&cell.content, place)?);
        Ok(Spanning { text, rows: cell.row_span as usize, columns: cell.col_span as usize })
    };
    let rows = table
        .rows
        .iter()
        .map(|row| Ok((place, row.cells.iter().map(spanning).collect::<Result<_>>()?)));
    Table::from_spans(rows.collect::<Result<_>>()?)
}

fn text_of(content: &[InlineContent]) -> String {
    let mut written = String::new();
    for piece in content {
        match piece {
            InlineContent::Text(span) if !span.strikethrough => {
                let (script, font) =
                    (Script::of(span.vertical_align.as_ref()), span.font_name.clone());
                written += &Style { is_struck: false, script, font: font.unwrap_or_default() }
                    .show(&span.text);
                span.hyperlink.iter().for_each(|url| text::add_link(&mut written, url));
            }
            InlineContent::LineBreak => written.push('\n'),
            _ => {}
        }
    }
    written.trim().to_owned()
}
