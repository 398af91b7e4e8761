//! `config/words/answer.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Cues;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) leans_back: Cues,
    pub(super) fallback: Cues,
    pub(super) advises: Cues,
    pub(super) asks_how: Cues,
    pub(super) remarks: Cues,
    pub(super) joins: Cues,
    pub(super) asks: Cues,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/answer.yaml")
    }
}
