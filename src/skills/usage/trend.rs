//! One figure followed over the months.

use serde::Serialize;

use super::item::{self, Item};
use super::records::{Record, RecordsByMonth};
use crate::text::month::Month;
use crate::turn::Chart;

const MONTHS_SHOWN: i32 = 12;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const NO_RECORD: char = '·';

/// A figure's value in each month up to the reported one, oldest first.
pub struct Series {
    pub points: Vec<(Month, f64)>,
    unit: String,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Trend {
    pub name: String,
    /// One character for each month.
    pub chart: String,
    pub from: Month,
    pub to: Month,
    pub lowest: String,
    pub highest: String,
    #[serde(skip)]
    pub drawn: Chart,
}

impl Series {
    /// `None` if the item is not a number. Months in which it had another unit are left out.
    pub fn of(
        item: &Item,
        history: &RecordsByMonth,
        month: Month,
        cell: fn(&Record) -> &[Item],
    ) -> Option<Self> {
        let latest = item.quantity.as_ref()?;
        let value_in = |record: &Record| {
            let same = cell(record).iter().find(|other| other.name == item.name)?;
            same.quantity
                .as_ref()
                .filter(|quantity| quantity.compares_with(latest))
                .map(|quantity| quantity.number)
        };
        let months = history.range(month.plus(1 - MONTHS_SHOWN)..=month);
        let points =
            months.filter_map(|(month, (_, record))| Some((*month, value_in(record)?))).collect();
        Some(Self { points, unit: latest.unit.clone() })
    }

    pub fn trend(&self, name: &str) -> Option<Trend> {
        let [(from, _), .., (to, _)] = self.points[..] else { return None };
        let values = self.points.iter().map(|(_, value)| *value);
        let (lowest, highest) =
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        // Scaled to the values alone, a wobble of one point would look like a collapse.
        let span = (highest - lowest).max(highest.abs() / 10.0).max(f64::EPSILON);
        let bar = |value: f64| {
            BARS[((0.5 + (value - (lowest + highest) / 2.0) / span) * 7.0).round().clamp(0.0, 7.0)
                as usize]
        };
        let value_in =
            |month| self.points.iter().find(|(own, _)| *own == month).map(|(_, value)| *value);
        let points = (0..=to.since(from))
            .map(|offset| (from.plus(offset).to_string(), value_in(from.plus(offset))));
        let drawn =
            Chart { name: name.to_owned(), unit: self.unit.clone(), points: points.collect() };
        let chart = drawn.points.iter().map(|(_, value)| value.map_or(NO_RECORD, bar)).collect();
        let [lowest, highest] =
            [lowest, highest].map(|value| format!("{}{}", item::rounded(value), self.unit));
        Some(Trend { name: name.to_owned(), chart, from, to, lowest, highest, drawn })
    }

    /// The average fall in a month. Rises are replacements, and do not count.
    pub fn monthly_wear(&self) -> Option<f64> {
        let falls = self.points.windows(2).filter(|pair| pair[1].1 < pair[0].1);
        let (fall, months) = falls.fold((0.0, 0), |(fall, months), pair| {
            (fall + pair[0].1 - pair[1].1, months + pair[1].0.since(pair[0].0))
        });
        (months > 0).then(|| fall / f64::from(months))
    }
}
