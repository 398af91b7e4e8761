//! The numbers, times, dates, addresses, links and codes in a text, each in a form that its other
//! spellings share.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

const MINUTES_IN_HALF_DAY: u32 = 12 * 60;
const NUMERALS: &str = "零一二两三四五六七八九十百千万半";
const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
const TENS_WORDS: &str = "thirty forty fifty sixty seventy eighty ninety";
const MONTH_NAMES: &str =
    "january february march april - june july august september october november december";
const DAY_NAMES: [&str; 2] = ["一 二 三 四 五 六 日", "mon tues wednes thurs fri satur sun"];

/// Each unit's spellings, what it measures, and its size in that measure's least unit.
const UNITS: [(&str, Measure, f64); 25] = [
    ("元 块钱 块 人民币 yuan rmb cny ¥", Measure::Yuan, 1.0),
    ("角 毛", Measure::Yuan, 0.1),
    ("美元 dollars dollar usd $", Measure::Dollars, 1.0),
    ("秒钟 秒 seconds second", Measure::Seconds, 1.0),
    ("分钟 minutes minute mins min", Measure::Seconds, 60.0),
    ("个小时 小时 个钟头 hours hour", Measure::Seconds, 3600.0),
    ("个自然日 天 日 days day", Measure::Seconds, 86_400.0),
    ("个星期 星期 周 weeks week", Measure::Seconds, 604_800.0),
    (
        "个工作日 工作日 working-days working-day business-days business-day",
        Measure::WorkingDays,
        1.0,
    ),
    ("个月 months month", Measure::Months, 1.0),
    ("年 years year", Measure::Months, 12.0),
    ("月份 月", Measure::MonthOfYear, 1.0),
    ("% percent", Measure::Percent, 1.0),
    ("折", Measure::Percent, 10.0),
    ("周岁 岁", Measure::Age, 1.0),
    ("毫米 mm", Measure::Millimetres, 1.0),
    ("厘米 公分 cm", Measure::Millimetres, 10.0),
    ("米 metres meters m", Measure::Millimetres, 1e3),
    ("公里 千米 km", Measure::Millimetres, 1e6),
    ("克 g", Measure::Grams, 1.0),
    ("斤", Measure::Grams, 500.0),
    ("公斤 千克 kg", Measure::Grams, 1e3),
    ("倍", Measure::Times, 1.0),
    ("楼 层", Measure::Floor, 1.0),
    ("个 次 人 位 名 本 册 张 件 台 份 条 款 章 项 页 套 间 辆 只", Measure::Count, 1.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Yuan,
    Dollars,
    Seconds,
    WorkingDays,
    Months,
    MonthOfYear,
    Weekday,
    Percent,
    Age,
    Millimetres,
    Grams,
    Times,
    Floor,
    Count,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A link, a mailbox, a telephone number, a street address or a code, without its separators.
    Literal(String),
    /// `is_either_half` for "nine o'clock", which may be in the morning or the evening.
    Clock {
        minutes: u32,
        is_either_half: bool,
    },
    Amount(Amount),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    /// As it is written.
    pub number: f64,
    pub unit: Option<(Measure, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub value: Value,
    pub range: Range<usize>,
}

impl Amount {
    pub fn measure(self) -> Option<Measure> {
        self.unit.map(|(measure, _)| measure)
    }

    /// In its measure's least unit.
    pub fn size(self) -> f64 {
        self.number * self.unit.map_or(1.0, |(_, size)| size)
    }

    /// A cell or a field often leaves its unit to its column's name.
    pub fn equals(self, other: Self) -> bool {
        let are_close = |a: f64, b: f64| (a - b).abs() <= 1e-6 * a.abs().max(1.0);
        match self.measure().zip(other.measure()) {
            Some((own, others)) => own == others && are_close(self.size(), other.size()),
            None => {
                are_close(self.number, other.number)
                    && ![self, other]
                        .iter()
                        .any(|amount| amount.measure() == Some(Measure::Weekday))
            }
        }
    }
}

impl Value {
    /// Whether a source that has `self` backs a claim that has the other.
    pub fn backs(&self, claimed: &Self) -> bool {
        match (self, claimed) {
            (Self::Literal(own), Self::Literal(other)) => {
                own == other
                    || own.contains(text::is_han) && (own.ends_with(other) || other.ends_with(own))
            }
            (Self::Amount(own), Self::Amount(other)) => own.equals(*other),
            (
                Self::Clock { minutes: own, is_either_half: a },
                Self::Clock { minutes: other, is_either_half: b },
            ) => {
                own == other
                    || (*a || *b) && own % MINUTES_IN_HALF_DAY == other % MINUTES_IN_HALF_DAY
            }
            _ => false,
        }
    }

    /// Whether the one could be mistaken for the other, as two prices or two times can.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Amount(own), Self::Amount(other)) => {
                own.measure().zip(other.measure()).is_none_or(|(a, b)| a == b)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn amount(&self) -> Option<Amount> {
        match self {
            Self::Amount(amount) => Some(*amount),
            _ => None,
        }
    }
}

/// The figures that folded text states.
pub fn stated_in(folded: &str) -> Vec<Figure> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        compiled(&[
r"[a-z0-9._-]+@[a-z0-9.-]*[a-z]",
r"(?:https?://|www\.)[a-z0-9./_~%?#=&+:@-]*[a-z0-9]",
r"(?-u:\b)(?:[a-z0-9-]+\.)+(?:com|cn|net|org|gov|edu|io|example)(?-u:\b)(?:/[a-z0-9/_.-]*[a-z0-9])?",
r"\p{Han}{2}(?:路|街|大道|巷) ?[0-9]+ ?号",
r"(?-u:\b)(?:0[0-9]{2,3}|[48]00|1[3-9][0-9])[- ][0-9]{3,8}(?:[- ][0-9]{3,4})?(?-u:\b)",
r"(?-u:\b)[a-z]{1,6}-?[0-9]+[a-z0-9]*|[0-9]{7,}[a-z]?",
].join("|"))
    });
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        compiled(&format!(
            r"(?<half>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚)? ?(?:(?<hour>[0-9]{{1,2}}):(?<minute>[0-9]{{2}})(?::00)?|(?<spoken>[0-9]{{1,2}}|[{NUMERALS}]{{1,3}}) ?[点时](?:(?<past>半|[0-9]{{2}}|[{NUMERALS}]{{1,3}}分)分?|钟|整)?|(?<english>[0-9]{{1,2}}) ?(?<only>[ap])\.?m(?-u:\b))(?: ?(?<ending>[ap])\.?m(?-u:\b))?"
        ))
    });
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
        let mut units: Vec<String> = UNITS
            .iter()
            .flat_map(|(spellings, ..)| spellings.split(' '))
            .map(str::to_owned)
            .collect();
        units.sort_by_key(|unit| std::cmp::Reverse(unit.len()));
        let pattern = |unit: &String| {
            regex::escape(unit).replace(r"\-", "[- ]")
                + if unit.ends_with(|c: char| c.is_ascii_alphabetic()) { r"(?-u:\b)" } else { "" }
        };
        let (units, words) = (
            units.iter().map(pattern).collect::<Vec<_>>().join("|"),
            format!("{NUMBER_WORDS} {TENS_WORDS}").replace(' ', "|"),
        );
        compiled(&format!(
            r"(?<before>[¥$]|百分之|第|零下|(?:^|[ (:])[-−])?(?:(?<digits>[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?[万千]?)|(?<numerals>[{NUMERALS}]+)|(?-u:\b)(?<word>{words})(?-u:\b))(?<half>个半)?[- ]?(?<unit>{units})?"
        ))
    });
    let weekday =
        regex!(r"(?:周|星期|礼拜)([一二三四五六日天])|(mon|tues|wednes|thurs|fri|satur|sun)days?");
    let month = regex!(
        r"january|february|march|april|june|july|august|september|october|november|december"
    );

    let (mut rest, mut figures) = (folded.to_owned(), Vec::new());
    let mut take = |pattern: &Regex, read: &dyn Fn(&Captures, &str) -> Option<Value>| {
        let found = |parts: Captures| {
            Some(Figure {
                value: read(&parts, &rest[parts.get_match().end()..])?,
                range: parts.get_match().range(),
            })
        };
        for figure in pattern.captures_iter(&rest).filter_map(found).collect::<Vec<_>>() {
            rest.replace_range(figure.range.clone(), &"\n".repeat(figure.range.len()));
            figures.push(figure);
        }
    };
    take(&LITERAL, &|parts, _| {
        Some(Value::Literal(
            regex!(r"^https?://|^www\.|[- ]")
                .replace_all(&parts[0], "")
                .trim_start_matches("www.")
                .to_owned(),
        ))
    });
    take(&CLOCK, &|parts, _| clock(parts));
    // In 每周一次, 一 counts the times.
    take(weekday, &|parts, after| {
        day_of_week(parts.get(1).or(parts.get(2))?.as_str())
            .filter(|_| !after.starts_with(['次', '天', '换']))
            .map(weekday_value)
    });
    take(month, &|parts, _| {
        Some(measured(position_in(MONTH_NAMES, &parts[0])? + 1.0, Measure::MonthOfYear))
    });
    take(&AMOUNT, &|parts, _| amount(parts).map(Value::Amount));
    figures
}

/// What a source also says without stating it: 每月 is one month, and 周一至周五 holds Wednesday.
pub fn implied_in(folded: &str) -> Vec<Value> {
    let each = regex!(
        r"(?:每|/|per |an? |each |every )(个?月|个?小时|[天日周年]|month|hour|day|week|year)"
    )
    .captures_iter(folded);
    let ones = each
        .filter_map(|parts| {
            unit_named(if parts[1].ends_with('月') { "个月" } else { &parts[1] })
        })
        .map(|unit| Value::Amount(Amount { number: 1.0, unit: Some(unit) }));
    let spans = regex!(
        r"(?:周|星期)(.) ?[至到~-] ?(?:周|星期)?(.)|([a-z]+)day ?(?:to|through|-|–) ?([a-z]+)day"
    )
    .captures_iter(folded);
    let spans = spans.filter_map(|parts| {
        let (_, [first, last]) = parts.extract();
        Some(day_of_week(first)?..=day_of_week(last)?)
    });
    let named = [
        (regex!("每天|每日|全年|daily|every day"), 1..=7),
        (regex!("周末|双休|weekend"), 6..=7),
        (regex!("工作日|weekday"), 1..=5),
    ];
    let named = named.into_iter().filter(|(words, _)| words.is_match(folded)).map(|(_, days)| days);
    ones.chain(spans.chain(named).flatten().map(weekday_value)).collect()
}

fn clock(parts: &Captures) -> Option<Value> {
    let group = |name| parts.name(name).map(|found| found.as_str());
    let written = group("hour").or(group("spoken")).or(group("english"))?;
    let hour = text::amount(written).filter(|hour| *hour <= 24.0)? as u32;
    let half = group("half").or(group("only")).or(group("ending"));
    // 一点 and 两点 are as often "a little" and "two points".
    if half.is_none() && group("past").is_none() && ["一", "两", "半"].contains(&written) {
        return None;
    }
    let minute = match group("minute").or(group("past")) {
        Some("半") => 30,
        Some(minute) => text::amount(minute.trim_end_matches('分'))? as u32,
        None => 0,
    };
    let is_later = matches!(half, Some("下午" | "傍晚" | "晚上" | "夜里" | "晚" | "p"))
        && hour < 12
        || half == Some("中午") && hour < 3;
    let is_either_half = half.is_none() && group("spoken").is_some() && hour <= 12;
    Some(Value::Clock {
        minutes: 60 * hour + minute + if is_later { MINUTES_IN_HALF_DAY } else { 0 },
        is_either_half,
    })
}

fn amount(parts: &Captures) -> Option<Amount> {
    let group = |name| parts.name(name).map(|found| found.as_str());
    let before = group("before").unwrap_or_default();
    let unit =
        group("unit").or(Some(if before == "百分之" { "%" } else { before })).and_then(unit_named);
    let number = match group("word") {
        Some(word) => position_in(NUMBER_WORDS, word)
            .or_else(|| Some(30.0 + 10.0 * position_in(TENS_WORDS, word)?))?,
        None => text::amount(group("digits").or(group("numerals"))?)?,
    };
    // Without a unit, numerals are mostly parts of words. 一 is also the article, as is "one".
    let is_article = number == 1.0
        && before != "第"
        && group("half").is_none()
        && (unit.is_none_or(|(measure, _)| measure == Measure::Count)
            || group("unit") == Some("块"));
    if group("numerals").is_some() && unit.is_none() || group("digits").is_none() && is_article {
        return None;
    }
    let sign = if before.ends_with(['-', '−', '下']) { -1.0 } else { 1.0 };
    // 八五折 and 85折 are both 8.5折.
    let number = match (group("unit"), group("numerals")) {
        (Some("折"), Some(digits)) if text::char_count(digits) == 2 => {
            digits
                .chars()
                .filter_map(|digit| text::amount(&digit.to_string()))
                .fold(0.0, |all, digit| 10.0 * all + digit)
                / 10.0
        }
        (Some("折"), _) if number > 10.0 => number / 10.0,
        _ => number,
    };
    Some(match group("half") {
        Some(_) => {
            Amount { number: number + 0.5, unit: unit_named(&format!("个{}", group("unit")?)) }
        }
        None => Amount { number: sign * number, unit },
    })
}

fn unit_named(name: &str) -> Option<(Measure, f64)> {
    let name = name.replace(' ', "-");
    UNITS
        .iter()
        .find(|(spellings, ..)| spellings.split(' ').any(|spelling| spelling == name))
        .map(|(_, measure, size)| (*measure, *size))
}

/// From 1 for Monday.
fn day_of_week(name: &str) -> Option<u8> {
    DAY_NAMES
        .iter()
        .find_map(|names| position_in(names, &name.replace('天', "日")))
        .map(|at| at as u8 + 1)
}

fn weekday_value(day: u8) -> Value {
    measured(day.into(), Measure::Weekday)
}

fn measured(number: f64, measure: Measure) -> Value {
    Value::Amount(Amount { number, unit: Some((measure, 1.0)) })
}

fn position_in(names: &str, name: &str) -> Option<f64> {
    names.split(' ').position(|listed| listed == name).map(|at| at as f64)
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns here are fixed")
}
