//! `config/words/audience.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Phrases;

const FILE: &str = "config/words/audience.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub(super) warnings: Phrases,
    pub(super) marks: Phrases,
    pub(super) headings: Phrases,
    pub(super) names: Phrases,
    pub(super) ordinary: Phrases,
    pub(super) notice_padding: Phrases,
    pub(super) whole_file: Phrases,
    pub(super) what_follows: Phrases,
    pub(super) remark_labels: Phrases,
    pub(super) asides: Phrases,
    pub(super) to_customer: Phrases,
    pub(super) mark_columns: Phrases,
    pub(super) public_flags: Phrases,
    pub(super) internal_flags: Phrases,
    pub yes: Phrases,
    pub(super) no: Phrases,

    pub customers: Phrases,
    pub(super) own_details: Phrases,
    pub(super) full_names: Phrases,
    pub(super) possible_names: Phrases,
    pub(super) contact_people: Phrases,
    pub(super) contact_labels: Phrases,
    pub(super) member_numbers: Phrases,
    pub(super) staff_numbers: Phrases,
    pub(super) case_numbers: Phrases,
    pub(super) private_facts: Phrases,
    pub(super) dealings: Phrases,
    pub(super) directory_columns: Phrases,
    pub(super) directory_titles: Phrases,
    pub(super) units: Phrases,
    pub(super) team_mailboxes: Phrases,
    pub(super) states: Phrases,
    pub speakers: Phrases,
    pub messages: Phrases,
    pub agents: Phrases,
    pub(super) roles: Phrases,
    /// Changes whenever a file would be read differently.
    #[serde(skip)]
    pub recipe: String,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        let recipe = resources.checksum(FILE)?;
        Ok(Self { recipe, ..resources.yaml(FILE)? })
    }
}
