//! How soon each consumable needs attention.

use jiff::ToSpan;
use serde::Serialize;

use super::item::Item;
use super::records::RecordsByMonth;
use super::rules::{Limit, Rules};
use super::trend::Series;
use crate::text;
use crate::text::month::Month;

const DAYS_PER_MONTH: f64 = 30.4;
/// An estimate further off than this says nothing useful.
const HORIZON_DAYS: f64 = 3.0 * 365.0;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    Now,
    Soon,
    Fine,
    /// The record describes use, not wear.
    Unrated,
}

#[derive(Debug, Serialize)]
pub struct Consumable {
    pub name: String,
    pub value: String,
    pub note: String,
    /// In the calendar month before.
    pub previous: Option<String>,
    pub change: Option<String>,
    pub urgency: Urgency,
    /// A day if the record counts days; a month if it was worked out from past wear.
    pub runs_out: Option<String>,
    #[serde(skip)]
    days_left: Option<f64>,
    #[serde(skip)]
    percent_left: Option<f64>,
}

enum Remaining {
    Days(f64),
    Percent(f64),
    /// The percentage left, where the record counts the share used.
    PercentUnused(f64),
}

impl Consumable {
    /// What runs out first is least. Where no day can be told, the share that is left decides.
    pub fn standing(&self) -> [i64; 2] {
        [self.days_left, self.percent_left].map(|left| left.map_or(i64::MAX, |left| left as i64))
    }

    /// A record with no day is taken to describe the last day of its month.
    pub fn assess(item: &Item, history: &RecordsByMonth, month: Month, rules: &Rules) -> Self {
        let remaining = remaining(item, rules);
        let day = history.get(&month).and_then(|(_, record)| record.last_day);
        let as_of = day.and_then(|day| month.last_day().with().day(day as i8).build().ok());
        let days_left = match remaining {
            Some(Remaining::Days(days)) => Some(days),
            Some(Remaining::Percent(percent)) => {
                Series::of(item, history, month, |record| &record.consumables)
                    .and_then(|series| series.monthly_wear())
                    .map(|wear| percent / wear * DAYS_PER_MONTH)
            }
            Some(Remaining::PercentUnused(_)) | None => None,
        };
        let percent_left = match remaining {
            Some(Remaining::Percent(percent) | Remaining::PercentUnused(percent)) => Some(percent),
            Some(Remaining::Days(_)) | None => None,
        };
        let last_day =
            days_left.filter(|days| (0.0..HORIZON_DAYS).contains(days)).and_then(|days| {
                as_of.unwrap_or(month.last_day()).checked_add((days.round() as i64).days()).ok()
            });
        let runs_out = last_day.map(|day| match remaining {
            Some(Remaining::Days(_)) => day.to_string(),
            _ => Month::of(day).to_string(),
        });
        let state = if item.value.is_empty() { &item.name } else { &item.value };
        let says = |words: &[String]| words.iter().any(|word| affirms(state, word));
        let is_within = |limit: &Limit| match remaining {
            Some(Remaining::Days(days)) => days < limit.days,
            Some(Remaining::Percent(percent) | Remaining::PercentUnused(percent)) => {
                percent < limit.percent
            }
            None => says(&limit.words),
        };
        let urgency = match () {
            _ if is_within(&rules.replace_now) => Urgency::Now,
            _ if is_within(&rules.replace_soon) => Urgency::Soon,
            _ if remaining.is_some() || says(&rules.fine_words) => Urgency::Fine,
            _ => Urgency::Unrated,
        };
        let before = history.get(&month.plus(-1)).map(|(_, record)| &*record.consumables);
        let (previous, change) = item.compared_with(before.unwrap_or_default());
        let Item { name, value, note, .. } = item.clone();
        Self { name, value, note, previous, change, urgency, runs_out, days_left, percent_left }
    }
}

/// 不严重 does not say 严重, and 无法 does not say 无.
fn affirms(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        let is_negated = regex!("[不无未非](太|很|算|是)?$").is_match(&text[..at]);
        let is_another_word = word == "无" && text[at..].starts_with("无法");
        !is_negated && !is_another_word
    })
}

fn remaining(item: &Item, rules: &Rules) -> Option<Remaining> {
    let quantity = item.quantity.as_ref()?;
    if regex!(r"(?i)已使?用|已?消耗|\bused\b").is_match(&format!("{} {}", item.name, item.value))
    {
        let is_share = quantity.unit.starts_with('%');
        return is_share.then_some(Remaining::PercentUnused(100.0 - quantity.number));
    }
    if !rules.life_words.are_in(&text::fold(&item.describe())) {
        return None;
    }
    match quantity.unit.to_lowercase().split(' ').next()? {
        "天" | "日" | "d" | "day" | "days" => Some(Remaining::Days(quantity.number)),
        "" if regex!(r"(?i)天数|\bdays\b").is_match(&item.name) => {
            Some(Remaining::Days(quantity.number))
        }
        "%" => Some(Remaining::Percent(quantity.number)),
        _ => None,
    }
}
