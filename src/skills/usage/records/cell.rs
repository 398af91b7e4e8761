//! Headers, numbers and dates as sheets write them.

use std::borrow::Cow;
use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use crate::text;
use crate::text::month::Month;

/// What stands before the decimals in a column, which one cell such as `1,250` cannot tell.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Decimals {
    Point,
    Comma,
}

/// How a column writes dates with the year last, which one cell such as `03/04/2026` cannot tell.
#[derive(Clone, Copy)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    Unknown,
}

/// The months of a column that writes them as `2026.3`. Excel takes that for a number, and saves
/// `2026.10` as `2026.1`.
pub struct DottedMonths(HashSet<String>);

impl DottedMonths {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        Self(
            cells
                .filter(|cell| regex!(r"^[0-9]{4}\.[0-9]{1,2}$").is_match(cell))
                .map(str::to_owned)
                .collect(),
        )
    }

    /// A cell with its zero back, if the other months show that it lost one.
    pub fn restore<'a>(&self, cell: &'a str) -> Result<Cow<'a, str>> {
        let Some(year) = cell.strip_suffix(".1").and_then(|year| year.parse::<u16>().ok()) else {
            return Ok(cell.into());
        };
        let has = |year: u16, month: &str| self.0.contains(&format!("{year}.{month}"));
        let is_october =
            self.0.iter().any(|other| other.contains(".0")) || has(year, "9") || has(year, "11");
        let is_january = has(year, "2") || has(year.saturating_sub(1), "12") && !is_october;
        match (is_january, is_october) {
            _ if self.0.iter().any(|other| other.ends_with(".10")) => Ok(cell.into()),
            (true, false) => Ok(cell.into()),
            (false, true) => Ok(format!("{cell}0").into()),
            _ => bail!(t!("month.lost_zero", text = cell)),
        }
    }
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub struct Moment {
    pub month: Month,
    /// `None` if it is the whole month.
    pub day: Option<u8>,
    pub seconds: u32,
}

impl Decimals {
    pub fn of(cells: &[&str]) -> Self {
        let has = |pattern: &regex::Regex| cells.iter().any(|cell| pattern.is_match(cell));
        let has_comma = has(regex!(r"[0-9],([0-9]{1,2}|[0-9]{4,})([^0-9]|$)|^0,|\.[0-9]{3},"));
        let has_point = has(regex!(r"[0-9]\.[0-9]{1,2}([^0-9]|$)"));
        if has_comma && !has_point { Self::Comma } else { Self::Point }
    }

    /// A number, and any unit after it.
    pub fn amount(self, cell: &str) -> Option<(f64, String)> {
        let finite = |digits: &str| digits.parse().ok().filter(|number: &f64| number.is_finite());
        if let Some(number) = finite(cell).filter(|_| self == Self::Point) {
            return Some((number, String::new()));
        }
        let cell = text::normalize(cell).replace('−', "-");
        let pattern = regex!(r"^[¥$€£]?\s*([-+]?[0-9]+(?:[,.\s'][0-9]+)*)\s*([^0-9]{0,6}|m[23])$");
        let (_, [digits, unit]) = pattern.captures(&cell)?.extract();
        let by_point = regex!(r"^[-+]?[1-9][0-9]{0,2}([,\s'][0-9]{3})+(\.[0-9]+)?$");
        let by_comma = regex!(r"^[-+]?([0-9]+|[0-9]{1,3}([.\s'][0-9]{3})+)(,[0-9]+)?$");
        let plain = if self == Self::Point && by_point.is_match(digits) {
            digits.replace([',', ' ', '\''], "")
        } else if by_comma.is_match(digits) && (self == Self::Comma || digits.contains(',')) {
            digits.replace(['.', ' ', '\''], "").replace(',', ".")
        } else {
            digits.to_owned()
        };
        Some((finite(&plain)?, unit.to_owned()))
    }
}

impl DateOrder {
    pub fn of(cells: &[&str]) -> Self {
        let has_day_at = |group: usize| {
            let mut dates = cells.iter().filter_map(|cell| year_last().captures(cell));
            dates.any(|parts| parts[group].parse().is_ok_and(|number: u8| number > 12))
        };
        match (has_day_at(1), has_day_at(2)) {
            (true, false) => Self::DayFirst,
            (false, true) => Self::MonthFirst,
            _ => Self::Unknown,
        }
    }

    pub fn moment(self, cell: &str) -> Result<Moment> {
        let date = match self {
            Self::DayFirst => year_last().replace(cell, "$3-$2-$1"),
            Self::MonthFirst => year_last().replace(cell, "$3-$1-$2"),
            Self::Unknown => Cow::Borrowed(cell),
        };
        let month: Month = date.parse()?;
        let day = month.day_in(&date);
        let is_real = day.is_none_or(|day| (1..=month.last_day().day() as u8).contains(&day));
        ensure!(is_real, t!("day.invalid", text = cell));
        let time = regex!("[0-9]{1,2}(:[0-9]{2}){1,2}").find(cell).map_or("", |time| time.as_str());
        let seconds = time.split(':').zip([3600, 60, 1]);
        let seconds = seconds.map(|(count, length)| count.parse().unwrap_or(0) * length).sum();
        Ok(Moment { month, day, seconds })
    }
}

fn year_last() -> &'static regex::Regex {
    regex!(r"^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})")
}

pub fn name_and_unit(header: &str) -> (String, String) {
    let header = text::close_gaps(&text::one_line(header));
    let pattern = regex!(concat!(
        r"^(.+?)\s*(?:[(（\[【]\s*(?:单位[:：])?([^()（）]{1,12}?)\s*[)）\]】]|([%％]))$",
        r"|^(.*\p{Han})\s*/\s*([A-Za-z%㎡℃°][^\p{Han}]{0,9})$",
    ));
    let Some(parts) = pattern.captures(&header) else {
        return (entry_text(&header), String::new());
    };
    let mut pieces = parts.iter().skip(1).flatten().map(|piece| entry_text(piece.as_str()));
    (pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default().replace('％', "%"))
}

/// Without what would end an entry, or its name.
pub fn entry_text(text: &str) -> String {
    text::one_line(&text.replace([':', '：', ';', '；', '|', '｜'], " "))
}

pub fn is_blank(cell: &str) -> bool {
    regex!(r"(?i)^(|[-—–/]+|n/?a|null|无)$").is_match(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_that_lost_its_zero_is_told_by_its_neighbours() {
        let read = |others: &str| {
            DottedMonths::of(others.split(' ')).restore("2026.1").ok().map(Cow::into_owned)
        };
        assert_eq!(
            ["2026.03", "2026.9 2026.11"].map(read),
            [0; 2].map(|_| Some("2026.10".to_owned()))
        );
        assert_eq!(
            ["2026.2", "2025.12", "2026.9 2026.10"].map(read),
            [0; 3].map(|_| Some("2026.1".to_owned()))
        );
        assert_eq!(["", "2026.2 2026.9"].map(read), [None, None]);
    }
}
