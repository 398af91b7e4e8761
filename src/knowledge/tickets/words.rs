//! `config/words/tickets.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::{self, Phrases};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) questions: Vec<Phrases>,
    pub(super) answers: Vec<Phrases>,
    pub(super) statuses: Vec<Phrases>,
    pub(super) sessions: Phrases,
    pub(super) people: Phrases,
    pub(super) solved: Phrases,
    pub(super) unsolved: Phrases,
    holding: Phrases,
    pub(super) courtesies: Phrases,
    pub(super) complaints: Phrases,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/tickets.yaml")
    }

    /// Whether a clause of an answer only greets, or promises to answer.
    pub(super) fn is_filler(&self, clause: &str) -> bool {
        let folded = text::fold(clause);
        self.courtesies.make_up(&folded) || self.holding.are_in(folded.trim())
    }
}
