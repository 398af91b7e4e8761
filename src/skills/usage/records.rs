//! Usage records from a CSV, TSV or Excel file: one row for each user and month.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use super::rules::ColumnNames;
use crate::knowledge::{self, Cell, Format, Row};
use crate::text::locale;
use crate::text::month::Month;
use crate::user::UserId;
use crate::{files, text};

const MAX_FILE_MEGABYTES: u64 = 500;
/// How far down a title or notes may push the header.
const MAX_ROWS_ABOVE_HEADER: usize = 50;

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Record {
    pub features: String,
    pub cleaning: String,
    pub consumables: String,
    pub comparison: String,
}

/// One user's records, each with the line that it came from.
pub type RecordsByMonth = BTreeMap<Month, (u32, Record)>;

#[derive(Debug, Default)]
pub struct Records {
    pub by_user: BTreeMap<UserId, RecordsByMonth>,
    /// One message for each row that was left out.
    pub problems: Vec<String>,
}

impl Records {
    pub fn read(path: &Path, columns: &ColumnNames) -> Result<Self> {
        let bytes = files::read_at_most(path, MAX_FILE_MEGABYTES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut records = Self::default();
        let loaded = if Format::of(path) == Some(Format::Workbook) {
            records.add_workbook(&name, &bytes, columns)
        } else {
            records.add_table(&name, knowledge::delimited_rows(&text::decode(&bytes)), columns)
        };
        loaded.with_context(|| t!("records.unreadable", path = path.display()))?;
        Ok(records)
    }

    /// Every sheet that has the header counts; a cover sheet does not.
    fn add_workbook(&mut self, name: &str, bytes: &[u8], columns: &ColumnNames) -> Result<()> {
        let sheets = knowledge::raw_sheets(bytes)?;
        let added = sheets.into_iter().map(|(sheet, table)| {
            self.add_table(&format!("{name} ({sheet})"), table.rows.into_iter(), columns)
        });
        added.reduce(|earlier, later| earlier.or(later)).unwrap_or(Ok(()))
    }

    pub(super) fn add_table(
        &mut self,
        name: &str,
        mut rows: impl Iterator<Item = Row>,
        names: &ColumnNames,
    ) -> Result<()> {
        let columns = Columns::find(&mut rows, names.in_order())?;
        // Files that were joined end to end repeat their header.
        for row in rows.filter(|row| row.cells != columns.header) {
            let line = row.place.line.unwrap_or_default();
            if let Err(problem) = columns.read(&row).and_then(|parsed| self.add(line, parsed)) {
                self.problems.push(t!(
                    "records.bad_row",
                    file = name,
                    line = line,
                    problem = problem
                ));
            }
        }
        Ok(())
    }

    fn add(&mut self, line: u32, (user, month, record): (UserId, Month, Record)) -> Result<()> {
        match self.by_user.entry(user).or_default().entry(month) {
            Entry::Vacant(free) => drop(free.insert((line, record))),
            Entry::Occupied(taken) => {
                let (first_line, first) = taken.get();
                ensure!(*first == record, t!("records.conflict", month = month, line = first_line));
            }
        }
        Ok(())
    }
}

struct Columns {
    header: Vec<Cell>,
    positions: Vec<usize>,
}

impl Columns {
    fn find(rows: &mut impl Iterator<Item = Row>, wanted: [&[String]; 6]) -> Result<Self> {
        let bare = |name: &str| text::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let mut fewest_missing: Vec<&[String]> = wanted.to_vec();
        for row in rows.take(MAX_ROWS_ABOVE_HEADER) {
            let cells: Vec<String> = row.cells.iter().map(|cell| bare(&cell.text)).collect();
            let position = |names: &[String]| {
                names.iter().find_map(|name| cells.iter().position(|cell| *cell == bare(name)))
            };
            let missing: Vec<_> =
                wanted.into_iter().filter(|names| position(names).is_none()).collect();
            if missing.is_empty() {
                return Ok(Self {
                    positions: wanted.into_iter().filter_map(position).collect(),
                    header: row.cells,
                });
            }
            if missing.len() < fewest_missing.len() {
                fewest_missing = missing;
            }
        }
        let missing = fewest_missing.iter().map(|names| names[..names.len().min(2)].join("/"));
        bail!(t!("records.no_header", columns = locale::list(missing)))
    }

    fn read(&self, row: &Row) -> Result<(UserId, Month, Record)> {
        let overflows = row.cells.iter().skip(self.header.len()).any(|cell| !cell.text.is_empty());
        let cells: Vec<&String> =
            self.positions.iter().filter_map(|at| Some(&row.cells.get(*at)?.text)).collect();
        let ([user, month, features, cleaning, consumables, comparison], false) =
            (cells.as_slice(), overflows)
        else {
            bail!(t!("records.wrong_width", count = row.cells.len(), expected = self.header.len()));
        };
        let [features, cleaning, consumables, comparison] =
            [features, cleaning, consumables, comparison]
                .map(|cell| text::unix_newlines(cell).replace("\\r", "").replace("\\n", "\n"));
        Ok((user.parse()?, month.parse()?, Record { features, cleaning, consumables, comparison }))
    }
}

/// When a file was last written, and its size.
type Stamp = Option<(SystemTime, u64)>;

/// The records, read again whenever their file has changed.
#[derive(Default)]
pub struct RecordsFile(Mutex<Option<(PathBuf, Stamp, Arc<Records>)>>);

impl RecordsFile {
    /// The records, and whether this call read them afresh.
    pub fn current(&self, path: &Path, columns: &ColumnNames) -> Result<(Arc<Records>, bool)> {
        let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((read_from, read_at, records)) = &*cached
            && (read_from.as_path(), *read_at) == (path, stamp)
        {
            return Ok((records.clone(), false));
        }
        let records = Arc::new(Records::read(path, columns)?);
        *cached = Some((path.to_owned(), stamp, records.clone()));
        Ok((records, true))
    }
}
