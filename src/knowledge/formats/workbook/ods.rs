//! OpenDocument sheets, which store each cell both as a value and as it is shown.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use jiff::civil::Date;
use quick_xml::events::BytesStart;

use super::sheet::{Reading, Sheet};
use crate::knowledge::formats::styled::{Script, Style};
use crate::knowledge::formats::xml::{self, Node, attribute};
use crate::knowledge::grid;
use crate::text;

pub fn read(bytes: &[u8], reading: Reading) -> Result<Vec<Sheet>> {
    let mut reader = Reader { is_stored: reading == Reading::Stored, ..Reader::default() };
    xml::walk(bytes, "content.xml", |node| {
        match node {
            // A comment is not part of its cell.
            Node::Open("annotation", _) => reader.is_in_comment = true,
            Node::Close("annotation") => reader.is_in_comment = false,
            _ if reader.is_in_comment => {}
            Node::Open(name, element) => reader.open(name, element),
            Node::Text(text) => reader.write(text),
            Node::Close(name) => reader.close(name)?,
        }
        Ok(())
    })?;
    Ok(reader.sheets)
}

#[derive(Default)]
struct Reader {
    is_stored: bool,
    sheets: Vec<Sheet>,
    styles: HashMap<String, Style>,
    hidden_styles: Vec<String>,
    /// The style that is being defined.
    style_name: String,
    /// `None` inside a hidden sheet.
    sheet: Option<Sheet>,
    /// The name of the style that each run of columns gives its cells.
    column_styles: Vec<(Range<u32>, Option<String>)>,
    /// Those that the open row and cell stand for, since equal ones are written once.
    rows: Range<u32>,
    columns: Range<u32>,
    cell: OpenCell,
    /// Of the cell, and of each span inside it.
    open_styles: Vec<Style>,
    /// The words of the open text box.
    text_box: Option<String>,
    is_in_paragraph: bool,
    is_in_comment: bool,
    cell_count: usize,
}

#[derive(Default)]
struct OpenCell {
    shown: String,
    stored: Option<String>,
    day: Option<Date>,
    link: Option<String>,
}

impl Reader {
    fn open(&mut self, name: &str, element: &BytesStart) {
        let get = |name| attribute(element, name);
        let count = |name| get(name).and_then(|count| count.parse().ok()).unwrap_or(1_u32).max(1);
        let after = |run: &Range<u32>, name| run.end..run.end.saturating_add(count(name));
        // What a filter has put out of sight is "filter".
        let is_hidden = || get("table:visibility").is_some_and(|is| is == "collapse");
        let style = |name: Option<String>| self.styles.get(&name?).cloned();
        match (name, &mut self.sheet) {
            ("style", _) => self.style_name = get("style:name").unwrap_or_default(),
            ("text-properties", _) => {
                _ = self.styles.insert(self.style_name.clone(), style_of(element))
            }
            ("table-properties", _) if get("table:display").is_some_and(|is| is == "false") => {
                self.hidden_styles.push(self.style_name.clone())
            }
            ("table", _) => {
                (self.rows, self.columns, self.column_styles) = (0..0, 0..0, Vec::new());
                let is_visible =
                    get("table:style-name").is_none_or(|own| !self.hidden_styles.contains(&own));
                self.sheet =
                    is_visible.then(|| Sheet::named(&get("table:name").unwrap_or_default()));
            }
            ("table-column", Some(sheet)) => {
                self.columns = after(&self.columns, "table:number-columns-repeated");
                sheet
                    .hidden_columns
                    .extend(is_hidden().then(|| self.columns.start..=self.columns.end - 1));
                self.column_styles
                    .push((self.columns.clone(), get("table:default-cell-style-name")));
            }
            ("table-row", Some(sheet)) => {
                (self.rows, self.columns) = (after(&self.rows, "table:number-rows-repeated"), 0..0);
                sheet.hidden_rows.extend(is_hidden().then(|| self.rows.start..=self.rows.end - 1));
            }
            ("table-cell" | "covered-table-cell", Some(sheet)) => {
                self.columns = after(&self.columns, "table:number-columns-repeated");
                let first = (self.rows.start, self.columns.start);
                let last = (
                    first.0.saturating_add(count("table:number-rows-spanned") - 1),
                    first.1.saturating_add(count("table:number-columns-spanned") - 1),
                );
                sheet.merged.extend((first != last).then_some((first, last)));
                let column =
                    self.column_styles.iter().find(|(columns, _)| columns.contains(&first.1));
                let name = get("table:style-name").or_else(|| column?.1.clone());
                (self.cell, self.open_styles) =
                    (OpenCell::of(element), Vec::from_iter(style(name)));
            }
            ("span", _) => {
                let own =
                    style(get("text:style-name")).or_else(|| self.open_styles.last().cloned());
                self.open_styles.push(own.unwrap_or_default());
            }
            ("text-box" | "custom-shape", _) => self.text_box = Some(String::new()),
            ("p", _) => self.is_in_paragraph = true,
            ("s" | "tab", _) => self.write(" "),
            ("line-break", _) => self.write("\n"),
            ("a", _) if !self.is_stored => self.cell.link = get("xlink:href"),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_in_paragraph {
            let shown = self.open_styles.last().map_or(text.to_owned(), |style| style.show(text));
            self.text_box.as_mut().unwrap_or(&mut self.cell.shown).push_str(&shown);
        }
    }

    fn close(&mut self, name: &str) -> Result<()> {
        match (name, &mut self.sheet) {
            ("table", _) => self.sheets.extend(self.sheet.take()),
            ("span", _) => _ = self.open_styles.pop(),
            ("a", _) => self
                .cell
                .link
                .take()
                .into_iter()
                .for_each(|url| text::add_link(&mut self.cell.shown, &url)),
            ("p", _) => {
                self.write("\n");
                self.is_in_paragraph = false;
            }
            ("text-box" | "custom-shape", sheet) => {
                let words = self.text_box.take().filter(|words| !words.trim().is_empty());
                sheet.iter_mut().for_each(|sheet| sheet.text_boxes.extend(words.clone()));
            }
            ("table-cell", Some(sheet)) => {
                let OpenCell { shown, stored, day, .. } = std::mem::take(&mut self.cell);
                let is_struck = self.open_styles.pop().is_some_and(|style| style.is_struck);
                let says_more = |stored: &String| {
                    shown.trim().parse::<f64>().ok().is_none_or(|own| stored.parse() != Ok(own))
                };
                let stored = stored.filter(|stored| {
                    !is_struck && (self.is_stored || shown.is_empty()) && says_more(stored)
                });
                let text = stored.unwrap_or(shown);
                if !text.trim().is_empty() {
                    // Records may have any number of cells, but not by repeating one.
                    let count = self.rows.len().saturating_mul(self.columns.len());
                    self.cell_count += count - usize::from(self.is_stored);
                    grid::check_cell_count(self.cell_count)?;
                    for row in self.rows.clone() {
                        self.columns
                            .clone()
                            .for_each(|column| sheet.set((row, column), &text, day));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl OpenCell {
    fn of(element: &BytesStart) -> Self {
        let (value, date) =
            (attribute(element, "office:value"), attribute(element, "office:date-value"));
        let is_percentage =
            attribute(element, "office:value-type").is_some_and(|of| of == "percentage");
        let share =
            value.as_ref().filter(|_| is_percentage).and_then(|value| value.parse::<f64>().ok());
        let percentage = share.map(|share| format!("{}%", (share * 1e8).round() / 1e6));
        Self {
            day: date.as_ref().and_then(|date| date.parse().ok()),
            stored: percentage.or(value).or(date.map(|date| date.replace('T', " "))),
            ..Self::default()
        }
    }
}

fn style_of(properties: &BytesStart) -> Style {
    let position = attribute(properties, "style:text-position").unwrap_or_default();
    Style {
        // LibreOffice writes only the type for a run that came from Excel.
        is_struck: ["style:text-line-through-style", "style:text-line-through-type"]
            .into_iter()
            .find_map(|name| attribute(properties, name))
            .is_some_and(|is| is != "none"),
        script: match position.split(['%', ' ']).next().unwrap_or_default() {
            "" | "0" => Script::Baseline,
            offset if offset == "sub" || offset.starts_with('-') => Script::Lowered,
            _ => Script::Raised,
        },
        font: attribute(properties, "style:font-name").unwrap_or_default(),
    }
}
