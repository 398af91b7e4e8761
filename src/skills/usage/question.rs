//! Reads a question about the user's own figures.

use anyhow::Result;
use indexmap::IndexSet;
use serde::Deserialize;

use super::records::RecordsByMonth;
use crate::settings::resources::Resources;
use crate::text::month::Month;
use crate::text::period::Period;
use crate::text::{self, Cues};

/// `config/words/usage.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    own: Cues,
    asks_amount: Cues,
    asks_how: Cues,
    asks_price: Cues,
    follows_up: Cues,
    compares: Cues,
    year_before: Cues,
    generic: Cues,
    pub asks_for_report: Cues,
}

#[derive(Clone, Debug)]
pub struct Question {
    /// Of the figures that it asks for.
    pub names: Vec<String>,
    /// `None` is the latest month.
    pub period: Option<Period>,
    pub against: Option<Against>,
}

#[derive(Clone, Copy, Debug)]
pub enum Against {
    Named(Period),
    PeriodBefore,
    YearBefore,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/usage.yaml")
    }

    /// Whether the records are worth opening for this message.
    pub fn may_ask(&self, folded: &str, current: Month, continues: bool) -> bool {
        let names_period = || matches!(Period::mentioned_in(folded, current), Ok(Some(_)));
        let is_own =
            || self.asks_amount.are_in(folded) && (self.own.are_in(folded) || names_period());
        (continues && self.follows_up.are_in(folded) || is_own()) && !self.asks_how.are_in(folded)
    }

    /// `earlier` are the figures that the question before it asked for, if this may continue it.
    pub fn read(
        &self,
        folded: &str,
        history: &RecordsByMonth,
        earlier: Vec<String>,
        current: Month,
    ) -> Result<Option<Question>> {
        let period_in = |text| Period::mentioned_in(text, current);
        let mut names = self.figures_named(folded, history);
        if names.is_empty() && !earlier.is_empty() && period_in(folded)?.is_some() {
            names = earlier;
        }
        if names.is_empty() {
            return Ok(None);
        }
        // 比 in a figure's own name compares nothing.
        let rest =
            names.iter().fold(folded.to_owned(), |rest, name| rest.replace(&text::fold(name), " "));
        let Some(mark) = self.compares.find(&rest) else {
            return Ok(Some(Question { names, period: period_in(&rest)?, against: None }));
        };
        let (before, after) = (&rest[..mark.start], &rest[mark.end..]);
        // "A 和 B 比" has both before the mark.
        let (before, after) = match period_in(after)? {
            Some(_) => (before, after),
            None => before.rsplit_once(['和', '跟', '与', '同']).unwrap_or((before, after)),
        };
        let against = match period_in(after)? {
            _ if self.year_before.are_in(&rest) => Against::YearBefore,
            named => named.map_or(Against::PeriodBefore, Against::Named),
        };
        Ok(Some(Question { names, period: period_in(before)?, against: Some(against) }))
    }

    /// Those named in full, or else those of whose names the message has the most.
    fn figures_named(&self, folded: &str, history: &RecordsByMonth) -> Vec<String> {
        // What a consumable costs is in the documents.
        let kinds = if self.asks_price.are_in(folded) { 1 } else { 2 };
        let cells = (history.values().rev())
            .flat_map(|(_, record)| [&record.metrics, &record.consumables].into_iter().take(kinds));
        let items = cells.flatten().filter(|item| !item.value.is_empty());
        let names: IndexSet<String> = items.map(|item| item.name.clone()).collect();
        let share = |name: &String| {
            let own = self.generic.replace(&text::fold(name), " ");
            let units: Vec<&str> =
                regex!(r"\p{Han}|[a-z0-9]+").find_iter(&own).map(|unit| unit.as_str()).collect();
            let held = units.iter().filter(|unit| folded.contains(*unit)).count();
            let has_word = units.windows(2).any(|pair| folded.contains(&pair.concat()))
                || units
                    .iter()
                    .any(|unit| unit.is_ascii() && unit.len() > 2 && folded.contains(unit));
            let share = 100 * held / units.len().max(1);
            if folded.contains(&text::fold(name)) {
                101
            } else if has_word && share >= 50 || held > 1 && share > 60 {
                share
            } else {
                0
            }
        };
        let best = names.iter().map(share).max().filter(|best| *best > 0);
        names.into_iter().filter(|name| Some(share(name)) == best).collect()
    }
}
