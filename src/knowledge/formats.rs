//! The file formats that can be indexed, and the text of each.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use office_oxide::DocumentFormat;
use serde::{Deserialize, Serialize};

use super::document::{Extracted, Places};
use super::{pdf, rows};
use crate::knowledge::table;
use crate::text;

/// Larger files are refused unread. A 2,000-page illustrated manual fits.
pub const MAX_FILE_MEGABYTES: u64 = 200;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Format {
    Text,
    Delimited,
    Html,
    Pdf,
    Docx,
    Workbook,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" | "text" | "md" | "markdown" => Self::Text,
            "csv" | "tsv" => Self::Delimited,
            "html" | "htm" => Self::Html,
            "pdf" => Self::Pdf,
            "docx" => Self::Docx,
            other if table::WORKBOOK_EXTENSIONS.contains(&other) => Self::Workbook,
            _ => return None,
        })
    }

    /// Whether reading it involves no parser that a strange file could crash or hang.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Delimited)
    }

    pub(super) fn extract(self, bytes: &[u8]) -> Result<Extracted> {
        let corrupt = || t!("document.corrupt");
        let of_text = |text, places| Extracted { text, places, ..Extracted::default() };
        let of_rows = |rows| Extracted { rows, ..Extracted::default() };
        Ok(match self {
            Self::Text => of_text(decode(bytes)?, Places::SameLines),
            Self::Delimited => {
                of_rows(rows::label(table::delimited_rows(&decode(bytes)?).collect(), None))
            }
            Self::Html => {
                let not_content = vec!["head", "script", "style", "noscript", "nav", "img", "svg"];
                let converter = htmd::HtmlToMarkdown::builder().skip_tags(not_content).build();
                let markdown = converter.convert(decode(bytes)?.as_str()).with_context(corrupt)?;
                of_text(unescaped(&markdown), Places::Unknown)
            }
            Self::Pdf => pdf::extract(bytes)?,
            Self::Docx => {
                refuse_encrypted_office(bytes)?;
                let file = office_oxide::Document::from_reader(
                    Cursor::new(bytes.to_vec()),
                    DocumentFormat::Docx,
                );
                of_text(unescaped(&file.with_context(corrupt)?.to_markdown()), Places::Unknown)
            }
            Self::Workbook => {
                refuse_encrypted_office(bytes)?;
                let sheets = table::workbook_sheets(bytes).with_context(corrupt)?;
                of_rows(
                    sheets
                        .into_iter()
                        .flat_map(|sheet| rows::label(sheet.rows, Some(sheet.name)))
                        .collect(),
                )
            }
        })
    }
}

fn decode(bytes: &[u8]) -> Result<String> {
    let text = text::decode(bytes);
    let nuls = text.bytes().filter(|byte| *byte == 0).count();
    ensure!(nuls <= 1 + text.len() / 200, t!("document.binary"));
    Ok(text)
}

/// Converters escape punctuation that the document itself never had backslashes before.
fn unescaped(markdown: &str) -> String {
    regex!(r"\\([!-/:-@\[-`{}~])").replace_all(markdown, "$1").into_owned()
}

/// Office wraps a password-protected file in a container with a stream of this name.
fn refuse_encrypted_office(bytes: &[u8]) -> Result<()> {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encrypted = !bytes.starts_with(b"PK") && bytes.windows(name.len()).any(|part| part == name);
    ensure!(!encrypted, t!("document.encrypted"));
    Ok(())
}
