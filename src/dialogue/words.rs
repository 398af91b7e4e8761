//! `config/words/dialogue.yaml`, which says what each list means.

use anyhow::Result;
use serde::Deserialize;

use super::interpretation::SmallTalk;
use crate::settings::resources::Resources;
use crate::text::{Cues, Denials, Phrases};
use crate::turn::Escalation;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub asks_for_person: Cues,
    pub not_for_person: Cues,
    pub complaint: Cues,
    pub injury: Cues,
    self_harm: Cues,
    about_rules: Cues,
    pub greeting: Cues,
    pub agreement: Cues,
    pub venting: Cues,
    pub padding: Cues,
    pub about_scope: Cues,
    pub by_number: Cues,
    pub thanks: Cues,
    pub goodbye: Cues,
    pub denials: Denials,
    pub compares: Cues,
    pub joins: Phrases,
    pub asks: Cues,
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

    pub fn small_talk_in(&self, folded: &str) -> SmallTalk {
        match self.escalation_in(folded) {
            Some(_) => SmallTalk::WantsPerson,
            _ if self.venting.are_in(folded) => SmallTalk::Venting,
            _ if self.thanks.are_in(folded) => SmallTalk::Thanks,
            _ if self.goodbye.are_in(folded) => SmallTalk::Goodbye,
            _ if self.greeting.are_in(folded) => SmallTalk::Greeting,
            _ if self.agreement.make_up(folded) => SmallTalk::Agreement,
            _ => SmallTalk::Greeting,
        }
    }

    /// Why a message calls for a person, leaving aside the assistant's own signs of danger.
    pub fn escalation_in(&self, folded: &str) -> Option<Escalation> {
        let text = self.no_danger.replace(&self.not_for_person.replace(folded, " "), "?");
        let lists = [
            (&self.injury, Escalation::Danger),
            (&self.complaint, Escalation::Complaint),
            (&self.asks_for_person, Escalation::Requested),
        ];
        lists
            .into_iter()
            .find(|(cues, _)| cues.are_affirmed_in(&text, &self.denials))
            .map(|(_, why)| why)
    }

    /// The words in which a message speaks of its writer's own self-harm.
    pub fn self_harm_in<'a>(&self, folded: &'a str) -> Option<&'a str> {
        let cue = self.self_harm.find(folded).filter(|_| {
            self.self_harm.are_affirmed_in(folded, &self.denials)
                && !self.about_rules.are_in(folded)
        })?;
        Some(&folded[cue])
    }

    pub fn has_question(&self, folded: &str) -> bool {
        self.question_words.are_in(folded) || self.question_endings.are_in(folded)
    }

    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/dialogue.yaml")
    }
}
