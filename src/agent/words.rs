//! `config/words/dialogue.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Cues;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub asks_for_person: Cues,
    pub thanks: Cues,
    pub goodbye: Cues,
    pub denial: Cues,
    pub no_denial: Cues,
    pub new_topic: Cues,
    pub did_not_help: Cues,
    pub still_the_same: Cues,
    pub pronouns: Cues,
    pub no_pronouns: Cues,
    pub opening_pronouns: Cues,
    pub what_about: Cues,
    pub continues: Cues,
    pub question_words: Cues,
    pub question_endings: Cues,
    pub about_the_problem: Cues,
    pub general_nouns: Cues,
}

impl Words {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/dialogue.yaml")
    }
}
