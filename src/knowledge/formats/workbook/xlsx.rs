//! XLSX. The library reads the cells; what is hidden, filtered or struck out within a cell is read here.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::ops::RangeInclusive;

use anyhow::Result;
use office_oxide::xlsx::{
    Cell, CellRef, CellValue, HyperlinkTarget, SheetState, Worksheet, XlsxDocument,
};

use super::number::NumberFormat;
use super::runs::{Run, Runs};
use super::sheet::{Position, Reading, Sheet};
use crate::knowledge::document::UNSEEN;
use crate::knowledge::formats::styled::Style;
use crate::knowledge::formats::xml::{self, Node, attribute};

pub fn read(bytes: &[u8], reading: Reading) -> Result<Vec<Sheet>> {
    let mut workbook = XlsxDocument::from_reader(Cursor::new(bytes))?;
    workbook.ensure_styles();
    let mut shared = Vec::new();
    if workbook.shared_strings.strings.iter().any(|string| string.rich_text.is_some()) {
        let mut runs = Runs::default();
        xml::walk(bytes, "xl/sharedStrings.xml", |node| {
            shared.extend(runs.take_in(&node));
            Ok(())
        })?;
    }
    let mut filtered_tables = Vec::new();
    for part in xml::parts_in(bytes, "xl/tables/")? {
        let mut name = None;
        xml::each_element(bytes, &part, |tag, element| match tag {
            "table" => name = attribute(element, "displayName"),
            "filterColumn" => filtered_tables.extend(name.take()),
            _ => {}
        })?;
    }
    let reader = Reader {
        bytes,
        looks: looks_in(&workbook),
        workbook: &workbook,
        shared,
        filtered_tables,
        reading,
    };
    let visible = workbook.worksheets.iter().filter(|sheet| sheet.state == SheetState::Visible);
    visible.map(|worksheet| reader.sheet(worksheet)).collect()
}

/// By a cell's style index.
fn looks_in(workbook: &XlsxDocument) -> Vec<(NumberFormat, Style)> {
    let Some(styles) = &workbook.styles else { return Vec::new() };
    let look = |(index, format): (u32, &office_oxide::xlsx::styles::CellFormat)| {
        let (id, font) = (format.number_format_id, styles.font_for(index));
        let code = styles.number_formats.get(&id).map(String::as_str);
        let style = Style {
            is_struck: font.is_some_and(|font| font.strike),
            font: font.and_then(|font| font.name.clone()).unwrap_or_default(),
            ..Style::default()
        };
        (NumberFormat::new(id, code, workbook.workbook.date1904), style)
    };
    (0..).zip(&styles.cell_formats).map(look).collect()
}

struct Reader<'a> {
    bytes: &'a [u8],
    workbook: &'a XlsxDocument,
    looks: Vec<(NumberFormat, Style)>,
    /// The runs of each shared string, if any string has runs.
    shared: Vec<Vec<Run>>,
    filtered_tables: Vec<String>,
    reading: Reading,
}

impl Reader<'_> {
    fn sheet(&self, worksheet: &Worksheet) -> Result<Sheet> {
        let mut sheet = Sheet::named(&worksheet.name);
        let listed = self.workbook.workbook.sheets.iter().find(|listed| listed.name == sheet.name);
        let part =
            self.target("xl/workbook.xml", |id, _| listed.is_some_and(|own| own.rel_id == id))?;
        let details = self.read_layout(&part, worksheet, &mut sheet)?;
        let plain = (NumberFormat::new(0, None, false), Style::default());
        for cell in worksheet.rows.iter().flat_map(|row| &row.cells) {
            let look = self.looks.get(cell.style_index.unwrap_or(0) as usize).unwrap_or(&plain);
            self.add_cell(cell, look, &details, &mut sheet);
        }
        sheet.merged = worksheet.merged_cells.iter().filter_map(|range| corners(range)).collect();
        if self.reading == Reading::Shown {
            for link in &worksheet.hyperlinks {
                if let (Some((first, _)), HyperlinkTarget::External(url)) =
                    (corners(&link.cell_ref), &link.target)
                {
                    sheet.link(first, url);
                }
            }
            self.read_drawing(&part, &mut sheet)?;
        }
        Ok(sheet)
    }

    fn add_cell(
        &self,
        cell: &Cell,
        (format, style): &(NumberFormat, Style),
        details: &Details,
        sheet: &mut Sheet,
    ) {
        let position = (cell.reference.row, cell.reference.col);
        let text = |plain: &str, runs: Option<&Vec<Run>>| {
            let shown = match runs.filter(|runs| !runs.is_empty()) {
                Some(runs) => runs
                    .iter()
                    .map(|run| run.style.as_ref().unwrap_or(style).show(&run.text))
                    .collect(),
                None => style.show(plain),
            };
            (format.text(shown, self.reading), None)
        };
        let (shown, day) = match &cell.value {
            // A program that writes formulas leaves the working out to Excel.
            _ if is_blank_formula(cell) && !details.worked_out.contains(&position) => {
                (UNSEEN.to_owned(), None)
            }
            CellValue::String(own) => text(own, details.runs.get(&position)),
            CellValue::SharedString(index) => {
                let own = self.workbook.shared_strings.get(*index).unwrap_or_default();
                text(own, self.shared.get(*index as usize))
            }
            _ if style.is_struck => return,
            CellValue::Number(number) => format.number(*number, self.reading),
            CellValue::Error(_) => (UNSEEN.to_owned(), None),
            _ => (self.workbook.format_cell_value(cell), None),
        };
        let link = cell.formula().filter(|_| self.reading == Reading::Shown).and_then(|formula| {
            regex!(r#"(?i)^=?HYPERLINK\("([^"]+)"(?:[,;] ?"([^"]*)")?[,;)]"#).captures(formula)
        });
        let label =
            link.as_ref().filter(|_| shown == UNSEEN).and_then(|link| link.get(2).or(link.get(1)));
        sheet.set(position, label.map_or(&shown, |label| label.as_str()), day);
        link.inspect(|link| sheet.link(position, &link[1]));
    }

    /// Also notes what is hidden.
    fn read_layout(&self, part: &str, worksheet: &Worksheet, sheet: &mut Sheet) -> Result<Details> {
        let mut cells = worksheet.rows.iter().flat_map(|row| &row.cells);
        let has_details = cells.any(|cell| cell.rich_runs().is_some() || is_blank_formula(cell));
        let tables =
            worksheet.tables.iter().filter(|own| self.filtered_tables.contains(&own.display_name));
        let mut filtered: Vec<RangeInclusive<u32>> =
            tables.filter_map(|own| rows_of(&own.range)).collect();
        let (mut runs, mut details, mut cell, mut filter) =
            (Runs::default(), Details::default(), None, None);
        xml::walk(self.bytes, part, |node| {
            details.runs.extend(cell.zip(runs.take_in(&node).filter(|runs| !runs.is_empty())));
            let Node::Open(name, element) = node else { return Ok(()) };
            let index = |name| attribute(element, name)?.parse::<u32>().ok()?.checked_sub(1);
            let is_hidden =
                || attribute(element, "hidden").is_some_and(|is| is == "1" || is == "true");
            match name {
                "row" if is_hidden() => sheet.hidden_rows.extend(index("r").map(|row| row..=row)),
                "col" if is_hidden() => sheet
                    .hidden_columns
                    .extend(index("min").zip(index("max")).map(|(min, max)| min..=max)),
                "c" if has_details => {
                    cell = attribute(element, "r").and_then(|name| Some(corners(&name)?.0));
                    details.worked_out.extend(
                        cell.filter(|_| attribute(element, "t").is_some_and(|is| is == "str")),
                    );
                }
                "autoFilter" => {
                    filter = attribute(element, "ref").and_then(|range| rows_of(&range))
                }
                "filterColumn" => filtered.extend(filter.take()),
                _ => {}
            }
            Ok(())
        })?;
        sheet.hidden_rows.retain(|row| !filtered.iter().any(|rows| rows.contains(row.start())));
        Ok(details)
    }

    /// Text boxes, and the cells on which pictures lie.
    fn read_drawing(&self, sheet_part: &str, sheet: &mut Sheet) -> Result<()> {
        let part = self.target(sheet_part, |_, kind| kind.ends_with("/drawing"))?;
        let (mut text, mut corner, mut words, mut is_seen) =
            (String::new(), Vec::new(), String::new(), true);
        xml::walk(self.bytes, &part, |node| {
            match node {
                Node::Open(name, element) => {
                    text.clear();
                    match name {
                        "from" => corner.clear(),
                        "cNvPr" => {
                            is_seen = attribute(element, "hidden").is_none_or(|is| is == "0")
                        }
                        "pic" => corner
                            .first_chunk()
                            .into_iter()
                            .for_each(|[column, row]| sheet.add_picture((*row, *column))),
                        _ => {}
                    }
                }
                Node::Text(more) => text += more,
                Node::Close("col" | "row") => corner.extend(text.parse::<u32>()),
                Node::Close("t") if is_seen => words += &text,
                Node::Close("p" | "br") => words.push('\n'),
                Node::Close("sp") => {
                    let own = std::mem::take(&mut words);
                    sheet
                        .text_boxes
                        .extend(Some(own.trim().to_owned()).filter(|own| !own.is_empty()));
                }
                Node::Close(_) => {}
            }
            Ok(())
        })
    }

    /// The part that another refers to, chosen by the reference's id and type. Empty if there is none.
    fn target(&self, from: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Result<String> {
        let ((folder, name), mut target) = (from.rsplit_once('/').unwrap_or_default(), None);
        xml::each_element(self.bytes, &format!("{folder}/_rels/{name}.rels"), |_, element| {
            let [id, kind] =
                ["Id", "Type"].map(|name| attribute(element, name).unwrap_or_default());
            target = target
                .take()
                .or_else(|| attribute(element, "Target").filter(|_| is_wanted(&id, &kind)));
        })?;
        Ok(target.map_or_else(String::new, |target| match target.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => regex!(r"[^/]+/\.\./").replace(&format!("{folder}/{target}"), "").into_owned(),
        }))
    }
}

/// What the library does not report of a sheet's cells.
#[derive(Default)]
struct Details {
    /// Of the cells that hold their own text.
    runs: HashMap<Position, Vec<Run>>,
    /// The formulas whose result is text, which may rightly be empty.
    worked_out: HashSet<Position>,
}

fn is_blank_formula(cell: &Cell) -> bool {
    let is_blank = match &cell.value {
        CellValue::String(text) => text.is_empty(),
        other => matches!(other, CellValue::Empty),
    };
    is_blank && cell.formula().is_some()
}

/// Of a range such as `A1:C4`, or of one cell.
fn corners(range: &str) -> Option<(Position, Position)> {
    let corner = |name| CellRef::parse(name).map(|cell| (cell.row, cell.col));
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    corner(first).zip(corner(last))
}

fn rows_of(range: &str) -> Option<RangeInclusive<u32>> {
    corners(range).map(|(first, last)| first.0..=last.0)
}
