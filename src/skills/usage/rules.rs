//! `config/report.yaml`: which figures are worth advice, and what to look up for each.

use anyhow::Result;
use serde::Deserialize;

use super::item::Item;
use crate::settings::resources::Resources;
use crate::text::{self, Cues};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub columns: ColumnNames,
    pub part_endings: Cues,
    pub replace_now: Limit,
    pub replace_soon: Limit,
    pub fine_words: Vec<String>,
    pub consumable_search: String,
    pub problems: Vec<Rule>,
    pub homes: Vec<Rule>,
    pub routine_search: String,
    pub max_advice: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnNames {
    user: Vec<String>,
    month: Vec<String>,
    features: Vec<String>,
    performance: Vec<String>,
    consumables: Vec<String>,
    comparison: Vec<String>,
}

impl ColumnNames {
    pub fn in_order(&self) -> [&[String]; 6] {
        [
            &self.user,
            &self.month,
            &self.features,
            &self.performance,
            &self.consumables,
            &self.comparison,
        ]
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    pub days: f64,
    pub percent: f64,
    pub words: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    names: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    below: Option<f64>,
    above: Option<f64>,
    search: String,
}

/// Something in a record that deserves advice.
#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    /// In the record's own words.
    pub subject: String,
    pub query: String,
}

impl Rules {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/report.yaml")
    }
}

impl Rule {
    pub fn concern_in(&self, item: &Item, rules: &Rules) -> Option<Concern> {
        let number = item.quantity().map(|quantity| quantity.number);
        let applies = self.names.iter().any(|name| item.name.contains(name))
            && !self
                .unless
                .iter()
                .any(|word| item.name.contains(word) || item.value.starts_with(word))
            && self.below.is_none_or(|limit| number.is_some_and(|number| number < limit))
            && self.above.is_none_or(|limit| number.is_some_and(|number| number > limit));
        applies.then(|| Concern::about(item, &self.search, rules))
    }
}

impl Concern {
    pub fn about(item: &Item, search: &str, rules: &Rules) -> Self {
        let part = rules.part_endings.replace(&item.name, "");
        let values = [("part", part), ("value", item.value.clone()), ("note", item.note.clone())];
        Self { subject: item.describe(), query: text::one_line(&text::fill(search, &values)) }
    }
}
