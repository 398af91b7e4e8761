//! How far a learner has come with a topic, and a change to that.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Mastery {
    #[default]
    NotStarted,
    Learning,
    Mastered,
}

impl Mastery {
    pub fn label(self) -> String {
        t!(match self {
            Self::NotStarted => "mastery.not_started",
            Self::Learning => "mastery.learning",
            Self::Mastered => "mastery.mastered",
        })
    }
}

#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Change {
    pub topic: String,
    pub from: Mastery,
    pub to: Mastery,
}

impl Change {
    pub fn describe(&self) -> String {
        t!("mastery.change", topic = self.topic, from = self.from.label(), to = self.to.label())
    }
}
