//! `config/words/audience.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Cues;

const FILE: &str = "config/words/audience.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) warnings: Cues,
    pub(super) marks: Cues,
    pub(super) headings: Cues,
    pub(super) names: Cues,
    pub(super) ordinary: Cues,
    pub(super) notice_padding: Cues,
    pub(super) whole_file: Cues,
    pub(super) what_follows: Cues,
    pub(super) remark_labels: Cues,
    pub(super) asides: Cues,
    pub(super) to_customer: Cues,
    pub(super) mark_columns: Cues,
    pub(super) public_flags: Cues,
    pub(super) internal_flags: Cues,
    pub(super) yes: Cues,
    pub(super) no: Cues,

    pub(super) customers: Cues,
    pub(super) own_details: Cues,
    pub(super) full_names: Cues,
    pub(super) possible_names: Cues,
    pub(super) contact_people: Cues,
    pub(super) contact_labels: Cues,
    pub(super) member_numbers: Cues,
    pub(super) staff_numbers: Cues,
    pub(super) case_numbers: Cues,
    pub(super) private_facts: Cues,
    pub(super) dealings: Cues,
    pub(super) directory_columns: Cues,
    pub(super) directory_titles: Cues,
    pub(super) units: Cues,
    pub(super) team_mailboxes: Cues,
    pub(super) states: Cues,
    pub(super) speakers: Cues,
    pub(super) messages: Cues,
    pub(super) agents: Cues,
    pub(super) roles: Cues,
    /// Changes whenever a file would be read differently.
    #[serde(skip)]
    pub recipe: String,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        let recipe = blake3::hash(resources.text(FILE)?.as_bytes()).to_hex()[..12].to_owned();
        Ok(Self { recipe, ..resources.yaml(FILE)? })
    }
}
