//! The unit of retrieval and citation, and how far a search can be trusted.

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audience::Restriction;
use crate::text::{self, markdown};

/// The name under which the answers that a desk typed are indexed.
pub const TAUGHT_FILE: &str = "(taught)";
const CAPTION_CHARS: usize = 30;

#[derive(
    Clone, Debug, Default, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize, JsonSchema,
)]
pub struct Passage {
    /// Relative to the corpus, with `/` between folders.
    pub file: String,
    #[serde(flatten)]
    pub place: Place,
    pub text: String,
    /// The headings above it, outermost first.
    pub headings: Vec<String>,
    /// Of a table's row: its question, or the cells that name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<String>,
    /// Absent from a public passage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restriction: Option<Restriction>,
}

/// Each is counted from 1, where the format has it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    Deserialize,
    Eq,
    Hash,
    Ord,
    PartialEq,
    PartialOrd,
    Serialize,
    JsonSchema,
)]
pub struct Place {
    /// Or the row of a sheet.
    pub line: Option<u32>,
    pub page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<u32>,
}

impl Place {
    pub fn line(number: u32) -> Self {
        Self { line: Some(number), ..Self::default() }
    }

    pub fn lines_down(self, count: u32) -> Self {
        Self { line: self.line.map(|line| line + count), ..self }
    }
}

/// Names an entry by what it says. `users.db` stores it.
pub type TextHash = [u8; 16];

impl Passage {
    pub fn text_hash(&self) -> TextHash {
        let mut hash = TextHash::default();
        blake3::Hasher::new().update(self.text.as_bytes()).finalize_xof().fill(&mut hash);
        hash
    }

    pub fn is_about_a_person(&self) -> bool {
        self.restriction.is_some_and(Restriction::is_about_a_person)
    }

    /// Where a reader finds it: `manual.md:12`, or a file with a page, a slide or a heading.
    pub fn citation(&self) -> String {
        match (self.place, self.section_path().last()) {
            _ if self.file == TAUGHT_FILE => t!("passage.taught"),
            (Place { page: Some(page), .. }, _) => {
                t!("passage.page", file = self.file, page = page)
            }
            (Place { slide: Some(slide), .. }, _) => {
                t!("passage.slide", file = self.file, slide = slide)
            }
            (Place { line: Some(line), .. }, _) => format!("{}:{line}", self.file),
            (_, Some(heading)) => format!("{} › {}", self.file, text::excerpt(heading, 30)),
            (_, None) => self.file.clone(),
        }
    }

    /// What a person calls it: its document's title and its own, with no path.
    pub fn caption(&self) -> String {
        let (title, own) = (self.document_title(), text::excerpt(self.title(), CAPTION_CHARS));
        match self.place.page.or(self.place.slide) {
            Some(page) => format!("{} › {own}", t!("passage.page", file = title, page = page)),
            None if title == own => title,
            None => format!("{title} › {own}"),
        }
    }

    /// Its file's opening heading, or else its name. A README is called after its folder.
    pub fn document_title(&self) -> String {
        if self.file == TAUGHT_FILE {
            return t!("passage.taught");
        }
        let stem = self.file.rsplit_once('.').map_or(&*self.file, |(stem, _)| stem);
        let name = stem.rsplit('/').find(|name| !regex!("(?i)^(readme|index)$").is_match(name));
        let heading =
            self.headings.first().filter(|heading| !regex!("^Sheet[0-9]*$").is_match(heading));
        text::excerpt(heading.map(String::as_str).or(name).unwrap_or(stem), CAPTION_CHARS)
    }

    /// The headings above it, and then its own if it opens with one.
    pub fn section_path(&self) -> Vec<&str> {
        let own = regex!("^#{1,6} (.*)").captures(&self.text).and_then(|parts| parts.get(1));
        self.headings.iter().map(String::as_str).chain(own.map(|own| own.as_str())).collect()
    }

    /// The first line without its numbering or markup, to stand for the passage in a list.
    pub fn title(&self) -> &str {
        let first = self.text.lines().next().unwrap_or_default();
        match (&self.lead, self.headings.last()) {
            (Some(lead), _) => lead,
            (_, Some(heading)) if first.starts_with("```") => heading,
            _ => without_marker(first).trim_matches(['*', ' ']),
        }
    }
    /// The text below its heading or question, or all of it if it opens with neither.
    pub fn body(&self) -> &str {
        let is_title = |line: &str| {
            regex!(r"^#{1,6} |^[\d.、 ]*\*\*[^*]+\*\*\s*$|^.{2,60}[?？]\s*$").is_match(line)
        };
        match self.text.trim().split_once('\n') {
            Some((first, rest)) if is_title(first) || self.lead.as_deref() == Some(first) => {
                rest.trim()
            }
            _ => self.text.trim(),
        }
    }

    /// As Markdown, with its citation.
    pub fn quotation(&self, number: usize) -> String {
        let body = self.body();
        if body.len() < self.text.trim().len() {
            return format!("**{}** [{number}]\n\n{body}", markdown::escape(self.title()));
        }
        // After a code fence or a table row, the mark needs a paragraph of its own.
        format!("{body}{}[{number}]", if body.ends_with(['`', '|']) { "\n\n" } else { " " })
    }

    /// As a chat model is given it.
    pub fn numbered(&self, number: usize) -> String {
        format!("[{number}] {} {}\n{}", self.citation(), self.headings.join(" > "), self.text)
    }
}

/// A line without the heading marks or entry number that it starts with.
pub fn without_marker(line: &str) -> &str {
    let marker = regex!(r"^\s*(#{1,6}\s+)?(\d{1,4}(\.\s+|[、．)）]\s*))?").find(line);
    &line[marker.map_or(0, |marker| marker.end())..]
}

#[derive(
    Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// The documents do not cover the question.
    None,
    /// The hits are the closest entries, and may not answer it.
    Uncertain,
    Found,
}

impl Confidence {
    /// As in JSON and in prompts.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Uncertain => "uncertain",
            Self::Found => "found",
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::None => t!("confidence.none"),
            Self::Uncertain => t!("confidence.uncertain"),
            Self::Found => t!("confidence.found"),
        }
    }
}

/// A passage that a search returned, with the part that each stage played.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub passage: Passage,
    pub score: f32,
    pub stages: Stages,
}

/// A stage is absent if it did not run or did not return the passage.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Stages {
    pub keyword: Option<Placing>,
    pub vector: Option<Placing>,
    pub fused: Option<Placing>,
    pub rerank: Option<Placing>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Placing {
    /// From 1.
    pub rank: usize,
    pub score: f32,
}

impl Stages {
    /// For example `keyword #1 12.30 · vector #4 0.61`.
    pub fn explain(&self) -> String {
        let stages = [
            ("stage.keyword", self.keyword),
            ("stage.vector", self.vector),
            ("stage.fused", self.fused),
            ("stage.rerank", self.rerank),
        ];
        let placed = stages.into_iter().filter_map(|(name, placing)| {
            placing.map(|Placing { rank, score }| format!("{} #{rank} {score:.2}", t!(name)))
        });
        placed.collect::<Vec<_>>().join(" · ")
    }
}

/// Milliseconds spent in each stage of one search.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Timings {
    pub keyword: f64,
    pub embed: f64,
    pub vector: f64,
    pub rerank: f64,
    pub total: f64,
}

impl Timings {
    pub fn explain(&self) -> String {
        let whole = |milliseconds: f64| format!("{milliseconds:.0}");
        t!(
            "stage.timings",
            keyword = whole(self.keyword),
            embed = whole(self.embed),
            vector = whole(self.vector),
            rerank = whole(self.rerank),
            total = whole(self.total),
        )
    }
}

/// Runs one stage of a search, and notes how long it took.
pub fn timed<T>(milliseconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    result
}
