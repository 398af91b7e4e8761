//! `config/words/scopes.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Cues;

const FILE: &str = "config/words/scopes.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub everywhere: Cues,
    pub all_but: Cues,
    pub and_later: Cues,
    pub endings: Vec<String>,
    pub needed_endings: Vec<String>,
    pub variants: Vec<String>,
    pub error_prefixes: Vec<String>,
    pub other_prefixes: Vec<String>,
    pub cities: Vec<String>,
    pub not_this: Cues,
    pub withdrawn: Cues,
    pub current: Cues,
    pub edition_words: Cues,
    pub starts: Cues,
    pub ends: Cues,
    pub contact: Cues,
    /// The file itself, so that an edit to it can be noticed.
    #[serde(skip)]
    pub source: String,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        Ok(Self { source: resources.text(FILE)?, ..resources.yaml(FILE)? })
    }
}
