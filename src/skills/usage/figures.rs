//! Every figure of one user's report for one month.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::consumables::{Consumable, Urgency};
use super::item::{self, Item};
use super::records::Records;
use super::rules::{Concern, Rule, Rules};
use super::trend::{Series, Trend};
use crate::text::locale;
use crate::text::month::Month;
use crate::user::UserId;

/// The report template and the chat model both receive this.
#[derive(Debug, Serialize)]
pub struct Figures {
    pub user: UserId,
    pub month: Month,
    /// The current month, if it has no record and `month` stands in for it.
    pub missing_month: Option<Month>,
    pub home: Vec<String>,
    pub metrics: Vec<Metric>,
    pub trends: Vec<Trend>,
    /// Those of the consumables.
    pub life_trends: Vec<Trend>,
    /// Most urgent first.
    pub consumables: Vec<Consumable>,
    pub comparison: Vec<String>,
    /// The entries that a rule finds fault with.
    pub problems: Vec<String>,
    #[serde(skip)]
    pub concerns: Vec<Concern>,
    #[serde(skip)]
    pub is_packed: bool,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Metric {
    pub name: String,
    pub value: String,
    pub note: String,
    /// In the calendar month before, and in no other.
    pub previous: Option<String>,
    pub change: Option<String>,
}

impl Records {
    /// The current month falls back on the latest record. Any other month must exist.
    pub fn figures(
        &self,
        user: &UserId,
        wanted: Month,
        current: Month,
        rules: &Rules,
    ) -> Result<Figures> {
        let history = self.by_user.get(user).with_context(|| t!("records.no_user", user = user))?;
        let latest = history.range(..=current).next_back().or(history.first_key_value());
        let month = match latest {
            _ if history.contains_key(&wanted) => wanted,
            Some((latest, _)) if wanted == current => *latest,
            _ => {
                bail!(t!("records.no_month", month = wanted, months = locale::list(history.keys())))
            }
        };
        let (_, record) = &history[&month];
        let metrics = &record.metrics;
        let before =
            history.get(&month.plus(-1)).map(|(_, record)| &*record.metrics).unwrap_or_default();
        let trend = |item: &Item| {
            Series::of(item, history, month, |record| &record.metrics)?.trend(&item.name)
        };

        let assess = |item: Item| (Consumable::assess(&item, history, month, rules), item);
        let mut consumables: Vec<_> = record.consumables.iter().cloned().map(assess).collect();
        consumables.sort_by_key(|(part, _)| (part.urgency, part.standing()));

        let home = record.features.to_vec();
        let problems: Vec<Concern> =
            metrics.iter().filter_map(|item| first_concern(&rules.problems, item, rules)).collect();
        let undue = consumables.iter().filter(|(part, _)| part.urgency > Urgency::Soon);
        let faulty = undue.filter_map(|(_, item)| first_concern(&rules.problems, item, rules));
        Ok(Figures {
            user: user.clone(),
            month,
            missing_month: (month != wanted).then_some(wanted),
            is_packed: self.is_packed,
            metrics: metrics.iter().map(|item| Metric::new(item, before)).collect(),
            trends: metrics.iter().filter_map(trend).collect(),
            life_trends: consumables
                .iter()
                .filter_map(|(_, item)| {
                    Series::of(item, history, month, |record| &record.consumables)?
                        .trend(&item.name)
                })
                .collect(),
            comparison: record.comparison.to_vec(),
            problems: problems.iter().cloned().chain(faulty).map(|fault| fault.subject).collect(),
            concerns: concerns(problems, &consumables, &home, rules),
            consumables: consumables.into_iter().map(|(part, _)| part).collect(),
            home,
        })
    }
}

/// What cannot wait comes first, and a home with nothing wrong still gets advice that fits it.
fn concerns(
    problems: Vec<Concern>,
    consumables: &[(Consumable, Item)],
    home: &[String],
    rules: &Rules,
) -> Vec<Concern> {
    let parts = |urgent: bool| {
        consumables
            .iter()
            .filter(move |(part, _)| (part.urgency == Urgency::Now) == urgent)
            .filter_map(|(part, item)| {
                let is_due = part.urgency <= Urgency::Soon;
                first_concern(&rules.problems, item, rules).or_else(|| {
                    is_due.then(|| Concern::about(item, &rules.consumable_search, rules))
                })
            })
    };
    let of_home = home
        .iter()
        .flat_map(|feature| item::items(feature))
        .filter_map(|item| first_concern(&rules.homes, &item, rules));
    let mut concerns: Vec<Concern> = parts(true).chain(problems).chain(parts(false)).collect();
    if concerns.len() < 2 {
        concerns.extend(of_home.take(1));
    }
    if concerns.is_empty() && !rules.routine_search.is_empty() {
        concerns
            .push(Concern { subject: t!("report.routine"), query: rules.routine_search.clone() });
    }
    concerns.truncate(rules.max_advice);
    concerns
}

fn first_concern(among: &[Rule], item: &Item, rules: &Rules) -> Option<Concern> {
    among.iter().find_map(|rule| rule.concern_in(item, rules))
}

impl Metric {
    fn new(item: &Item, month_before: &[Item]) -> Self {
        let (previous, change) = item.compared_with(month_before);
        let Item { name, value, note, .. } = item.clone();
        Self { name, value, note, previous, change }
    }
}
