//! What was made of one file and what was kept back, for the desk to check.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::columns::header_name;
use super::entry::Entry;
use super::ground::Ground;
use crate::settings::ColumnRole as Role;
use crate::text::{self, locale};

const GROUNDS_NAMED: usize = 5;
const PLACES_NAMED: usize = 5;

/// What one file keeps for staff, and why.
#[derive(Debug)]
pub struct Withheld {
    pub said: String,
    /// The line of config that would publish it, if it was only inferred.
    remedy: Option<String>,
}

impl Withheld {
    pub fn with_remedy(&self) -> String {
        format!("{}{}", self.said, self.remedy.as_deref().unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Findings {
    /// The columns that were given a role, by name.
    pub roles: IndexSet<(String, Role)>,
    pub switched_off_count: usize,
    /// The questions and cells that are only a picture, or a formula with no stored value.
    pub unseen: Vec<String>,
    pub unanswered: Vec<String>,
    /// How many entries are for staff only on each ground.
    pub staff_only: Vec<(Ground, usize)>,
}

impl Findings {
    pub(super) fn count_restricted(&mut self, entries: &[Entry]) {
        let mut counts: IndexMap<&Ground, usize> = IndexMap::new();
        entries
            .iter()
            .flat_map(|entry| &entry.ground)
            .for_each(|ground| *counts.entry(ground).or_default() += 1);
        self.staff_only =
            counts.into_iter().map(|(ground, count)| (ground.clone(), count)).collect();
    }

    pub fn hides(&self, column: &str) -> bool {
        let column = header_name(column);
        self.roles.iter().any(|(name, role)| *role == Role::Private && header_name(name) == column)
    }

    /// A line each for the private columns, the rows that are switched off, what cannot be seen and
    /// what has no answer, if there are any.
    pub fn omissions(&self, file: &str) -> Vec<String> {
        let private = self.roles.iter().filter(|(_, role)| *role == Role::Private);
        let (names, count) = (locale::list(private.map(|(name, _)| name)), self.switched_off_count);
        let withheld =
            (!names.is_empty()).then(|| t!("index.withheld", file = file, columns = names));
        let listed = |key, places: &[String]| {
            let named = locale::list(
                places
                    .iter()
                    .take(PLACES_NAMED)
                    .map(|place| text::excerpt(&text::one_line(place), 30)),
            );
            (!places.is_empty()).then(|| t!(key, file = file, count = places.len(), places = named))
        };
        withheld
            .into_iter()
            .chain(listed("index.unseen", &self.unseen))
            .chain(listed("index.unanswered", &self.unanswered))
            .chain((count > 0).then(|| t!("index.switched_off", file = file, count = count)))
            .collect()
    }

    /// `config` is the file that takes the desk's corrections.
    pub fn restriction(&self, file: &str, config: &str) -> Option<Withheld> {
        let (first, _) = self.staff_only.first()?;
        let count: usize = self.staff_only.iter().map(|(_, count)| count).sum();
        let grounds = locale::list(
            self.staff_only.iter().take(GROUNDS_NAMED).map(|(ground, _)| ground.describe()),
        );
        let said =
            t!("index.staff_only", file = text::one_line(file), count = count, grounds = grounds);
        let line = format!("{{public: [{}]}}", serde_json::json!(file));
        let is_inferred = !matches!(first, Ground::Listed(_) | Ground::Records);
        let remedy = is_inferred.then(|| t!("index.to_publish", config = config, line = line));
        Some(Withheld { said, remedy })
    }
}
