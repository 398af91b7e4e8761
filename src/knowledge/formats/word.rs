//! DOCX, from the library's own tree, which keeps the numbering and merged cells.

use std::io::Cursor;

use anyhow::{Context, Result};
use office_oxide::docx::table::MergeType;
use office_oxide::docx::{
    self, BlockElement, DocxDocument, HyperlinkTarget, Paragraph, ParagraphContent, Run,
    RunContent, VerticalAlign,
};

use super::numbering::Counters;
use super::styled::{Script, Style};
use super::{package, respelling, xml};
use crate::knowledge::document::{self, Block, Kind, UNSEEN};
use crate::knowledge::grid::{self, Cell, Row, Table};
use crate::passage::Place;
use crate::text;

pub fn read(bytes: Vec<u8>) -> Result<Vec<Block>> {
    package::check(&bytes)?;
    let corrupt = || t!("document.corrupt");
    let watermarks = watermarks(&bytes).with_context(corrupt)?;
    let bytes = respelling::respelt(bytes).with_context(corrupt)?;
    let file = DocxDocument::from_reader(Cursor::new(bytes)).with_context(corrupt)?;
    let mut walker = Walker { file: &file, counters: Counters::default() };
    let mut blocks = walker.blocks(&file.body.elements)?;
    let edges = file
        .headers_footers
        .iter()
        .map(|edge| Ok(document::cell_text(&walker.blocks(&edge.content)?)));
    for margin in edges.collect::<Result<Vec<_>>>()?.into_iter().chain(watermarks) {
        blocks.push(Kind::Margin(margin).at(Place::default()));
    }
    Ok(blocks)
}

/// Word draws a watermark as a shape in a header, with the words in an attribute.
fn watermarks(bytes: &[u8]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for header in xml::parts_in(bytes, "word/header")? {
        xml::each_element(bytes, &header, |_, element| {
            found.extend(xml::attribute(element, "string"))
        })?;
    }
    Ok(found)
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
        let text = self.text(paragraph, true);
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

    /// `has_notes` is false inside a note, which may not refer to another.
    fn text(&self, paragraph: &Paragraph, has_notes: bool) -> String {
        let style_id = paragraph.properties.as_ref().and_then(|own| own.style_id.as_deref());
        let is_hidden = |run: &Run| match &self.file.styles {
            Some(styles) => styles.effective_hidden(style_id, run.properties.as_ref()),
            None => run.properties.as_ref().is_some_and(|own| own.hidden == Some(true)),
        };
        let mut written = String::new();
        for content in &paragraph.content {
            for run in runs_in(content).iter().filter(|run| !is_hidden(run)) {
                self.add_run(run, has_notes, &mut written);
            }
            if let ParagraphContent::Hyperlink(link) = content
                && let HyperlinkTarget::External(url) = &link.target
                && !link.runs.iter().all(|run| is_hidden(run) || style_of(run).is_struck)
            {
                text::add_link(&mut written, url);
            }
        }
        written.trim().to_owned()
    }

    fn add_run(&self, run: &Run, has_notes: bool, written: &mut String) {
        let style = style_of(run);
        for piece in run.content.iter().filter(|_| !style.is_struck) {
            match piece {
                RunContent::Text(text) => *written += &style.show(text),
                RunContent::Break(_) => written.push('\n'),
                RunContent::Tab => written.push(' '),
                RunContent::FormField(field) => {
                    *written += field.display_text.as_deref().unwrap_or_default()
                }
                RunContent::Drawing(drawing) if drawing.shape.is_none() && !drawing.decorative => {
                    let url = drawing.linked_image.as_deref();
                    *written += &url.map_or(UNSEEN.to_owned(), |url| document::picture("", url));
                }
                RunContent::FootnoteRef(id, _) if has_notes => {
                    text::add_note(written, &self.note(&self.file.footnotes, *id))
                }
                RunContent::EndnoteRef(id, _) if has_notes => {
                    text::add_note(written, &self.note(&self.file.endnotes, *id))
                }
                _ => {}
            }
        }
    }

    fn note(&self, notes: &[docx::NoteBody], id: u32) -> String {
        let elements = notes.iter().filter(|note| note.id == id).flat_map(|note| &note.content);
        let texts = elements.filter_map(|element| match element {
            BlockElement::Paragraph(paragraph) => Some(self.text(paragraph, false)),
            BlockElement::Table(_) => None,
        });
        texts.collect::<Vec<_>>().join(" ")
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
                    day: None,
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

fn style_of(run: &Run) -> Style {
    let Some(own) = &run.properties else { return Style::default() };
    Style {
        is_struck: own.strike == Some(true) || own.dstrike == Some(true),
        script: match own.vertical_align {
            Some(VerticalAlign::Superscript) => Script::Raised,
            Some(VerticalAlign::Subscript) => Script::Lowered,
            _ => Script::Baseline,
        },
        font: own.font_name.clone().unwrap_or_default(),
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
