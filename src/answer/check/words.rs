//! `config/words/claims.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Phrases;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) courtesies: Phrases,
    pub(super) padding: Phrases,
    pub(super) general_nouns: Phrases,
    pub(super) refusals: Phrases,
    pub(super) deeds: Phrases,
    pub(super) not_deeds: Phrases,
    pub(super) reading_tools: Phrases,
    pub(super) failures: Phrases,
    promises: Vec<Phrases>,
    absolutes: Vec<Phrases>,
    pub(super) negations: Phrases,
    pub(super) permissions: Phrases,
    pub(super) not_negations: Phrases,
    pub(super) within: Phrases,
    pub(super) beyond: Phrases,
    pub(super) exceptions: Phrases,
    pub(super) necessities: Phrases,
    pub(super) agrees: Phrases,
    pub(super) disagrees: Phrases,
    pub(super) allows: Phrases,
    pub(super) forbids: Phrases,
    pub(super) restates: Phrases,
    pub(super) totals: Phrases,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/claims.yaml")
    }

    /// The groups of words that a claim may have only if its source does.
    pub(super) fn strong_words(&self) -> impl Iterator<Item = &Phrases> {
        self.promises.iter().chain(&self.absolutes)
    }

    /// Whether a folded clause has a word such as "free" that this folded text does not back.
    pub(super) fn overstates(&self, clause: &str, source: &str, counts_absolutes: bool) -> bool {
        let mut groups =
            self.promises.iter().chain(self.absolutes.iter().filter(|_| counts_absolutes));
        groups.any(|group| group.are_in(clause) && !group.are_in(source))
    }
}
