//! The formats that a document can leave in.

use std::path::Path;

use anyhow::{Result, bail};

use super::{html, word};
use crate::turn::Document;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(name = "md")]
    Markdown,
    Docx,
    Html,
}

impl Format {
    /// By the extension. One that promises a format which is not written is refused.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            "docx" => Self::Docx,
            "html" | "htm" => Self::Html,
            "pdf" | "xlsx" => bail!(t!("export.refused", extension = extension)),
            _ => Self::Markdown,
        })
    }

    /// The document's own name, for this format.
    pub(super) fn name_for(self, document: &Document) -> String {
        let stem = document.file_name.strip_suffix(".md").unwrap_or(&document.file_name);
        match self {
            Self::Markdown => document.file_name.clone(),
            Self::Docx => format!("{stem}.docx"),
            Self::Html => format!("{stem}.html"),
        }
    }

    pub(super) fn encode(self, document: &Document) -> Result<Vec<u8>> {
        match self {
            Self::Markdown => Ok(document.markdown.clone().into_bytes()),
            Self::Docx => word::write(&document.markdown),
            Self::Html => html::write(document).map(String::into_bytes),
        }
    }
}
