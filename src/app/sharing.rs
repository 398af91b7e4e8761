//! A desk's lessons as a sheet, to pass to a colleague and to take from one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::gaps::Group;
use super::teaching::{self, Teacher};
use crate::agent::Workspace;
use crate::audience::Viewer;
use crate::index::InForce;
use crate::knowledge::{self, Entry, MAX_FILE_MEGABYTES, Row};
use crate::memory::{Lesson, Target};
use crate::passage::{Passage, TAUGHT_FILE};
use crate::text::{self, locale};
use crate::{export, files};

/// A title may stand above the header.
const MAX_HEADER_ROW: usize = 10;
/// A colleague's copy of an entry may have been edited, and is still the one if it is this alike.
const SAME_ENTRY: f32 = 0.7;

pub struct LessonSheet<'a>(pub(super) &'a Workspace);

#[derive(Debug, Default, PartialEq)]
pub struct Merged {
    pub added_count: usize,
    /// The questions that this desk had been taught already. Its own lesson stands.
    pub known_count: usize,
    /// The questions that were tied to an entry which this desk lacks.
    pub unplaced: Vec<String>,
}

/// One row of a sheet. With a source, its answer is the text of that entry.
struct Shared {
    line: u32,
    question: String,
    answer: String,
    source: String,
}

impl LessonSheet<'_> {
    /// An FAQ sheet that `--docs` reads back, and so holds only what customers may read. A wording gets
    /// its entry's text as its answer, if that entry is public and in force.
    pub fn export(&self) -> Result<Vec<u8>> {
        let entries = self.0.library.snapshot(Viewer::Customer(None))?.entries_in_force()?;
        let by_wording: HashMap<&String, &InForce> = entries
            .iter()
            .flat_map(|found| found.entry.taught.iter().map(move |wording| (wording, found)))
            .collect();
        let typed = entries
            .iter()
            .map(|found| &found.entry)
            .filter(|entry| entry.passage.file == TAUGHT_FILE);
        let typed_answers: HashMap<&str, &Entry> =
            typed.filter_map(|entry| Some((entry.lead()?, entry))).collect();
        let row = |Lesson { question, target, .. }| match target {
            Target::Answer(_) => {
                let answer = typed_answers.get(question.as_str())?.body();
                Some([question, answer, String::new(), String::new(), String::new()])
            }
            Target::Entry(_) => {
                let InForce { entry, scopes } = by_wording.get(&question)?;
                let last_day = entry.validity().1.map(|day| day.to_string()).unwrap_or_default();
                Some([
                    question,
                    entry.body(),
                    locale::list(scopes),
                    entry.passage.citation(),
                    last_day,
                ])
            }
        };
        let header =
            ["teach.question", "teach.answer", "teach.scope", "teach.source", "teach.valid_until"]
                .map(|key| t!(key));
        let lessons =
            Teacher::new(self.0).lessons()?.into_iter().filter(|lesson| lesson.writer.is_none());
        export::csv([header].into_iter().chain(lessons.filter_map(row)))
    }

    /// A bad row stores nothing.
    pub fn import(&self, path: &Path) -> Result<Merged> {
        let (teacher, rows) = (Teacher::new(self.0), read(path)?);
        let mut known: HashSet<String> =
            teacher.lessons()?.iter().map(|lesson| text::identity(&lesson.question)).collect();
        let in_force = self.0.library.snapshot(Viewer::Staff)?.entries_in_force()?;
        let typed = rows.iter().filter(|row| row.source.is_empty()).map(|row| {
            let mut entry = Entry::taught(&row.question, &row.answer);
            entry.passage.file = TAUGHT_FILE.into();
            entry
        });
        let entries: Vec<(String, Passage)> = (in_force.into_iter().map(|found| found.entry))
            .chain(typed)
            .map(|entry| (text::squeeze(&entry.body()), entry.passage))
            .collect();

        let (mut merged, mut edits) = (Merged::default(), Vec::new());
        for row in rows {
            let new = match () {
                _ if !known.insert(text::identity(&row.question)) => {
                    merged.known_count += 1;
                    continue;
                }
                _ if row.source.is_empty() => {
                    teaching::typed(&row.question, &row.answer).map(|edit| vec![edit])
                }
                _ if let Some(passage) = row.entry_among(&entries) => {
                    teaching::links(&Group::of_question(&row.question, None), passage)
                }
                _ => {
                    merged.unplaced.push(row.question);
                    continue;
                }
            };
            edits.extend(new.with_context(|| t!("teach.bad_row", line = row.line))?);
            merged.added_count += 1;
        }
        teacher.edit(&edits)?;
        Ok(merged)
    }
}

impl Shared {
    /// The entry with its very text, or else the likeliest of the file that it cites.
    fn entry_among<'e>(&self, entries: &'e [(String, Passage)]) -> Option<&'e Passage> {
        let answer = text::squeeze(&self.answer);
        let scored = entries.iter().filter_map(|(body, passage)| {
            let is_cited = self.source.starts_with(&passage.file);
            let likeness = match () {
                _ if *body == answer => 1.0,
                _ if is_cited => text::likeness(body, &answer),
                _ => return None,
            };
            // Many entries say only "Yes."
            let score = (likeness, is_cited, passage.citation() == self.source);
            (likeness >= SAME_ENTRY).then_some((score, passage))
        });
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.map(|(_, passage)| passage)
    }
}

fn read(path: &Path) -> Result<Vec<Shared>> {
    let written = text::decode(&files::read_at_most(path, MAX_FILE_MEGABYTES)?);
    let mut rows = knowledge::delimited_rows(&written);
    let column = |header: &Row, key| {
        let names: Vec<String> =
            locale::in_every_language(key).map(|name| text::bare(name)).collect();
        header.cells.iter().position(|cell| names.contains(&text::bare(&cell.text)))
    };
    let columns = rows.by_ref().take(MAX_HEADER_ROW).find_map(|row| {
        let source = column(&row, "teach.source");
        Some((column(&row, "teach.question")?, column(&row, "teach.answer")?, source))
    });
    let (question, answer, source) =
        columns.with_context(|| t!("teach.no_columns", path = path.display()))?;
    let shared = |row: Row| Shared {
        line: row.place.line.unwrap_or_default(),
        question: text::one_line(row.text(question)),
        answer: row.text(answer).to_owned(),
        source: source.map(|at| row.text(at).to_owned()).unwrap_or_default(),
    };
    Ok(rows.map(shared).collect())
}
