//! Days: today, as documents write them, and as people say them.

use anyhow::{Context, Result};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::text::{self, small_number};

pub fn today() -> Date {
    local_time(Timestamp::now()).date()
}

pub fn local_time(instant: Timestamp) -> DateTime {
    TimeZone::system().to_datetime(instant)
}

/// The first and last day of the last date in folded text, which may name only a month or a year.
pub fn written(folded: &str) -> Option<(Date, Date)> {
    const MONTHS: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
    let dates = regex!(concat!(
        r"(?:(?<day_before>[0-9]{1,2})[ -])?(?<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](?:(?<day_after>[0-9]{1,2}),? )?(?<year_after>20[0-9]{2})",
        r"|(?<first>[0-9]{1,2})[/.](?<second>[0-9]{1,2})[/.](?<year_last>20[0-9]{2})",
        r"|(?<year>20[0-9]{2})(?:\s*[-/.年]\s*(?<month>[0-9]{1,2})(?:\s*[-/.月]\s*(?<day>[0-9]{1,2}))?|(?<mm>[01][0-9])(?<dd>[0-3][0-9]))?",
    ));
    let parts = dates.captures_iter(folded).last()?;
    let number = |names: &[&str]| {
        names.iter().find_map(|name| parts.name(name)?.as_str().parse::<i16>().ok())
    };
    let year = number(&["year", "year_after", "year_last"])?;
    let date = |month: i16, day: i16| Date::new(year, month as i8, day as i8).ok();
    if let Some((first, second)) = number(&["first"]).zip(number(&["second"])) {
        // Where month and day could be either way round, both readings are covered.
        let readings = [date(first, second), date(second, first)].into_iter().flatten();
        return readings.clone().min().zip(readings.max());
    }
    let named =
        parts.name("name").and_then(|name| Some(MONTHS.find(name.as_str())? as i16 / 4 + 1));
    match (number(&["month", "mm"]).or(named), number(&["day", "dd", "day_before", "day_after"])) {
        (Some(month), Some(day)) => date(month, day).map(|day| (day, day)),
        (Some(month), None) => date(month, 1).map(|first| (first, first.last_of_month())),
        (None, _) => date(1, 1).zip(date(12, 31)),
    }
}

pub fn mentioned_in(message: &str, today: Date) -> Result<Option<Date>> {
    // Without this, 当前天气 holds 前天, and 查一下周六 holds 下周六.
    let message = regex!("一下|([当目]前)").replace_all(&text::fold(message), "$1 ").into_owned();
    let written = regex!(concat!(
        r"(?:(?<y>[0-9]{4})\s*[-/.年]\s*(?<m>[0-9]{1,2})\s*[-/.月]|(?<month>[0-9]{1,2}|[一二三四五六七八九十]+)\s*月)",
        r"\s*(?<d>[0-9]{1,2}|[一二三四五六七八九十]+)",
    ));
    if let Some(parts) = written.captures(&message) {
        let number = |name| small_number(parts.name(name)?.as_str());
        let in_year = |year: i32| {
            Date::new(year as i16, number("m").or(number("month"))? as i8, number("d")? as i8).ok()
        };
        // With no year given, people mean the nearest such day.
        let nearest = || {
            (-1..=1)
                .filter_map(|offset| in_year(i32::from(today.year()) + offset))
                .min_by_key(|day| (*day - today).get_days().abs())
        };
        return number("y")
            .map_or_else(nearest, in_year)
            .with_context(|| t!("day.invalid", text = &parts[0]))
            .map(Some);
    }
    let named = [
        ("大后天", 3),
        ("后天", 2),
        ("明", 1),
        ("tomorrow", 1),
        ("大前天", -3),
        ("前天", -2),
        ("昨", -1),
        ("yesterday", -1),
        ("今", 0),
        ("today", 0),
    ];
    let word = regex!("大?[后前]天|[明昨今][天日早晚儿]|tomorrow|yesterday|today").find(&message);
    let by_word = word
        .and_then(|word| named.iter().find(|(name, _)| word.as_str().starts_with(name)))
        .map(|(_, offset)| *offset);
    let by_weekday = regex!("(上+|下+|[这本]?)个?(?:周|星期|礼拜)([一二三四五六日天末])")
        .captures(&message)
        .map(|parts| {
            let weekday = small_number(&parts[2]).unwrap_or(if &parts[2] == "末" { 6 } else { 7 });
            let offset = weekday - i32::from(today.weekday().to_monday_one_offset());
            let count = |direction| parts[1].matches(direction).count().min(52) as i32;
            match &parts[1] {
                "" => offset.rem_euclid(7),
                _ => offset + 7 * (count('下') - count('上')),
            }
        });
    let now = regex!(r"当前|目前|现在|此刻|\bnow\b").is_match(&message).then_some(0);
    Ok(by_word.or(by_weekday).or(now).map(|offset| today.saturating_add(offset.days())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_however_it_is_spelt() {
        let day = Date::constant(2026, 3, 25);
        for text in [
            "2026-03-25",
            "2026/3/25 0:00",
            "2025.1.1至2026年3月25日",
            "20260325",
            "march 25, 2026",
            "25-mar-2026",
            "3/25/2026",
        ] {
            assert_eq!(written(text), Some((day, day)), "{text}");
        }
        assert_eq!(written("2026年3月"), Some((day.first_of_month(), day.last_of_month())));
        assert_eq!(written("长期"), None);
    }

    #[test]
    fn days_are_named_relative_to_today() {
        let friday = Date::constant(2026, 12, 25);
        let cases = [
            ("昆明明天", Some("2026-12-26")),
            ("大后天呢", Some("2026-12-28")),
            ("下周二", Some("2026-12-29")),
            ("周一", Some("2026-12-28")),
            ("这周末", Some("2026-12-26")),
            ("1月3号", Some("2027-01-03")),
            ("2025-01-15", Some("2025-01-15")),
            ("当前天气", Some("2026-12-25")),
            ("明天天气", Some("2026-12-26")),
            ("明天气温", Some("2026-12-26")),
            ("查一下周六", Some("2026-12-26")),
            ("下下周一", Some("2027-01-04")),
            ("说明书", None),
        ];
        for (message, expected) in cases {
            assert_eq!(
                mentioned_in(message, friday).unwrap().map(|day| day.to_string()).as_deref(),
                expected,
                "{message}"
            );
        }
        assert!(mentioned_in("2026-02-30", friday).is_err());
    }
}
