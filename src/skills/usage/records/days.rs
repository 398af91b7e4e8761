//! The rows of every table in the ordinary form, until they are gathered into months.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use indexmap::IndexMap;

use super::cell::Moment;
use super::store::{Record, Records};
use crate::skills::usage::gather::Gather;
use crate::skills::usage::item::Item;
use crate::text::month::Month;
use crate::user::UserId;

#[derive(Default)]
pub struct Days {
    columns: IndexMap<String, Column>,
    /// Each month's rows are in the order of their [`Day::key`].
    rows: BTreeMap<(UserId, Month), Vec<Day>>,
}

pub struct Column {
    pub unit: String,
    /// `None` for a column of text.
    pub gather: Option<Gather>,
    pub is_life: bool,
}

pub struct Day {
    pub moment: Moment,
    /// The number of its order or visit, if the table is a log of those.
    pub event: Box<str>,
    pub line: u32,
    /// Each under the number of its column.
    pub values: Vec<(usize, Value)>,
}

#[derive(PartialEq)]
pub enum Value {
    Number(f64),
    Text(Box<str>),
}

impl Day {
    fn key(&self) -> (Moment, &str) {
        (self.moment, &self.event)
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differs = |(column, value): &(usize, Value)| {
            other.values.iter().any(|(own, known)| own == column && known != value)
        };
        self.values.iter().any(differs)
    }
}

impl Days {
    /// Its number among the columns of all tables. One name has one unit.
    pub fn add_column(&mut self, name: &str, column: Column) -> Result<usize> {
        let (entry, unit) = (self.columns.entry(name.to_owned()), column.unit.clone());
        let number = entry.index();
        ensure!(entry.or_insert(column).unit == unit, t!("records.twice", name = name));
        Ok(number)
    }

    /// Rows for the same time complete each other. Fails with the line that this one contradicts.
    pub fn add(&mut self, user: UserId, day: Day) -> Result<(), u32> {
        let known = self.rows.entry((user, day.moment.month)).or_default();
        // A month's total beside its days would count twice.
        let is_other_grain = |other: &&Day| {
            other.moment.day.is_some() != day.moment.day.is_some() && other.contradicts(&day)
        };
        if let Some(other) = known.first().into_iter().chain(known.last()).find(is_other_grain) {
            return Err(other.line);
        }
        match known.binary_search_by(|other| other.key().cmp(&day.key())) {
            Ok(at) if known[at].contradicts(&day) => return Err(known[at].line),
            Ok(at) => {
                let values = &mut known[at].values;
                let new: Vec<_> = day.values.into_iter().filter(|v| !values.contains(v)).collect();
                values.extend(new);
            }
            Err(at) => {
                known.reserve_exact(usize::from(known.is_empty()));
                known.insert(at, day);
            }
        }
        Ok(())
    }

    pub fn gather_into(self, records: &mut Records) {
        for ((user, month), mut days) in self.rows {
            days.sort_by_key(|day| (day.moment, day.line));
            let (mut features, mut metrics, mut consumables) = (Vec::new(), Vec::new(), Vec::new());
            for (number, (name, column)) in self.columns.iter().enumerate() {
                let own = days.iter().filter_map(|day| {
                    let (_, value) = day.values.iter().find(|(of, _)| *of == number)?;
                    Some((day.moment.day, value))
                });
                match column.gathered(name, own) {
                    Some(item) if column.is_life => consumables.push(item),
                    Some(item) if column.gather.is_some() => metrics.push(item),
                    Some(item) => features.push(format!("{name}:{}", item.value)),
                    None => {}
                }
            }
            let last_day = days.last().and_then(|day| day.moment.day);
            let record = Record {
                features: features.into(),
                metrics: metrics.into(),
                consumables: consumables.into(),
                last_day,
                ..Record::default()
            };
            records.by_user.entry(user).or_default().entry(month).or_insert((days[0].line, record));
        }
    }
}

impl Column {
    /// Its value for a month, with the rule as a note if there were several rows.
    fn gathered<'a>(
        &self,
        name: &str,
        values: impl Iterator<Item = (Option<u8>, &'a Value)>,
    ) -> Option<Item> {
        let (mut numbers, mut days, mut words) = (Vec::new(), Vec::new(), None);
        for (day, value) in values {
            days.push(day);
            match value {
                Value::Number(number) => numbers.push(*number),
                Value::Text(text) => words = Some(text),
            }
        }
        let Some(gather) = self.gather else { return words.map(|text| Item::new(name, text, "")) };
        let number = gather.apply(&numbers)?;
        days.dedup();
        let note = match numbers.len() {
            1 => String::new(),
            count => t!(
                if count == days.len() { "gather.days" } else { "gather.rows" },
                count = count,
                rule = gather.label()
            ),
        };
        Some(Item::of_figure(name, number, &self.unit, note))
    }
}
