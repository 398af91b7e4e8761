//! DOCX, from the library's own tree, which keeps the numbering and merged cells.

use std::io::Cursor;

use anyhow::{Context, Result};
use office_oxide::docx::table::MergeType;
use office_oxide::docx::{
    self, BlockElement, DocxDocument, HyperlinkTarget, Paragraph, ParagraphContent, Run, RunContent,
};

use super::numbering::Counters;
use super::{hidden, package};
use crate::knowledge::document::{self, Block, Kind};
use crate::knowledge::grid::{self, Cell, Row, Table};
use crate::passage::Place;
use crate::text;

pub fn read(bytes: Vec<u8>) -> Result<Vec<Block>> {
    package::check(&bytes)?;
    let watermarks = watermarks(&bytes);
    let file =
        DocxDocument::from_reader(Cursor::new(bytes)).with_context(|| t!("document.corrupt"))?;
    let mut walker = Walker { file: &file, counters: Counters::default() };
    let mut blocks = walker.blocks(&file.body.elements)?;
    for note in file.footnotes.iter().chain(&file.endnotes) {
        blocks.extend(walker.blocks(&note.content)?);
    }
    let edges = file
        .headers_footers
        .iter()
        .map(|edge| Ok(document::cell_text(&walker.blocks(&edge.content)?)));
    for margin in edges.collect::<Result<Vec<_>>>()?.into_iter().chain(watermarks) {
        blocks.push(Kind::Margin(margin).at(Place::default()));
    }
    Ok(blocks)
}

/// Word draws a watermark as a shape in each of its three headers, with the words in an attribute.
fn watermarks(bytes: &[u8]) -> Vec<String> {
    let mut found = Vec::new();
    for header in ["word/header1.xml", "word/header2.xml", "word/header3.xml"] {
        // A document need not have that header.
        let _ = hidden::each_element(bytes, header, |element| {
            found.extend(hidden::attribute(element, "string"))
        });
    }
    found
}

struct Walker<'a> {
    file: &'a DocxDocument,
    counters: Counters,
}

impl Walker<'_> {
    fn blocks(&mut self, elements: &[BlockElement]) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for element in elements {
            match element {
                BlockElement::Table(table) => blocks.extend(self.table(table)?),
                BlockElement::Paragraph(paragraph) => {
                    blocks.extend(self.paragraph(paragraph).map(|kind| kind.at(Place::default())));
                    // A text box follows the paragraph that it is anchored in, and does not cut it.
                    for content in runs(paragraph).flat_map(|run| &run.content) {
                        if let RunContent::TextBox(inside) = content {
                            blocks.extend(self.blocks(inside)?);
                        }
                    }
                }
            }
        }
        Ok(blocks)
    }

    fn paragraph(&mut self, paragraph: &Paragraph) -> Option<Kind> {
        let (styles, own) = (self.file.styles.as_ref(), paragraph.properties.as_ref());
        let properties = styles
            .map(|styles| styles.effective_paragraph_properties(own))
            .or(own.cloned())
            .unwrap_or_default();
        let style_id = own.and_then(|own| own.style_id.as_deref());
        let style = style_id
            .and_then(|id| styles?.styles.get(id)?.name.as_deref())
            .or(style_id)
            .unwrap_or_default()
            .to_lowercase();
        let list = properties.numbering_ref.as_ref().zip(self.file.numbering.as_ref());
        let marker = list.and_then(|(list, definitions)| {
            Some((self.counters.next(definitions, list.num_id, list.ilvl)?, list.ilvl))
        });
        let text = self.text(paragraph, style_id);
        if text.is_empty() || style.starts_with("toc") {
            return None;
        }
        let by_name =
            regex!("^heading ?([1-9])$").captures(&style).and_then(|parts| parts[1].parse().ok());
        let outlined = properties.outline_level.filter(|level| *level < 9).map(|level| level + 1);
        // Whole paragraphs are sometimes given a heading's style.
        let level = (style == "title")
            .then_some(0)
            .or(by_name)
            .or(outlined)
            .filter(|_| text::char_count(&text) <= 100 && !text.ends_with('。'));
        let is_bold = |run: &Run| run.properties.as_ref().is_some_and(|own| own.bold == Some(true));
        let has_words = |run: &&Run| {
            run.content
                .iter()
                .any(|content| matches!(content, RunContent::Text(text) if !text.trim().is_empty()))
        };
        let emphasised = || {
            if runs(paragraph).filter(has_words).all(is_bold) && !text.contains('\n') {
                format!("**{text}**")
            } else {
                text.clone()
            }
        };
        Some(match (level, marker) {
            (Some(level), Some((marker, _))) => {
                Kind::Heading { level, text: text::one_line(&format!("{marker} {text}")) }
            }
            (Some(level), None) => Kind::Heading { level, text: text::one_line(&text) },
            (None, Some((marker, depth))) => Kind::Item { marker, depth, text: emphasised() },
            (None, None) => Kind::Paragraph(emphasised()),
        })
    }

    fn text(&self, paragraph: &Paragraph, style_id: Option<&str>) -> String {
        let is_hidden = |run: &Run| match &self.file.styles {
            Some(styles) => styles.effective_hidden(style_id, run.properties.as_ref()),
            None => run.properties.as_ref().is_some_and(|own| own.hidden == Some(true)),
        };
        let mut written = String::new();
        for content in &paragraph.content {
            // Struck-out text has been withdrawn, and would read as if it held.
            let is_struck = |run: &Run| {
                run.properties
                    .as_ref()
                    .is_some_and(|own| own.strike == Some(true) || own.dstrike == Some(true))
            };
            for piece in runs_in(content)
                .iter()
                .filter(|run| !is_hidden(run) && !is_struck(run))
                .flat_map(|run| &run.content)
            {
                written += match piece {
                    RunContent::Text(text) => text,
                    RunContent::Break(_) => "\n",
                    RunContent::Tab => " ",
                    RunContent::FormField(field) => {
                        field.display_text.as_deref().unwrap_or_default()
                    }
                    _ => "",
                };
            }
            if let ParagraphContent::Hyperlink(link) = content
                && let HyperlinkTarget::External(url) = &link.target
            {
                text::add_link(&mut written, url);
            }
        }
        written.trim().to_owned()
    }

    fn table(&mut self, table: &docx::Table) -> Result<Vec<Block>> {
        // A table of one cell is a frame around ordinary text.
        if let [row] = &table.rows[..]
            && let [cell] = &row.cells[..]
        {
            return self.blocks(&cell.content);
        }
        let (mut rows, mut cell_count): (Vec<Row>, usize) = (Vec::new(), 0);
        for row in &table.rows {
            let mut cells: Vec<Cell> = Vec::new();
            for cell in row
                .cells
                .iter()
                .filter(|cell| cell.properties.as_ref().is_none_or(|own| !own.deleted))
            {
                let own = cell.properties.as_ref();
                let joins_above =
                    own.is_some_and(|own| own.vertical_merge == Some(MergeType::Continue));
                let text = match rows.last().filter(|_| joins_above) {
                    Some(above) => above.text(cells.len()).to_owned(),
                    None => document::cell_text(&self.blocks(&cell.content)?),
                };
                let span = own.and_then(|own| own.grid_span).unwrap_or(1).max(1) as usize;
                cell_count += span;
                grid::check_cell_count(cell_count)?;
                cells.extend((0..span).map(|offset| Cell {
                    text: text.clone(),
                    joins_left: offset > 0,
                    joins_above,
                }));
            }
            rows.push(Row { cells, ..Row::default() });
        }
        let caption =
            table.properties.as_ref().and_then(|own| own.caption.clone()).map(Kind::Paragraph);
        let kinds = caption.into_iter().chain([Kind::Table(Table { rows, ..Table::default() })]);
        Ok(kinds.map(|kind| kind.at(Place::default())).collect())
    }
}

fn runs(paragraph: &Paragraph) -> impl Iterator<Item = &Run> {
    paragraph.content.iter().flat_map(runs_in)
}

fn runs_in(content: &ParagraphContent) -> &[Run] {
    match content {
        ParagraphContent::Run(run) => std::slice::from_ref(run),
        ParagraphContent::Hyperlink(link) => &link.runs,
    }
}
