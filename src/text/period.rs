//! A run of months, as people say it.

use anyhow::Result;

use super::month::Month;
use super::{fold, small_number, year_number};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Period {
    pub first: Month,
    pub last: Month,
}

impl Period {
    pub fn of(month: Month) -> Self {
        Self { first: month, last: month }
    }

    /// With no year given, people mean the latest such period that has begun.
    pub fn mentioned_in(message: &str, current: Month) -> Result<Option<Self>> {
        let message = fold(message);
        // "1到3月" leaves out the first 月.
        let message =
            regex!("([0-9一二三四五六七八九十]) ?(到|至|~) ?([0-9一二三四五六七八九十]+ ?月)")
                .replace(&message, "${1}月到$3");
        let year = year_in(&message, current);
        let first_months = regex!("前([0-9]{1,2}|[二两三四五六七八九十]+)个月").captures(&message);
        if let Some(count) = first_months.and_then(|parts| small_number(&parts[1])) {
            // Of a year that is named, its first months; otherwise those before this one.
            return Ok(Some(Self::starting(year.unwrap_or(current.plus(-count)), count.max(1))));
        }
        if let Some(count) = recent_count(&message) {
            return Ok(Some(Self { first: current.plus(1 - count), last: current }));
        }
        if let Some((length, position)) = part_of_year(&message) {
            let first = year.unwrap_or(current.january()).plus(length * position);
            let is_ahead = year.is_none() && first > current;
            return Ok(Some(Self::starting(first.plus(if is_ahead { -12 } else { 0 }), length)));
        }
        if let Some(parts) = regex!("(上*|last )一?个?(?:季度|quarter)").captures(&message) {
            let back = parts[1].matches(['上', ' ']).count() as i32;
            let quarter = current.since(current.january()) / 3 - back;
            return Ok(Some(Self::starting(current.january().plus(3 * quarter), 3)));
        }
        if let Some(parts) = regex!("^(.*月份?) ?(?:到|至|~|-) ?(.*月.*)").captures(&message)
            && let Some(first) = Month::mentioned_in(&parts[1], current)?
        {
            let last = Month::mentioned_in(&parts[2], current)?.unwrap_or(current);
            let has_own_year = year_in(&parts[2], current).is_some() || parts[2].contains('个');
            let last =
                if has_own_year { last } else { first.plus(last.since(first).rem_euclid(12)) };
            return Ok(Some(Self { first: first.min(last), last: first.max(last) }));
        }
        let is_current = regex!("(本|这个?|当)月|this month").is_match(&message);
        let month = Month::mentioned_in(&message, current)?.or(is_current.then_some(current));
        Ok(month.map(Self::of).or(year.map(|january| Self::starting(january, 12))))
    }

    /// In months.
    pub fn length(self) -> i32 {
        self.last.since(self.first) + 1
    }

    pub fn plus(self, months: i32) -> Self {
        Self::starting(self.first.plus(months), self.length())
    }

    pub fn label(self) -> String {
        if self.first == self.last {
            return self.first.to_string();
        }
        t!("month.period", first = self.first, last = self.last)
    }

    fn starting(first: Month, length: i32) -> Self {
        Self { first, last: first.plus(length - 1) }
    }
}

/// The January of the year that is named.
fn year_in(folded: &str, current: Month) -> Option<Month> {
    let parts =
        regex!("(20[0-9]{2}) ?年|(今年|this year)|(去年|last year)|前年").captures(folded)?;
    let back = match (parts.get(1), parts.get(2), parts.get(3)) {
        (Some(digits), ..) => return Month::new(year_number(digits.as_str())?, 1),
        (_, Some(_), _) => 0,
        (_, _, Some(_)) => 1,
        _ => 2,
    };
    Some(current.january().plus(-12 * back))
}

fn recent_count(folded: &str) -> Option<i32> {
    let pattern = regex!(
        "(?:近|过去|这|last|past) ?([0-9]{1,2}|[一二两三四五六七八九十]+|半|几) ?(个月|年|months)"
    );
    let (_, [count, unit]) = pattern.captures(folded)?.extract();
    match (count, unit) {
        ("半", _) => Some(if unit == "年" { 6 } else { 1 }),
        ("几", _) => Some(if unit == "年" { 36 } else { 3 }),
        (_, "年") => small_number(count).map(|years| 12 * years.max(1)),
        _ => small_number(count).map(|months| months.max(1)),
    }
}

/// A quarter or a half: its length in months, and its position from 0.
fn part_of_year(folded: &str) -> Option<(i32, i32)> {
    let pattern = regex!(concat!(
        "(?:^|[^上这本])([1-4一二三四]) ?个?季度|(上)半年|下半年",
        r"|(?:^|[^a-z0-9])q([1-4])(?:$|[^a-z0-9])",
    ));
    let parts = pattern.captures(folded)?;
    match parts.get(1).or(parts.get(3)) {
        Some(number) => Some((3, small_number(number.as_str())? - 1)),
        None => Some((6, i32::from(parts.get(2).is_none()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_read_as_people_say_them() {
        let cases = [
            ("上上个月", "2026-03 2026-03"),
            ("去年三月", "2025-03 2025-03"),
            ("这个月", "2026-05 2026-05"),
            ("最近三个月", "2026-03 2026-05"),
            ("近半年", "2025-12 2026-05"),
            ("第二季度", "2026-04 2026-06"),
            ("三季度", "2025-07 2025-09"),
            ("2024年第4季度", "2024-10 2024-12"),
            ("上一季度", "2026-01 2026-03"),
            ("本季度", "2026-04 2026-06"),
            ("去年下半年", "2025-07 2025-12"),
            ("去年", "2025-01 2025-12"),
            ("去年11月到2月", "2025-11 2026-02"),
            ("last 2 months", "2026-04 2026-05"),
            ("这一季度", "2026-04 2026-06"),
            ("第一个季度", "2026-01 2026-03"),
            ("去年Q2", "2025-04 2025-06"),
            ("1到3月", "2026-01 2026-03"),
            ("前三个月", "2026-02 2026-04"),
            ("今年前两个月", "2026-01 2026-02"),
            ("还剩多少", ""),
        ];
        for (message, expected) in cases {
            let period = Period::mentioned_in(message, "2026-05".parse().unwrap()).unwrap();
            let read = period.map(|Period { first, last }| format!("{first} {last}"));
            assert_eq!(read.unwrap_or_default(), expected, "{message}");
        }
    }
}
