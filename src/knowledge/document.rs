//! What every format is read into, and what it is split into.

use serde::{Deserialize, Serialize};

use crate::passage::Passage;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Extracted {
    /// Markdown, or plain text, which is read the same way.
    pub text: String,
    pub places: Places,
    /// From spreadsheets, which have no running text.
    pub rows: Vec<LabelledRow>,
    pub warning: Option<String>,
}

/// How a line of [`Extracted::text`] is found in the original file.
#[derive(Debug, Default, Deserialize, Serialize)]
pub enum Places {
    SameLines,
    /// The index of the first line of each page.
    Pages(Vec<usize>),
    #[default]
    Unknown,
}

impl Places {
    /// The line and page, each from 1, of the line with this index.
    pub fn of(&self, line_index: usize) -> (Option<u32>, Option<u32>) {
        match self {
            Self::SameLines => (Some(line_index as u32 + 1), None),
            Self::Pages(starts) => {
                (None, Some(starts.partition_point(|start| *start <= line_index) as u32))
            }
            Self::Unknown => (None, None),
        }
    }
}

/// A table row written out with its column names.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct LabelledRow {
    pub line: u32,
    pub headings: Vec<String>,
    pub text: String,
    /// The cell that holds a question, if one does.
    pub lead: Option<String>,
}

/// A passage before it is tied to a file name.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub passage: Passage,
    /// An entry's question or symptom. It is matched apart from the answer, because that is the
    /// part that users' questions resemble.
    pub lead: Option<String>,
    /// Running text needs its headings to be understood; an entry does not.
    pub stands_alone: bool,
}

impl Chunk {
    /// The text as the models read it: without markup, and with any headings it needs.
    pub fn model_text(&self) -> String {
        let body = crate::passage::without_marker(&self.passage.text).replace("**", "");
        let body = regex!(r"\s*\n\s*(- )?").replace_all(body.trim(), " ");
        let headings = &self.passage.headings;
        let nearest = &headings[headings.len().saturating_sub(2)..];
        if self.stands_alone || nearest.is_empty() {
            return body.into_owned();
        }
        format!("{} {body}", crate::text::first_chars(&nearest.join(" "), 60))
    }
}
