//! The ordinary form: a user, a month or a day, and one column for each figure.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

use super::packed::no_header;
use super::store::{Record, Records};
use crate::knowledge::{Columns, Row};
use crate::settings::ColumnRole;
use crate::skills::usage::gather::Gather;
use crate::skills::usage::item;
use crate::skills::usage::rules::Rules;
use crate::text::month::Month;
use crate::text::{self, Cues, locale};
use crate::user::UserId;

const MAX_COLUMNS: usize = 200;

/// The columns of one table.
pub struct Wide {
    user: usize,
    month: usize,
    /// Each column's position in the table, and its number among all the tables' columns.
    others: Vec<(usize, usize)>,
    /// A shorter row has lost a cell, and the rest may have slid.
    pub width: usize,
}

/// The rows of every table, until they are gathered into months.
#[derive(Default)]
pub struct Days {
    columns: IndexMap<String, Column>,
    rows: BTreeMap<(UserId, Month), Vec<Day>>,
}

struct Column {
    unit: String,
    /// `None` for a column of text.
    gather: Option<Gather>,
    is_life: bool,
}

struct Day {
    /// `None` if the row is for the whole month.
    day: Option<u8>,
    line: u32,
    values: Vec<(usize, Value)>,
}

#[derive(PartialEq)]
enum Value {
    Number(f64),
    Text(Box<str>),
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
            (_, missing) => bail!(no_header(&missing)),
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
            _ => bail!(t!(
                "records.ambiguous",
                columns = locale::list(found.iter().map(|at| header.text(*at))),
                key = key
            )),
        };
        let user = only(&named(header, &rules.columns.user, &rules.user_words), "user")?;
        let dates = named(header, &rules.columns.month, &rules.month_words);
        let month = only(&finest(&dates, sample), "month")?;
        let mut others = Vec::new();
        for at in (0..header.cells.len()).filter(|at| *at != user && !dates.contains(at)) {
            let (name, mut unit) = name_and_unit(header.text(at));
            let folded = text::fold(header.text(at)).replace('_', " ");
            let is_hidden = roles.role_of(header.text(at)) == ColumnRole::Private;
            if name.is_empty() || is_hidden || rules.ignored_words.are_in(&folded) {
                continue;
            }
            let cells: Vec<&str> =
                sample.iter().map(|row| row.text(at)).filter(|cell| !is_blank(cell)).collect();
            let amounts: Vec<_> = cells.iter().filter_map(|cell| amount(cell)).collect();
            let is_figure =
                2 * amounts.len() >= cells.len() || !unit.is_empty() && !amounts.is_empty();
            if unit.is_empty() && is_figure {
                unit = amounts.first().map(|(_, unit)| unit.clone()).unwrap_or_default();
            }
            let gather = is_figure.then(|| rules.gather_for(&name, &unit));
            let column = Column { unit, gather, is_life: rules.life_words.are_in(&folded) };
            let entry = days.columns.entry(name.clone());
            let number = entry.index();
            let is_same =
                entry.or_insert(Column { unit: column.unit.clone(), ..column }).unit == column.unit;
            ensure!(
                is_same && others.iter().all(|(_, other)| *other != number),
                t!("records.twice", name = name)
            );
            others.push((at, number));
        }
        ensure!(!others.is_empty(), t!("records.no_figures"));
        let last = others.iter().map(|(at, _)| *at).chain([user, month]).max().unwrap_or(0);
        Ok(Self { user, month, others, width: last + 1 })
    }

    pub fn add(&self, row: &Row, days: &mut Days) -> Result<()> {
        let (user, month): (UserId, Month) =
            (row.text(self.user).parse()?, row.text(self.month).parse()?);
        let day = month.day_in(row.text(self.month));
        let is_real = day.is_none_or(|day| (1..=month.last_day().day() as u8).contains(&day));
        ensure!(is_real, t!("day.invalid", text = row.text(self.month)));
        let filled = self.others.iter().filter(|(at, _)| !is_blank(row.text(*at)));
        let mut values = Vec::with_capacity(self.others.len());
        for (at, number) in filled {
            let (name, column) =
                days.columns.get_index(*number).context("each column is numbered")?;
            values.push((
                *number,
                column.read(row.text(*at)).with_context(|| {
                    t!("records.no_number", name = name, text = text::excerpt(row.text(*at), 30))
                })?,
            ));
        }
        let known = days.rows.entry((user, month)).or_insert_with(|| Vec::with_capacity(1));
        match known.iter().find(|other| other.day.zip(day).is_none_or(|(a, b)| a == b)) {
            None => known.push(Day { day, line: row.place.line.unwrap_or_default(), values }),
            Some(first) => ensure!(
                first.values == values,
                t!("records.conflict", month = row.text(self.month), line = first.line)
            ),
        }
        Ok(())
    }
}

impl Column {
    fn read(&self, cell: &str) -> Option<Value> {
        if self.gather.is_none() {
            return Some(Value::Text(entry_text(cell).into()));
        }
        let is_own = |unit: &str| unit.is_empty() || text::fold(unit) == text::fold(&self.unit);
        amount(cell).filter(|(_, unit)| is_own(unit)).map(|(number, _)| Value::Number(number))
    }

    /// Its value for a month, with the rule as a note if there were several days.
    fn gathered<'a>(&self, values: impl Iterator<Item = &'a Value>) -> Option<String> {
        let (mut numbers, mut words) = (Vec::new(), None);
        values.for_each(|value| match value {
            Value::Number(number) => numbers.push(*number),
            Value::Text(text) => words = Some(text),
        });
        let Some(gather) = self.gather else { return words.map(|text| text.to_string()) };
        let value = format!("{}{}", item::rounded(gather.apply(&numbers)?), self.unit);
        Some(match numbers.len() {
            1 => value,
            count => {
                format!("{value}({})", t!("gather.days", count = count, rule = gather.label()))
            }
        })
    }
}

impl Days {
    pub fn gather_into(self, records: &mut Records) {
        for ((user, month), mut days) in self.rows {
            days.sort_by_key(|day| day.day);
            let mut cells: [String; 3] = Default::default();
            for (number, (name, column)) in self.columns.iter().enumerate() {
                let own = days.iter().flat_map(|day| &day.values).filter(|(of, _)| *of == number);
                let cell = if column.is_life { 2 } else { usize::from(column.gather.is_some()) };
                if let Some(value) = column.gathered(own.map(|(_, value)| value)) {
                    cells[cell].extend([name, ":", &value, "\n"]);
                }
            }
            let [features, metrics, consumables] = cells.map(Into::into);
            let record = Record { features, metrics, consumables, ..Record::default() };
            records.by_user.entry(user).or_default().entry(month).or_insert((days[0].line, record));
        }
    }
}

/// The columns with one of these names or, failing that, one of these words.
fn named(row: &Row, names: &[String], words: &Cues) -> Vec<usize> {
    let those = |fits: &dyn Fn(&str) -> bool| {
        (0..row.cells.len()).filter(|at| fits(row.text(*at))).collect::<Vec<_>>()
    };
    let exact = those(&|cell| names.iter().any(|name| text::bare(name) == text::bare(cell)));
    if exact.is_empty() {
        those(&|cell| words.are_in(&text::fold(cell).replace('_', " ")))
    } else {
        exact
    }
}

/// Of several columns of time, those that hold days, or else those that hold months.
fn finest(columns: &[usize], sample: &[Row]) -> Vec<usize> {
    let fineness = |at: &usize| {
        let cells = sample.iter().map(|row| row.text(*at));
        cells.filter_map(|cell| Some(cell.parse::<Month>().ok()?.day_in(cell).is_some())).max()
    };
    let best = columns.iter().map(fineness).max().flatten();
    columns.iter().copied().filter(|at| fineness(at) == best).collect()
}

fn name_and_unit(header: &str) -> (String, String) {
    let header = text::close_gaps(&text::one_line(header));
    let pattern =
        regex!(r"^(.+?)\s*(?:[(（\[【]\s*(?:单位[:：])?([^()（）]{1,12}?)\s*[)）\]】]|([%％]))$");
    let Some(parts) = pattern.captures(&header) else {
        return (entry_text(&header), String::new());
    };
    let unit = parts.get(2).map_or("%", |unit| unit.as_str());
    // A digit in a unit would be read as part of the number.
    (
        entry_text(&parts[1]),
        entry_text(unit).replace('％', "%").replace("m2", "㎡").replace("m3", "m³"),
    )
}

/// Without what would end an entry, or its name.
fn entry_text(text: &str) -> String {
    text::one_line(&text.replace([':', '：', ';', '；', '|', '｜'], " "))
}

fn is_blank(cell: &str) -> bool {
    regex!(r"(?i)^(|[-—–/]+|n/?a|null|无)$").is_match(cell)
}

/// A number as a sheet writes it, and any unit after it.
fn amount(cell: &str) -> Option<(f64, String)> {
    if let Some(number) = cell.parse().ok().filter(|number: &f64| number.is_finite()) {
        return Some((number, String::new()));
    }
    let cell = text::normalize(cell).replace('−', "-");
    let pattern = regex!(r"^[¥$€£]?\s*([-+]?[0-9]+(?:[,.\s'][0-9]+)*)\s*([^0-9]{0,6}|m[23])$");
    let (_, [digits, unit]) = pattern.captures(&cell)?.extract();
    let plain = match () {
        _ if regex!(r"^[-+]?[1-9][0-9]{0,2}([,\s'][0-9]{3})+(\.[0-9]+)?$").is_match(digits) => {
            digits.replace([',', ' ', '\''], "")
        }
        _ if regex!(r"^[-+]?([0-9]+|[0-9]{1,3}([.\s][0-9]{3})+),[0-9]+$").is_match(digits) => {
            digits.replace(['.', ' '], "").replace(',', ".")
        }
        _ => digits.to_owned(),
    };
    Some((plain.parse().ok().filter(|number: &f64| number.is_finite())?, unit.to_owned()))
}
