//! `config/words/dialogue.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use crate::settings::resources::Resources;
use crate::text::Cues;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub asks_for_person: Cues,
    pub not_for_person: Cues,
    pub complaint: Cues,
    pub injury: Cues,
    pub greeting: Cues,
    pub agreement: Cues,
    pub venting: Cues,
    pub padding: Cues,
    pub about_scope: Cues,
    pub by_number: Cues,
    pub thanks: Cues,
    pub goodbye: Cues,
    pub denial: Cues,
    pub denies_list: Cues,
    pub no_denial: Cues,
    pub no_danger: Cues,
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
    pub bare_question: Cues,
    pub about_the_problem: Cues,
    pub general_nouns: Cues,
}

impl Words {
    /// Whether a folded message has nothing in it to search for.
    pub fn is_small_talk(&self, folded: &str) -> bool {
        let lists = [
            &self.asks_for_person,
            &self.complaint,
            &self.venting,
            &self.greeting,
            &self.thanks,
            &self.goodbye,
            &self.agreement,
        ];
        let rest = lists.iter().fold(folded.to_owned(), |rest, list| list.replace(&rest, " "));
        (rest != folded || !folded.contains(char::is_alphanumeric)) && self.padding.make_up(&rest)
    }

    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/dialogue.yaml")
    }
}
