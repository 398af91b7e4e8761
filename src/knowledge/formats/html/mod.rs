//! Web pages, and the HTML that wikis leave in their Markdown.

mod page;

use anyhow::{Result, ensure};
use page::Page;
use scraper::{ElementRef, Html, Node};

use super::styled::Script;
use crate::knowledge::document::{self, BULLET, Block, Kind};
use crate::knowledge::grid::{Spanning, Table};
use crate::passage::Place;
use crate::text;

const MAX_DEPTH: usize = 200;
/// In pixels. A smaller picture is an icon.
const MIN_PICTURE_WIDTH: u32 = 64;
/// Below every heading that a page marks for itself.
const LABEL_LEVEL: u8 = 7;
const NOT_CONTENT: &str =
    "head script style noscript template nav footer svg iframe select del s strike";
const INLINE: &str = "a abbr b big cite code em font i ins kbd label mark q samp small span strong sub sup time tt u var img wbr";

pub fn read(source: &str, place: Place) -> Result<Vec<Block>> {
    let html = Html::parse_document(source);
    Walker::over(&Page::of(&html, None), place).inside(html.root_element(), 0)
}

/// A whole page, whose title, footer and metadata are its margins.
pub fn read_page(source: &str, address: Option<&str>) -> Result<Vec<Block>> {
    let (page, place) = (Html::parse_document(source), Place::default());
    let mut blocks =
        Walker::over(&Page::of(&page, address), place).inside(page.root_element(), 0)?;
    let margin = |element: ElementRef| match element.value().name() {
        "title" | "footer" => Some(element.text().collect::<Vec<_>>().join("\n")),
        "meta" if element.attr("name") != Some("description") && element.attr("name").is_some() => {
            element.attr("content").map(str::to_owned)
        }
        _ => None,
    };
    blocks.extend(
        page.root_element()
            .descendent_elements()
            .filter_map(margin)
            .map(|margin| Kind::Margin(margin).at(place)),
    );
    Ok(blocks)
}

struct Walker<'a> {
    page: &'a Page<'a>,
    place: Place,
    blocks: Vec<Block>,
    /// Of the paragraph that is open.
    words: String,
    /// The marker that the next paragraph takes.
    item: Option<String>,
    list_depth: u8,
}

impl<'a> Walker<'a> {
    fn over(page: &'a Page<'a>, place: Place) -> Self {
        Self { page, place, blocks: Vec::new(), words: String::new(), item: None, list_depth: 0 }
    }

    /// The blocks of one element, apart from those read so far.
    fn inside(&self, element: ElementRef<'a>, depth: usize) -> Result<Vec<Block>> {
        let mut walker = Self::over(self.page, self.place);
        walker.children(element, depth)?;
        walker.close();
        Ok(walker.blocks)
    }

    fn children(&mut self, parent: ElementRef<'a>, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, t!("document.too_deep", limit = MAX_DEPTH));
        let mut number: u32 =
            parent.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
        for node in parent.children() {
            if let Node::Text(words) = node.value() {
                self.words += &regex!(r"[\s\u{a0}]+").replace_all(words, " ");
            }
            let Some(element) = ElementRef::wrap(node) else { continue };
            if let Some(tick) = page::tick_of(element) {
                self.words += tick;
                continue;
            }
            if !is_content(&element) || self.page.is_moved(element) {
                continue;
            }
            if element.value().name() == "li" {
                self.close();
                self.item = Some(if parent.value().name() == "ol" {
                    format!("{number}.")
                } else {
                    BULLET.into()
                });
                number = number.saturating_add(1);
            }
            self.element(element, depth + 1)?;
        }
        Ok(())
    }

    fn element(&mut self, element: ElementRef<'a>, depth: usize) -> Result<()> {
        let name = element.value().name();
        if name == "br" || is_among(INLINE, name) {
            return self.inline(element, depth);
        }
        self.close();
        if let Some(text) = self.page.tab_of(element).filter(|label| !label.is_empty()) {
            self.blocks.push(Kind::Heading { level: LABEL_LEVEL, text }.at(self.place));
        }
        let heading = |level| {
            let text = text::one_line(&document::cell_text(&self.inside(element, depth)?));
            anyhow::Ok(Kind::Heading { level, text })
        };
        let kind = match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => heading(name.as_bytes()[1] - b'0')?,
            // A folded question, or a term that is about to be defined.
            "summary" | "dt" => heading(LABEL_LEVEL)?,
            "pre" => Kind::Code { language: String::new(), text: element.text().collect() },
            "table" if !is_layout(element) => return self.table(element, depth),
            _ => {
                let nesting = u8::from(matches!(name, "ul" | "ol"));
                self.list_depth += nesting;
                self.children(element, depth)?;
                self.close();
                self.list_depth -= nesting;
                return Ok(());
            }
        };
        self.blocks.extend((!kind.plain().trim().is_empty()).then(|| kind.at(self.place)));
        Ok(())
    }

    fn inline(&mut self, element: ElementRef<'a>, depth: usize) -> Result<()> {
        if let Some(note) = self.page.note_for(element) {
            text::add_note(&mut self.words, &note);
            return Ok(());
        }
        let written_as = |script: Script| script.apply(&element.text().collect::<String>());
        match element.value().name() {
            "br" => self.words.push('\n'),
            "img" => self.words += &self.picture(element),
            "sup" => self.words += &written_as(Script::Raised),
            "sub" => self.words += &written_as(Script::Lowered),
            _ => self.children(element, depth)?,
        }
        element
            .attr("href")
            .inspect(|url| text::add_link(&mut self.words, &self.page.resolve(url)));
        Ok(())
    }

    /// Empty for an icon, and for a picture that is only the face of a link.
    fn picture(&self, element: ElementRef) -> String {
        let width = element
            .attr("width")
            .and_then(|width| width.trim_end_matches("px").parse::<u32>().ok());
        let is_linked = element
            .parent()
            .and_then(ElementRef::wrap)
            .is_some_and(|outer| outer.attr("href").is_some());
        let url = element.attr("data-src").or(element.attr("src")).unwrap_or_default();
        match is_linked || width.is_some_and(|width| width < MIN_PICTURE_WIDTH) {
            true => String::new(),
            false => {
                document::picture(element.attr("alt").unwrap_or_default(), &self.page.resolve(url))
            }
        }
    }

    fn table(&mut self, table: ElementRef<'a>, depth: usize) -> Result<()> {
        let inner = Self::over(self.page, self.place);
        let text_of =
            |element| inner.inside(element, depth + 3).map(|blocks| document::cell_text(&blocks));
        let mut rows = Vec::new();
        for part in table.child_elements() {
            if part.value().name() == "caption" {
                self.blocks.push(Kind::Paragraph(text_of(part)?).at(self.place));
                continue;
            }
            for row in
                part.child_elements().filter(|row| row.value().name() == "tr" && is_content(row))
            {
                let cells = row.child_elements().filter(is_content).map(|cell| {
                    let span = |name| {
                        cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1)
                    };
                    Ok(Spanning {
                        text: text_of(cell)?,
                        rows: span("rowspan"),
                        columns: span("colspan"),
                    })
                });
                rows.push((self.place, cells.collect::<Result<_>>()?));
            }
        }
        self.blocks.push(Kind::Table(Table::from_spans(rows)?).at(self.place));
        Ok(())
    }

    fn close(&mut self) {
        let words = std::mem::take(&mut self.words);
        let text = words.trim().lines().map(text::one_line).collect::<Vec<_>>().join("\n");
        if !text.is_empty() {
            let kind = match self.item.take() {
                Some(marker) => {
                    Kind::Item { marker, depth: self.list_depth.saturating_sub(1), text }
                }
                None => Kind::Paragraph(text),
            };
            self.blocks.push(kind.at(self.place));
        }
    }
}

/// An FAQ page hides its answers until they are clicked, so only a hidden row or cell counts as hidden.
fn is_content(element: &ElementRef) -> bool {
    let name = element.value().name();
    let is_hidden = element.attr("hidden").is_some()
        || element.attr("style").is_some_and(|style| regex!(r"display\s*:\s*none").is_match(style));
    let is_struck = element.attr("style").is_some_and(|style| style.contains("line-through"));
    !(is_among(NOT_CONTENT, name)
        || is_struck && !is_among("td th", name)
        || is_hidden && is_among("tr td th", name))
}

/// A table that holds headings or other tables only arranges the page.
fn is_layout(table: ElementRef) -> bool {
    table
        .descendent_elements()
        .skip(1)
        .any(|inside| is_among("table h1 h2 h3", inside.value().name()))
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}
