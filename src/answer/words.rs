//! `config/words/answer.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Phrases;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) leans_back: Phrases,
    pub(super) points_down: Phrases,
    pub(super) fallback: Phrases,
    pub(super) advises: Phrases,
    pub(super) asks_how: Phrases,
    pub(super) remarks: Phrases,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/answer.yaml")
    }
}
