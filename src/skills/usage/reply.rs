//! The user's own figures, in a sentence for each.

use super::consumables::{Consumable, Urgency};
use super::gather::Gather;
use super::item::{self, Item, Quantity};
use super::question::{Against, Question};
use super::records::RecordsByMonth;
use super::rules::Rules;
use crate::text::locale;
use crate::text::month::Month;
use crate::text::period::Period;

/// A longer period is given as one figure, without its months.
const LISTED_MONTHS: usize = 12;

pub struct Teller<'a> {
    pub history: &'a RecordsByMonth,
    pub rules: &'a Rules,
    pub current: Month,
}

impl Teller<'_> {
    pub fn tell(&self, question: &Question) -> String {
        let sentences = question.names.iter().map(|name| {
            let latest = self.months(name, None).pop().map_or(self.current, |(month, _)| month);
            let period = question.period.unwrap_or(match question.against {
                // "Against last quarter" means this quarter, not this month.
                Some(Against::Named(other)) if other.length() > 1 => other.plus(other.length()),
                _ => Period::of(latest),
            });
            let told = match question.against {
                None => self.over(name, period),
                Some(Against::YearBefore) => self.compared(name, period, period.plus(-12)),
                Some(Against::Named(other)) if other != period => {
                    self.compared(name, period, other)
                }
                // Also when this month has no record yet, so that the latest is "last month".
                Some(_) => self.compared(name, period, period.plus(-period.length())),
            };
            told.unwrap_or_else(|lacking| {
                t!("figures.none", period = lacking.label(), name = name, latest = latest)
            })
        });
        sentences.collect::<Vec<_>>().join("\n")
    }

    /// Like those below, it fails with the period that has no record.
    fn over(&self, name: &str, period: Period) -> Result<String, Period> {
        let months = self.months(name, Some(period));
        let each = months
            .iter()
            .map(|(month, item)| t!("figures.in_month", month = month, value = item.value));
        Ok(match (&months[..], self.gathered(name, period)?) {
            ([(month, item)], _) => {
                t!("figures.one", period = month, name = name, value = item.noted_value())
                    + &self.outlook(item, *month)
            }
            (_, (whole, _)) if months.len() > LISTED_MONTHS => {
                t!("figures.one", period = period.label(), name = name, value = whole)
            }
            (_, (whole, Some(_))) => {
                t!("figures.several", name = name, months = locale::list(each), whole = whole)
            }
            _ => t!("figures.listed", name = name, months = locale::list(each)),
        })
    }

    fn compared(&self, name: &str, period: Period, other: Period) -> Result<String, Period> {
        let ((now, now_amount), (then, then_amount)) =
            (self.gathered(name, period)?, self.gathered(name, other)?);
        let change = now_amount.zip(then_amount).and_then(|(now, then)| now.change_from(&then));
        let key = if change.is_some() { "figures.changed" } else { "figures.both" };
        Ok(t!(
            key,
            name = name,
            period = period.label(),
            now = now,
            other = other.label(),
            then = then,
            change = change.unwrap_or_default()
        ))
    }

    /// One value for a period, in words and as a number if it is one.
    fn gathered(&self, name: &str, period: Period) -> Result<(String, Option<Quantity>), Period> {
        let months = self.months(name, Some(period));
        let (_, last) = months.last().ok_or(period)?;
        let Some(latest) = last.quantity.clone().filter(|_| months.len() > 1) else {
            return Ok((last.noted_value(), last.quantity.clone()));
        };
        let alike = months
            .iter()
            .filter_map(|(_, item)| item.quantity.clone())
            .filter(|own| own.compares_with(&latest));
        let numbers: Vec<f64> = alike.map(|quantity| quantity.number).collect();
        let gather = self.rules.gather_for(name, &format!("{}{}", latest.prefix, latest.unit));
        let number = gather.apply(&numbers).ok_or(period)?;
        let value = format!("{}{}{}", latest.prefix, item::rounded(number), latest.unit);
        let words = match gather {
            Gather::Last => value,
            _ => {
                t!("figures.gathered", count = numbers.len(), rule = gather.label(), value = value)
            }
        };
        Ok((words, Some(Quantity { number, ..latest })))
    }

    /// When a consumable will run out, if this is its latest record.
    fn outlook(&self, item: &Item, month: Month) -> String {
        let is_latest =
            self.months(&item.name, None).last().is_some_and(|(latest, _)| *latest == month);
        if !is_latest || !self.history[&month].1.consumables.contains(item) {
            return String::new();
        }
        let part = Consumable::assess(item, self.history, month, self.rules);
        match (part.urgency, part.runs_out) {
            (Urgency::Now, _) => t!("figures.due"),
            (_, Some(when)) => t!("figures.runs_out", when = when),
            _ => String::new(),
        }
    }

    /// Oldest first. With no period, every month up to the current one.
    fn months(&self, name: &str, period: Option<Period>) -> Vec<(Month, Item)> {
        let months = match period {
            Some(period) => self.history.range(period.first..=period.last),
            None => self.history.range(..=self.current),
        };
        months
            .filter_map(|(month, (_, record))| {
                Some((
                    *month,
                    record
                        .metrics
                        .iter()
                        .chain(&record.consumables)
                        .find(|item| item.name == name)?
                        .clone(),
                ))
            })
            .collect()
    }
}
