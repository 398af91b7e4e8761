//! `config/records.yaml`: how records are read, which figures are worth advice, and what to look up.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::gather::Gather;
use super::item::Item;
use crate::passage::Confidence;
use crate::settings::Assistant;
use crate::settings::resources::Resources;
use crate::text::{self, Phrases};

const FILE: &str = "config/records.yaml";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub columns: ColumnNames,
    pub user_words: Phrases,
    pub month_words: Phrases,
    pub event_words: Phrases,
    pub ignored_words: Phrases,
    pub life_words: Phrases,
    gather: Vec<GatherRule>,
    usual_gather: Vec<GatherRule>,
    pub part_endings: Phrases,
    pub replace_now: Limit,
    pub replace_soon: Limit,
    pub fine_words: Vec<String>,
    pub consumable_search: String,
    pub problems: Vec<Rule>,
    pub homes: Vec<Rule>,
    pub routine_search: String,
    pub advice_confidence: Confidence,
    pub max_advice: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnNames {
    pub user: Vec<String>,
    pub month: Vec<String>,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct GatherRule {
    words: Phrases,
    by: Gather,
}

/// Something in a record that deserves advice.
#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    /// In the record's own words.
    pub subject: String,
    pub query: String,
}

impl Rules {
    pub fn load(resources: &Resources, assistant: &Assistant) -> Result<Self> {
        let own = assistant.report.rules.as_ref().map(serde_json::to_string).transpose()?;
        let general = resources.yaml(FILE)?;
        own.map_or(Ok(general), |own| {
            resources
                .yaml_under(FILE, Some(&own))
                .map_err(|error| anyhow::anyhow!("{}", error.root_cause()))
                .with_context(|| t!("records.bad_rules"))
        })
    }

    /// How several values of the figure with this name and unit become one.
    pub fn gather_for(&self, name: &str, unit: &str) -> Gather {
        let folded = text::fold(&format!("{name} {unit}"));
        (self.gather.iter().chain(&self.usual_gather))
            .find(|rule| rule.words.are_in(&folded))
            .map_or(Gather::Mean, |rule| rule.by)
    }
}

impl Rule {
    pub fn concern_in(&self, item: &Item, rules: &Rules) -> Option<Concern> {
        let number = item.quantity.as_ref().map(|quantity| quantity.number);
        let applies =
            self.names.iter().any(|name| text::fold(&item.name).contains(&text::fold(name)))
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
