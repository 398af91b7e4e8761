//! `config/words/scopes.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Phrases;

const FILE: &str = "config/words/scopes.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub everywhere: Phrases,
    pub all_but: Phrases,
    pub and_later: Phrases,
    pub endings: Vec<String>,
    pub service_endings: Phrases,
    pub needed_endings: Vec<String>,
    pub variants: Vec<String>,
    pub error_prefixes: Vec<String>,
    pub other_prefixes: Vec<String>,
    pub cities: Vec<String>,
    pub documents: Phrases,
    pub not_this: Phrases,
    pub withdrawn: Phrases,
    pub current: Phrases,
    pub edition_words: Phrases,
    pub occasions: Phrases,
    pub starts: Phrases,
    pub ends: Phrases,
    pub contact: Phrases,
    pub emergency: Phrases,
    /// Changes when the lists do.
    #[serde(skip)]
    pub recipe: String,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        Ok(Self { recipe: resources.checksum(FILE)?, ..resources.yaml(FILE)? })
    }
}
