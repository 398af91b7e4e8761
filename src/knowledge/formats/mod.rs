//! The formats that are built in. Each is read into the same [`Document`].

mod code;
pub mod delimited;
mod disguised;
mod html;
mod json;
mod markdown;
mod markup;
mod notebook;
mod numbering;
mod office;
mod package;
mod pdf;
mod respelling;
mod rst;
mod styled;
mod word;
pub mod workbook;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use office_oxide::DocumentFormat;
use serde::{Deserialize, Serialize};

use super::document::{Document, Kind};
use crate::passage::Place;
use crate::text;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Format {
    Text,
    Markdown,
    Rst,
    Delimited,
    Json,
    Notebook,
    /// With its place in [`code::LANGUAGES`].
    Code(usize),
    Html,
    WebArchive,
    Pdf,
    Docx,
    Doc,
    Pptx,
    Ppt,
    Workbook,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" | "text" => Self::Text,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "rst" => Self::Rst,
            "csv" | "tsv" => Self::Delimited,
            "json" | "jsonl" | "ndjson" => Self::Json,
            "ipynb" => Self::Notebook,
            "html" | "htm" => Self::Html,
            "mhtml" | "mht" => Self::WebArchive,
            "pdf" => Self::Pdf,
            "docx" | "docm" => Self::Docx,
            "doc" => Self::Doc,
            "pptx" => Self::Pptx,
            "ppt" => Self::Ppt,
            "xlsx" | "xlsm" | "xls" | "ods" => Self::Workbook,
            other => Self::Code(code::LANGUAGES.iter().position(|known| *known == other)?),
        })
    }

    /// Whether a text editor can open it.
    pub fn is_text(self) -> bool {
        !matches!(
            self,
            Self::WebArchive
                | Self::Pdf
                | Self::Docx
                | Self::Doc
                | Self::Pptx
                | Self::Ppt
                | Self::Workbook
        )
    }

    /// Whether reading it involves no parser that a strange file could crash or hang.
    pub fn is_plain(self) -> bool {
        matches!(
            self,
            Self::Text
                | Self::Markdown
                | Self::Rst
                | Self::Delimited
                | Self::Json
                | Self::Notebook
                | Self::Code(_)
        )
    }

    /// `None` for a scan, which has no text to read.
    pub fn read(self, bytes: Vec<u8>) -> Result<Option<Document>> {
        let first_line = Place::line(1);
        let mut blocks = match self {
            Self::Pdf => return pdf::read(&bytes),
            Self::Text => match decode(&bytes)? {
                // Markdown that was saved as text.
                text if regex!(r"(?m)^(```|\|? *:?-{3,}:? *\||={3,}$)").is_match(&text) => {
                    markdown::read(&text)?
                }
                text => vec![Kind::Paragraph(text).at(first_line)],
            },
            Self::Markdown => markdown::read(&decode(&bytes)?)?,
            Self::Rst => rst::read(&decode(&bytes)?),
            Self::Delimited => {
                vec![Kind::Table(delimited::table(&decode(&bytes)?)?).at(first_line)]
            }
            Self::Json => json::read(&decode(&bytes)?)?,
            Self::Notebook => notebook::read(&decode(&bytes)?)?,
            Self::Code(language) => code::read(&decode(&bytes)?, code::LANGUAGES[language]),
            Self::Html => html::read_page(&decode(&bytes)?, None)?,
            Self::WebArchive => disguised::archive(&bytes)?,
            // Word saves under the name that it is given, whichever format it writes.
            Self::Docx | Self::Doc if bytes.starts_with(b"PK") => word::read(bytes)?,
            Self::Docx | Self::Doc if !disguised::is_office_file(&bytes) => {
                disguised::page(&bytes)?.with_context(|| t!("document.corrupt"))?
            }
            Self::Docx | Self::Doc => office::read(bytes, DocumentFormat::Doc)?,
            Self::Pptx => office::read(bytes, DocumentFormat::Pptx)?,
            Self::Ppt => office::read(bytes, DocumentFormat::Ppt)?,
            Self::Workbook => workbook::read(&bytes)?,
        };
        if matches!(self, Self::Delimited | Self::Json | Self::Workbook) {
            markup::remove_from_cells(&mut blocks);
        }
        Ok(Some(blocks.into()))
    }
}

fn decode(bytes: &[u8]) -> Result<String> {
    let text = text::decode(bytes);
    let nuls = text.bytes().filter(|byte| *byte == 0).count();
    ensure!(nuls <= 1 + text.len() / 200, t!("document.binary"));
    Ok(text)
}

#[cfg(test)]
mod tests;
