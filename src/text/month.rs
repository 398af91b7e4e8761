//! A calendar month, as records spell it and as people ask for it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use jiff::civil::Date;
use serde::{Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::text::{self, small_number, year_number};

/// Months since January of year 0, which makes order and distance plain arithmetic.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Month(i32);

impl Month {
    pub fn new(year: i32, number: i32) -> Option<Self> {
        let valid = (1900..=2200).contains(&year) && (1..=12).contains(&number);
        valid.then(|| Self(year * 12 + number - 1))
    }

    pub fn of(date: Date) -> Self {
        Self(i32::from(date.year()) * 12 + i32::from(date.month()) - 1)
    }

    pub fn plus(self, months: i32) -> Self {
        Self(self.0 + months)
    }

    pub fn since(self, earlier: Self) -> i32 {
        self.0 - earlier.0
    }

    pub fn last_day(self) -> Date {
        let first = Date::new(self.year() as i16, self.number() as i8, 1);
        first.map_or(Date::MAX, Date::last_of_month)
    }

    pub fn january(self) -> Self {
        self.plus(1 - self.number())
    }

    /// The day in a date that this month was parsed from, if it has one.
    pub fn day_in(self, written: &str) -> Option<u8> {
        let written: String = written.nfkc().collect();
        let date = regex!(r"[ T]*[0-9]{1,2}:[0-9].*").replace(&written, "");
        let mut runs: Vec<&str> =
            regex!("[0-9]+").find_iter(&date).map(|run| run.as_str()).collect();
        if let [whole] = runs[..] {
            return whole.get(6..)?.parse().ok();
        }
        runs.remove(
            runs.iter().position(|run| run.len() == 4).unwrap_or(runs.len().checked_sub(1)?),
        );
        if !date.contains(|c: char| c.is_ascii_alphabetic()) {
            runs.remove(runs.iter().position(|run| run.parse() == Ok(self.number()))?);
        }
        runs.first()?.parse().ok()
    }

    fn year(self) -> i32 {
        self.0 / 12
    }

    fn number(self) -> i32 {
        self.0 % 12 + 1
    }

    /// The month that a request such as "上个月" or "去年三月的报告" names, if it names one.
    pub fn mentioned_in(message: &str, current: Self) -> Result<Option<Self>> {
        let message = text::fold(message);
        if let Some(written) = regex!(r"(19|2[0-2])[0-9]{2}[-/.][0-9]{1,2}").find(&message) {
            return written.as_str().parse().map(Some);
        }
        if let Some(digits) = regex!(r"(?-u:\b)20[0-9]{2}(0[1-9]|1[0-2])(?-u:\b)").find(&message) {
            return digits.as_str().parse().map(Some);
        }
        let ago = regex!("([0-9]{1,2}|[一二两三四五六七八九十]+)个月[之以]?前").captures(&message);
        if let Some(count) = ago.and_then(|parts| small_number(&parts[1])) {
            return Ok(Some(current.plus(-count)));
        }
        let named = regex!(
            r"(?:([0-9]{2,4}|二[〇零][〇零一二三四五六七八九]{2})\s*年|(今|去|前)年)?\s*的?([0-9]{1,2}|[一二三四五六七八九十]+)\s*月"
        );
        // In "上一月" the number is a count, not January.
        if let Some(parts) = named.captures(&message).filter(|_| !message.contains("上一月")) {
            let year = match (parts.get(1), parts.get(2).map(|word| word.as_str())) {
                (Some(digits), _) => year_number(digits.as_str()),
                (_, Some("今")) => Some(current.year()),
                (_, Some("去")) => Some(current.year() - 1),
                (_, Some(_)) => Some(current.year() - 2),
                (None, None) => None,
            };
            let month = small_number(&parts[3]).and_then(|number| current.resolve(year, number));
            return month.with_context(|| t!("month.invalid", text = parts[0].trim())).map(Some);
        }
        let english = regex!(concat!(
            r"\b(january|february|march|april|(?:in|for) may|june|july|august|september|october",
            r"|november|december)\b,? ?([0-9]{4})?",
        ));
        if let Some(parts) = english.captures(&message) {
            let number = parts[1].rsplit(' ').next().and_then(month_number);
            let year = parts.get(2).and_then(|digits| year_number(digits.as_str()));
            return Ok(number.and_then(|number| current.resolve(year, number)));
        }
        let back = regex!("(上+)一?个?月|前一?个月|(last|previous) month").captures(&message);
        let steps = back.map(|parts| parts.get(1).map_or(1, |run| text::char_count(run.as_str())));
        Ok(steps.map(|steps| current.plus(-(steps as i32))))
    }

    /// A command's argument, which must be a month if it is anything. `None` is the current one.
    pub fn typed(argument: &str, current: Self) -> Result<Option<Self>> {
        let spoken = Self::mentioned_in(argument, current)?;
        let is_current = regex!("^((本|这个?|当)月|this month)?$").is_match(argument);
        if spoken.is_some() || is_current { Ok(spoken) } else { argument.parse().map(Some) }
    }

    /// With no year given, people mean the latest such month that has begun.
    fn resolve(self, year: Option<i32>, number: i32) -> Option<Self> {
        Self::new(year.unwrap_or(self.year() - i32::from(number > self.number())), number)
    }
}

impl FromStr for Month {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let spelling = written.nfkc().collect::<String>().trim().to_lowercase();
        if let Some(parts) =
            regex!(r"^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})\b").captures(&spelling)
        {
            let [first, second] = [1, 2].map(|part| month_of(&parts[3], &parts[part]));
            return match (first, second) {
                (Some(one), Some(other)) if one != other => {
                    Err(Error::msg(t!("month.ambiguous", text = written)))
                }
                _ => first.or(second).with_context(|| t!("month.invalid", text = written)),
            };
        }
        let spellings = [
            regex!(
                r"^(?<y>[0-9]{4})\s*[-/.年 ]\s*(?<m>[0-9]{1,2}|[a-z]{3,9})\s*(?:月份?|[-/.]|$)(?:\s*[0-9]{1,2}(?:[^0-9].*)?)?$"
            ),
            regex!(r"^(?<y>[0-9]{2})年(?<m>[0-9]{1,2})月份?$"),
            regex!(r"^(?<y>[0-9]{4})(?<m>[0-9]{2})(?:[0-9]{2})?$"),
            regex!(
                r"^(?:[0-9]{1,2}[- ])?(?<m>[a-z]{3,9})\.?[- /]?(?:[0-9]{1,2}, ?)?(?<y>[0-9]{4}|[0-9]{2})$"
            ),
            regex!(r"^(?<m>[0-9]{1,2})[-/.](?<y>[0-9]{4})$"),
        ];
        (spellings.iter().find_map(|pattern| pattern.captures(&spelling)))
            .and_then(|parts| month_of(&parts["y"], &parts["m"]))
            .with_context(|| t!("month.invalid", text = text::excerpt(written, 30)))
    }
}

fn month_of(year: &str, month: &str) -> Option<Month> {
    Month::new(year_number(year)?, month.parse().ok().or_else(|| month_number(month))?)
}

fn month_number(name: &str) -> Option<i32> {
    const NAMES: &str =
        "january february march april may june july august september october november december";
    (1..).zip(NAMES.split(' ')).find(|(_, full)| full.starts_with(name)).map(|(number, _)| number)
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}", self.year(), self.number())
    }
}

impl Serialize for Month {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_the_same_month() {
        let spellings = [
            "2025-01",
            "2025/1",
            "2025.01",
            "2025年1月",
            "25年1月",
            "Jan-25",
            "January 2025",
            "202501",
            "2025-01-15",
            "2025/1/1 0:00",
            "2025年01月31日",
            "２０２５－０１",
            "01/2025",
            "15/01/2025",
            "1/15/2025",
            "1/1/2025",
            "15-Jan-2025",
            "Jan 15, 2025",
            "2025-Jan",
        ];
        for spelling in spellings {
            assert_eq!(spelling.parse::<Month>().unwrap().to_string(), "2025-01", "{spelling}");
        }
    }

    #[test]
    fn a_date_gives_its_day_and_a_month_gives_none() {
        let day = |written: &str| written.parse::<Month>().unwrap().day_in(written);
        let dates = [
            "2025-01-15",
            "2025/1/15 8:30",
            "20250115",
            "15/01/2025",
            "1/15/2025",
            "15-Jan-25",
            "2025年1月15日",
        ];
        assert_eq!(dates.map(day), [Some(15); 7]);
        assert_eq!(["2025-01", "202501", "Jan-25", "25年1月", "01/2025"].map(day), [None; 5]);
    }

    #[test]
    fn impossible_and_ambiguous_months_are_refused() {
        for spelling in ["2025-13", "2025", "", "Foo-25", "2025-011", "45658"] {
            assert!(spelling.parse::<Month>().is_err(), "{spelling}");
        }
        let error = "01/02/2025".parse::<Month>().unwrap_err().to_string();
        assert_eq!(error, t!("month.ambiguous", text = "01/02/2025"));
    }

    #[test]
    fn requests_name_months_relative_to_the_current_one() {
        let current = "2026-02".parse().unwrap();
        let cases = [
            ("看看上个月的", Some("2026-01")),
            ("上上个月", Some("2025-12")),
            ("上一月", Some("2026-01")),
            ("今年三月", Some("2026-03")),
            ("去年十二月份", Some("2025-12")),
            ("11月的情况", Some("2025-11")),
            ("三个月前", Some("2025-11")),
            ("2024年 7月", Some("2024-07")),
            ("查2025/6的", Some("2025-06")),
            ("生成202503的报告", Some("2025-03")),
            ("二〇二四年三月", Some("2024-03")),
            ("report for May", Some("2025-05")),
            ("may I have last month's report", Some("2026-01")),
            ("这个月的报告", None),
            ("最近一个月", None),
        ];
        for (message, expected) in cases {
            let month = Month::mentioned_in(message, current).unwrap().map(|m| m.to_string());
            assert_eq!(month.as_deref(), expected, "{message}");
        }
        assert!(Month::mentioned_in("13月的报告", current).is_err());
    }
}
