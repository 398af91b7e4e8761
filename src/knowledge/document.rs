//! The one model that every format is read into.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::grid::{self, Table};
use crate::passage::Place;
use crate::text;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Document {
    pub blocks: Vec<Block>,
    /// What could not be read, if the rest could.
    pub warning: Option<String>,
    /// Whether some of its pages are scans.
    pub lacks_pages: bool,
}

impl From<Vec<Block>> for Document {
    fn from(blocks: Vec<Block>) -> Self {
        Self { blocks, warning: None, lacks_pages: false }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Block {
    pub kind: Kind,
    pub place: Place,
    /// The words by which it is marked as internal.
    #[serde(skip)]
    pub mark: Option<String>,
    /// The remarks for staff that were taken out of it, or that followed it.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Kind {
    /// Level 0 is the document's title.
    Heading {
        level: u8,
        text: String,
    },
    /// One that is bold throughout stands between `**`.
    Paragraph(String),
    /// `marker` is the bullet or number as displayed.
    Item {
        marker: String,
        depth: u8,
        text: String,
    },
    Table(Table),
    Code {
        language: String,
        text: String,
    },
    /// A running header, a footer or a watermark. It is no entry, but may mark the file as internal.
    Margin(String),
}

pub const BULLET: &str = "-";
/// Stands for what its author sees and the program cannot: a picture, or a formula with no stored value.
pub const UNSEEN: &str = "\u{fffc}";

/// A picture as an address that a customer can open, if it has one.
pub fn picture(description: &str, url: &str) -> String {
    if !url.starts_with("http") {
        return UNSEEN.to_owned();
    }
    let mut words = description.trim().to_owned();
    // Editors keep their own notes about a picture in the fragment, which no server is sent.
    text::add_link(&mut words, url.split_once('#').map_or(url, |(address, _)| address));
    format!(" {} ", words.trim())
}

impl Kind {
    pub fn at(self, place: Place) -> Block {
        Block { kind: self, place, mark: None, remarks: Vec::new() }
    }

    /// Holds a block of any format to the limit on columns, and removes what a terminal would act on.
    pub fn admit(&mut self) -> Result<()> {
        let clean = |text: &mut String| {
            if let Cow::Owned(printable) = text::printable(text) {
                *text = printable;
            }
        };
        match self {
            Self::Heading { text, .. }
            | Self::Paragraph(text)
            | Self::Item { text, .. }
            | Self::Code { text, .. }
            | Self::Margin(text) => clean(text),

            Self::Table(table) => {
                for row in &mut table.rows {
                    grid::check_width(row.width())?;
                    row.cells.iter_mut().for_each(|cell| clean(&mut cell.text));
                }
            }
        }
        Ok(())
    }

    /// Without markup. A table's rows are on a line each.
    pub fn plain(&self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Code { text, .. } => text.clone(),
            Self::Paragraph(text) => without_bold(text),
            Self::Margin(_) => String::new(),
            Self::Item { marker, text, .. } => format!("{marker} {}", without_bold(text)),
            Self::Table(table) => {
                table.rows.iter().map(|row| row.distinct().join(" ")).collect::<Vec<_>>().join("\n")
            }
        }
    }

    /// Of a paragraph or an item, as it was written.
    pub fn running_text(&self) -> Option<&str> {
        match self {
            Self::Paragraph(text) | Self::Item { text, .. } => Some(text),
            _ => None,
        }
    }

    /// `None` for a table, whose private columns have yet to be found.
    pub fn plain_if_prose(&self) -> Option<String> {
        (!matches!(self, Self::Table(_))).then(|| self.plain())
    }

    pub fn markdown(&self) -> String {
        match self {
            Self::Heading { level, text } => {
                format!("{} {text}", "#".repeat(usize::from(*level).clamp(1, 6)))
            }
            Self::Paragraph(text) => text.clone(),
            Self::Item { marker, depth, text } => {
                // Chinese punctuation brings its own space.
                let gap = if marker.ends_with(['、', '）', '．']) { "" } else { " " };
                format!("{}{marker}{gap}{text}", "   ".repeat(usize::from(*depth)))
            }
            Self::Table(_) | Self::Margin(_) => self.plain(),
            Self::Code { language, text } => {
                let fence = if text.contains("```") { "`````" } else { "```" };
                format!("{fence}{language}\n{}\n{fence}", text.trim_end())
            }
        }
    }
}

/// The blocks inside a table cell, as its text.
pub fn cell_text(blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.kind.plain()).collect::<Vec<_>>().join("\n")
}

/// Stars that hide digits, as in `138****0000`, or raise to a power are no markup.
pub fn without_bold(text: &str) -> String {
    let marks = regex!(r"[0-9]\*{2,}[0-9]|\*{3,}|\*\*([^*\s](?:(?:\*?[^*])*?\*?[^*\s])??)\*\*");
    let kept =
        |parts: &regex::Captures| parts.get(1).map_or(&parts[0], |bold| bold.as_str()).to_owned();
    marks.replace_all(text, kept).into_owned()
}
