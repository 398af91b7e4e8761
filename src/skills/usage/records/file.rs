//! A records file, read again whenever it has changed.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::days::Days;
use super::packed::Packed;
use super::store::Records;
use super::wide::{NoHeader, Wide};
use crate::knowledge::{self, Columns, Format, Row};
use crate::skills::usage::rules::Rules;
use crate::{files, text};

const MAX_FILE_MEGABYTES: u64 = 500;
/// How far down a title or notes may push the header.
const MAX_ROWS_ABOVE_HEADER: usize = 50;
/// A column with no unit holds figures if most of its cells in this many rows do.
const SAMPLED_ROWS: usize = 200;

/// When a file was last written, and its size.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct RecordsFile(Mutex<Option<(Stamp, Arc<Records>)>>);

impl RecordsFile {
    /// The records, and whether this call read them afresh.
    pub fn current(
        &self,
        path: &Path,
        rules: &Rules,
        roles: &Columns,
    ) -> Result<(Arc<Records>, bool)> {
        let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, records)) = cached.as_ref().filter(|(read_at, _)| *read_at == stamp) {
            return Ok((records.clone(), false));
        }
        let loader = Loader { rules, roles, records: Records::default(), days: Days::default() };
        let records = Arc::new(loader.read(path)?);
        *cached = Some((stamp, records.clone()));
        Ok((records, true))
    }
}

struct Loader<'a> {
    rules: &'a Rules,
    roles: &'a Columns,
    records: Records,
    days: Days,
}

impl Loader<'_> {
    fn read(mut self, path: &Path) -> Result<Records> {
        let bytes = files::read_at_most(path, MAX_FILE_MEGABYTES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let loaded = if Format::of(path) == Some(Format::Workbook) {
            self.add_workbook(&name, &bytes)
        } else {
            let text = text::decode(&bytes);
            drop(bytes);
            self.add_table(&name, knowledge::delimited_rows(&text))
        };
        loaded.with_context(|| t!("records.unreadable", path = path.display()))?;
        self.days.gather_into(&mut self.records);
        Ok(self.records)
    }

    /// Every sheet that has a header counts; a cover sheet does not.
    fn add_workbook(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (mut has_records, mut failures) = (false, Vec::new());
        for (sheet, table) in knowledge::stored_tables(bytes)? {
            let name = format!("{name} ({sheet})");
            match self.add_table(&name, table.rows.into_iter()) {
                Ok(()) => has_records = true,
                Err(error) => failures.push((name, error)),
            }
        }
        failures.sort_by_key(|(_, error)| error.is::<NoHeader>());
        for (name, error) in failures {
            if !has_records {
                return Err(error);
            }
            if !error.is::<NoHeader>() {
                self.records.problems.push(t!("records.bad_sheet", file = name, problem = error));
            }
        }
        Ok(())
    }

    fn add_table(&mut self, name: &str, mut rows: impl Iterator<Item = Row>) -> Result<()> {
        let top: Vec<Row> = rows.by_ref().take(MAX_ROWS_ABOVE_HEADER + SAMPLED_ROWS).collect();
        let candidates = &top[..top.len().min(MAX_ROWS_ABOVE_HEADER)];
        let (at, form) = match Packed::find(candidates, &self.rules.columns)? {
            Some((at, packed)) => (at, Form::Packed(packed)),
            None => {
                let at = Wide::header_in(candidates, self.rules)?;
                (
                    at,
                    Form::Wide(Wide::new(
                        &top[at],
                        &top[at + 1..],
                        self.rules,
                        self.roles,
                        &mut self.days,
                    )?),
                )
            }
        };
        self.records.is_packed |= matches!(form, Form::Packed(_));
        let header = top[at].cells.clone();
        // Files that were joined end to end repeat their header.
        for row in top.into_iter().skip(at).chain(rows).filter(|row| row.cells != header) {
            let line = row.place.line.unwrap_or_default();
            let overflows = row.cells.iter().skip(header.len()).any(|cell| !cell.text.is_empty());
            let added = match &form {
                Form::Packed(packed) if !overflows && packed.fits(&row) => {
                    packed.add(&row, &mut self.records)
                }
                Form::Wide(wide) if !overflows && row.cells.len() >= wide.width => {
                    wide.add(&row, &mut self.days)
                }
                _ => Err(anyhow::Error::msg(t!(
                    "records.wrong_width",
                    count = row.cells.len(),
                    expected = header.len()
                ))),
            };
            if let Err(problem) = added {
                self.records.problems.push(t!(
                    "records.bad_row",
                    file = name,
                    line = line,
                    problem = problem
                ));
            }
        }
        Ok(())
    }
}

enum Form {
    Packed(Packed),
    Wide(Wide),
}
