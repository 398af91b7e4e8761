//! The ordinary form: a user, a month or a day, and one column for each figure.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cell::{self, DateOrder, Decimals, DottedMonths};
use super::days::{Column, Day, Days, Value};
use super::packed::no_header;
use crate::knowledge::{Columns, Row, UNSEEN};
use crate::settings::ColumnRole;
use crate::skills::usage::rules::Rules;
use crate::text::{self, Phrases, locale};
use crate::user::UserId;

const MAX_COLUMNS: usize = 200;

/// The columns of one table, by position.
pub struct Wide {
    user: usize,
    date: usize,
    date_order: DateOrder,
    months: DottedMonths,
    event: Option<usize>,
    fields: Vec<Field>,
    /// A shorter row has lost a cell, and the rest may have slid.
    pub width: usize,
}

struct Field {
    at: usize,
    /// Among the columns of all tables.
    number: usize,
    name: String,
    /// `None` for a column of text.
    figure: Option<Figure>,
}

struct Figure {
    decimals: Decimals,
    unit: String,
    /// If not, a bare number beside `2 hours` could be minutes.
    is_unit_in_header: bool,
}

/// The table is something else, such as a cover sheet.
#[derive(Debug)]
pub struct NoHeader(String);

impl fmt::Display for NoHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Wide {
    pub fn header_in(rows: &[Row], rules: &Rules) -> Result<usize> {
        let roles =
            [(&rules.columns.user, &rules.user_words), (&rules.columns.month, &rules.month_words)];
        let missing = |row: &Row| -> Vec<&[String]> {
            let lacking = roles.iter().filter(|(names, words)| named(row, names, words).is_empty());
            lacking.map(|(names, _)| names.as_slice()).collect()
        };
        let fewest = rows.iter().map(missing).enumerate().min_by_key(|(_, missing)| missing.len());
        match fewest.unwrap_or((0, missing(&Row::default()))) {
            (at, missing) if missing.is_empty() => Ok(at),
            (_, missing) => bail!(NoHeader(no_header(&missing))),
        }
    }

    pub fn new(
        header: &Row,
        sample: &[Row],
        rules: &Rules,
        roles: &Columns,
        days: &mut Days,
    ) -> Result<Self> {
        ensure!(header.filled_count() <= MAX_COLUMNS, t!("records.too_wide", limit = MAX_COLUMNS));
        let only = |found: &[usize], key: &str| match found {
            [one] => Ok(*one),
            _ => {
                let columns = locale::list(found.iter().map(|at| header.text(*at)));
                bail!(t!("records.ambiguous", columns = columns, key = key))
            }
        };
        let user = only(&named(header, &rules.columns.user, &rules.user_words), "user")?;
        let dates = dated(named(header, &rules.columns.month, &rules.month_words), sample);
        let date = only(&finest(&dates, sample), "month")?;
        let (mut fields, mut event): (Vec<Field>, _) = (Vec::new(), None);
        for at in (0..header.cells.len()).filter(|at| *at != user && !dates.contains(at)) {
            let ((name, unit), folded) =
                (cell::name_and_unit(header.text(at)), folded(header.text(at)));
            if rules.event_words.are_in(&folded) {
                event = event.or(Some(at));
                continue;
            }
            let is_private = roles.role_of(header.text(at)) == ColumnRole::Private;
            if name.is_empty() || is_private || rules.ignored_words.are_in(&folded) {
                continue;
            }
            let figure = Figure::of(&filled(sample, at), &unit);
            let column = Column {
                unit: figure.as_ref().map_or(unit, |figure| figure.unit.clone()),
                gather: figure.as_ref().map(|figure| rules.gather_for(&name, &figure.unit)),
                is_life: rules.life_words.are_in(&folded),
            };
            let number = days.add_column(&name, column)?;
            let is_first = fields.iter().all(|other| other.number != number);
            ensure!(is_first, t!("records.twice", name = name));
            fields.push(Field { at, number, name, figure });
        }
        ensure!(!fields.is_empty(), t!("records.no_figures"));
        let width = 1 + fields.iter().map(|field| field.at).fold(user.max(date), usize::max);
        let date_order = DateOrder::of(&filled(sample, date));
        let months = DottedMonths::of(filled(sample, date).into_iter());
        Ok(Self { user, date, date_order, months, event, fields, width })
    }

    pub fn add(&self, row: &Row, days: &mut Days) -> Result<()> {
        let user = UserId::from_cell(row.text(self.user))?;
        let moment = self.date_order.moment(&self.months.restore(row.text(self.date))?)?;
        let mut values = Vec::with_capacity(self.fields.len());
        for field in self.fields.iter().filter(|field| !cell::is_blank(row.text(field.at))) {
            values.push((field.number, field.read(row.text(field.at))?));
        }
        let event = self.event.map_or("", |at| row.text(at)).into();
        days.add(user, Day { moment, event, line: row.place.line.unwrap_or_default(), values })
            .map_err(|line| {
                anyhow!(t!("records.conflict", month = row.text(self.date), line = line))
            })
    }
}

impl Field {
    fn read(&self, text: &str) -> Result<Value> {
        ensure!(text != UNSEEN, t!("records.unseen", name = self.name));
        let Some(figure) = &self.figure else {
            return Ok(Value::Text(cell::entry_text(text).into()));
        };
        let has_its_unit = |(number, unit): &(f64, String)| {
            unit.is_empty() && (figure.is_unit_in_header || *number == 0.0)
                || text::fold(unit) == text::fold(&figure.unit)
        };
        let (number, _) = figure.decimals.amount(text).filter(has_its_unit).with_context(|| {
            t!("records.no_number", name = self.name, text = text::excerpt(text, 30))
        })?;
        Ok(Value::Number(number))
    }
}

impl Figure {
    /// `None` if these cells, under a header with this unit, are text.
    fn of(cells: &[&str], header_unit: &str) -> Option<Self> {
        let decimals = Decimals::of(cells);
        let mut units: Vec<String> =
            cells.iter().filter_map(|cell| Some(decimals.amount(cell)?.1)).collect();
        let is_figure = match header_unit {
            "" => !units.is_empty() && 2 * units.len() >= cells.len(),
            _ => !units.is_empty() || cells.is_empty(),
        };
        units.sort();
        let commonest = units.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let is_unit_in_header = !header_unit.is_empty();
        let unit = commonest.filter(|_| !is_unit_in_header).map_or(header_unit, |same| &same[0]);
        is_figure.then(|| Self { decimals, unit: unit.to_owned(), is_unit_in_header })
    }
}

fn folded(header: &str) -> String {
    text::fold(header).replace('_', " ")
}

fn filled(sample: &[Row], at: usize) -> Vec<&str> {
    sample.iter().map(|row| row.text(at)).filter(|text| !cell::is_blank(text)).collect()
}

/// The columns with one of these names or, failing that, one of these words.
fn named(row: &Row, names: &[String], words: &Phrases) -> Vec<usize> {
    let those = |fits: &dyn Fn(&str) -> bool| {
        (0..row.cells.len()).filter(|at| fits(row.text(*at))).collect::<Vec<_>>()
    };
    let exact = those(&|cell| names.iter().any(|name| text::bare(name) == text::bare(cell)));
    if exact.is_empty() { those(&|cell| words.are_in(&folded(cell))) } else { exact }
}

fn moments(sample: &[Row], at: usize) -> Vec<Option<cell::Moment>> {
    let order = DateOrder::of(&filled(sample, at));
    sample.iter().map(|row| order.moment(row.text(at)).ok()).collect()
}

/// Of the columns that are named like a time, those that hold one, if any does.
fn dated(named: Vec<usize>, sample: &[Row]) -> Vec<usize> {
    let holds_time = |at: &usize| moments(sample, *at).iter().any(Option::is_some);
    if named.iter().any(holds_time) {
        named.into_iter().filter(holds_time).collect()
    } else {
        named
    }
}

/// Days win over the months that they lie in. A column of other days, as of joining, does not.
fn finest(columns: &[usize], sample: &[Row]) -> Vec<usize> {
    let all: Vec<_> = columns.iter().map(|at| moments(sample, *at)).collect();
    let agree = all.windows(2).all(|pair| {
        let mut both = pair[0].iter().zip(&pair[1]).filter_map(|(one, other)| one.zip(*other));
        both.all(|(one, other)| one.month == other.month)
    });
    let has_days = |own: &[Option<cell::Moment>]| own.iter().flatten().any(|at| at.day.is_some());
    let is_choosy = agree && all.iter().any(|own| has_days(own));
    columns
        .iter()
        .zip(&all)
        .filter(|(_, own)| !is_choosy || has_days(own))
        .map(|(at, _)| *at)
        .collect()
}
