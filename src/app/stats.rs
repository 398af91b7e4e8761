//! How a desk has been doing.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use crate::memory::Asked;
use crate::passage::Confidence;
use crate::text::{self, day};

const COMMONEST: usize = 10;
const BAR_COLUMNS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stats {
    pub questions: usize,
    pub answered: usize,
    pub offered: usize,
    pub declined: usize,
    /// A question that was sent to a person counts here and nowhere else.
    pub escalated: usize,
    /// Every day from the first question's.
    pub days: BTreeMap<Date, usize>,
    pub commonest: Vec<Common>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Common {
    pub question: String,
    pub count: usize,
}

impl Stats {
    pub(super) fn of(asked: Vec<Asked>, today: Date) -> Self {
        let mut stats = Self { questions: asked.len(), ..Self::default() };
        let mut by_wording: IndexMap<String, Common> = IndexMap::new();
        for Asked { at, question, confidence, is_escalated } in asked {
            *stats.days.entry(day::local_time(at).date()).or_default() += 1;
            *match confidence {
                _ if is_escalated => &mut stats.escalated,
                Some(Confidence::Found) => &mut stats.answered,
                Some(Confidence::Uncertain) => &mut stats.offered,
                _ => &mut stats.declined,
            } += 1;
            by_wording
                .entry(text::bare(&question))
                .or_insert(Common { question: text::excerpt(&question, 60), count: 0 })
                .count += 1;
        }
        let first = stats.days.keys().next().copied();
        for date in first
            .into_iter()
            .flat_map(|first| first.series(1.day()))
            .take_while(|date| *date <= today)
        {
            stats.days.entry(date).or_default();
        }
        by_wording.sort_by(|_, a, _, b| b.count.cmp(&a.count));
        stats.commonest = by_wording.into_values().take(COMMONEST).collect();
        stats
    }

    /// Headings, each with a chart in plain text.
    pub fn sections(&self) -> Vec<(String, String)> {
        let bar = |count: usize, most: usize| {
            format!("{:<BAR_COLUMNS$}", "█".repeat((count * BAR_COLUMNS).div_ceil(most.max(1))))
        };
        let shares = [
            ("stats.answered", self.answered),
            ("stats.offered", self.offered),
            ("stats.declined", self.declined),
            ("stats.escalated", self.escalated),
        ];
        let shares = shares.map(|(label, count)| {
            format!(
                "{} {:>3.0}% {count:>5}  {}",
                bar(count, self.questions),
                100.0 * count as f64 / self.questions.max(1) as f64,
                t!(label)
            )
        });
        let busiest = self.days.values().copied().max().unwrap_or(0);
        let days = self
            .days
            .iter()
            .map(|(date, count)| format!("{date} {} {count}", bar(*count, busiest)));
        let commonest = self
            .commonest
            .iter()
            .map(|Common { question, count }| format!("{count:>5}  {question}"));
        vec![
            (t!("stats.questions", count = self.questions), shares.join("\n")),
            (t!("stats.by_day"), days.collect::<Vec<_>>().join("\n")),
            (t!("stats.commonest"), commonest.collect::<Vec<_>>().join("\n")),
        ]
    }
}
