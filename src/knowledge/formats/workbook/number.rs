//! A number as its format shows it. The library knows Excel's formats, but for a few of the Chinese ones.

use jiff::civil::Date;
use office_oxide::xlsx::DateTimeValue;
use ssfmt::{DateSystem, FormatOptions};

use super::sheet::Reading;

/// Stand in a format for the weekday and for the half of the day, until the value is known.
const WEEKDAY: &str = "\u{e000}";
const HALF_DAY: &str = "\u{e001}";
/// Ends a "General" that has words beside it, which the library would drop.
const GENERAL_END: &str = "\u{e002}";

pub struct NumberFormat {
    /// `None` for "General", and for a format that cannot be read.
    parsed: Option<ssfmt::NumberFormat>,
    is_from_1904: bool,
}

impl NumberFormat {
    /// `code` is the workbook's own for that id, if it has one.
    pub fn new(id: u32, code: Option<&str>, is_from_1904: bool) -> Self {
        let code = code.or_else(|| built_in(id));
        let parsed = code.filter(|code| !code.eq_ignore_ascii_case("general")).map(translated);
        Self {
            parsed: parsed.and_then(|code| ssfmt::NumberFormat::parse(&code).ok()),
            is_from_1904,
        }
    }

    /// With the day, if it is a date.
    pub fn number(&self, value: f64, reading: Reading) -> (String, Option<Date>) {
        // Excel keeps 15 digits, so that 0.1 + 0.2 is 0.3.
        let plain = |value: f64| format!("{value:.14e}").parse().unwrap_or(value).to_string();
        let Some(format) = &self.parsed else { return (plain(value), None) };
        let moment = DateTimeValue::from_serial(value, self.is_from_1904)
            .filter(|_| format.is_date_format() && value >= 1.0);
        let day = moment
            .as_ref()
            .and_then(|at| Date::new(at.year.try_into().ok()?, at.month as i8, at.day as i8).ok());
        let shown = format.try_format(value, &self.options()).ok();
        let shown = shown.map(|shown| with_marks_filled(&shown, day));
        let text = match (reading, moment.zip(day)) {
            (Reading::Shown, _) => shown,
            (_, Some((at, day))) if (at.hour, at.minute) == (0, 0) => Some(day.to_string()),
            (_, Some((at, day))) => Some(format!("{day} {:02}:{:02}", at.hour, at.minute)),
            _ if format.is_percentage() => Some(format!("{}%", plain(value * 100.0))),
            // The zero of 2026.10 is only in its format.
            _ => shown.filter(|shown| format.is_date_format() || shown.trim().parse() == Ok(value)),
        };
        (text.unwrap_or_else(|| plain(value)), day)
    }

    /// A format such as `@"元"` adds to text too.
    pub fn text(&self, text: String, reading: Reading) -> String {
        let adds =
            |format: &&ssfmt::NumberFormat| format.is_text_format() && reading == Reading::Shown;
        match self.parsed.as_ref().filter(adds).filter(|_| !text.is_empty()) {
            Some(format) => format.format_text(&text, &self.options()),
            None => text,
        }
    }

    fn options(&self) -> FormatOptions {
        let date_system =
            if self.is_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        FormatOptions { date_system, ..FormatOptions::default() }
    }
}

/// Some ids mean what the reader's region says. A short date is written so that no region misreads it.
fn built_in(id: u32) -> Option<&'static str> {
    Some(match id {
        14 | 30 => "yyyy-mm-dd",
        22 => "yyyy-mm-dd h:mm",
        27 | 36 | 50 | 52 | 57 => r#"yyyy"年"m"月""#,
        28 | 29 | 51 | 53 | 54 | 58 => r#"m"月"d"日""#,
        31 => r#"yyyy"年"m"月"d"日""#,
        32 => r#"h"时"mm"分""#,
        33 => r#"h"时"mm"分"ss"秒""#,
        34 | 55 => r#"上午/下午h"时"mm"分""#,
        35 | 56 => r#"上午/下午h"时"mm"分"ss"秒""#,
        5..=8 => "\"¥\"#,##0.00",
        41..=44 => "#,##0.00",
        _ => return ssfmt::format_code_from_id(id),
    })
}

/// A Chinese format code in the words that the library knows. Chinese numerals are left as digits.
fn translated(code: &str) -> String {
    let token = regex!(
        r#"(?i)"[^"]*"|\\.|!.|general|G/通用格式|上午/下午|a{3,4}|\[DBNum.\]|\[\$-[^\]]*\]"#
    );
    let translation = |found: &regex::Captures| match found[0].to_lowercase().as_str() {
        "general" | "g/通用格式" => format!("0.##########\"{GENERAL_END}\""),
        "上午/下午" => format!("\"{HALF_DAY}\"AM/PM"),
        "aaaa" => format!("\"星期{WEEKDAY}\"ddd"),
        "aaa" => format!("\"{WEEKDAY}\"ddd"),
        other if other.starts_with('[') => String::new(),
        other if other.starts_with(['\\', '!']) && !other.is_ascii() => {
            format!("\"{}\"", &other[1..])
        }
        other if other.starts_with('!') => format!("\\{}", &found[0][1..]),
        _ => found[0].to_owned(),
    };
    token.replace_all(code, translation).into_owned()
}

fn with_marks_filled(shown: &str, day: Option<Date>) -> String {
    let weekday = day.and_then(|day| {
        "一二三四五六日".chars().nth(day.weekday().to_monday_zero_offset() as usize)
    });
    regex!("\u{e000}[A-Za-z]{3}")
        .replace(shown, String::from_iter(weekday))
        .replace(&format!(".{GENERAL_END}"), "")
        .replace(GENERAL_END, "")
        .replace(&format!("{HALF_DAY}AM"), "上午")
        .replace(&format!("{HALF_DAY}PM"), "下午")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_shown_as_excel_shows_it_and_stored_in_full() {
        for (value, code, shown, stored) in [
            (0.1 + 0.2, "General", "0.3", "0.3"),
            (30.0, r#"General"元""#, "30元", "30"),
            (30.5, r#"G/通用格式"本""#, "30.5本", "30.5"),
            (0.5, r"General\元", "0.5元", "0.5"),
            (8.0, r#""¥"General"#, "¥8", "8"),
            (7.5, r#"0.#"折""#, "7.5折", "7.5"),
            (1234.567, "#,##0.00", "1,234.57", "1234.567"),
            (0.1256, "0%", "13%", "12.56%"),
            (2026.1, "0.00", "2026.10", "2026.10"),
            (0.6875, "h:mm", "16:30", "16:30"),
            (0.6875, r#"上午/下午h"时"mm"分""#, "下午4时30分", "下午4时30分"),
            (46082.0, r#"m"月"d"日" [$-804]aaaa"#, "3月1日 星期日", "2026-03-01"),
            (25000.0, r#"0!.0,"万""#, "2.5万", "25000"),
            (25000.0, r#"0\.0000"万""#, "2.5000万", "25000"),
            (7.0, "000", "007", "007"),
            (-3.0, r#"0"度";[Red]"零下"0"度""#, "零下3度", "-3"),
            (12.0, "[DBNum2][$-804]General", "12", "12"),
        ] {
            let read = |reading| NumberFormat::new(200, Some(code), false).number(value, reading).0;
            assert_eq!([read(Reading::Shown), read(Reading::Stored)], [shown, stored], "{code}");
        }
    }
}
