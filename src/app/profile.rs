//! What the skills remember of a user, and the user's own corrections of it.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::agent::Agent;
use crate::memory::{Memory, Owner};
use crate::skills::tutor::{Change, Mastery, Progress, Tutor};
use crate::skills::weather;

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Profile {
    pub city: Option<String>,
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    pub topics: IndexMap<String, Mastery>,
}

pub struct Profiles<'a> {
    pub(super) agent: &'a Agent,
    pub(super) owner: &'a Owner,
}

impl Profiles<'_> {
    pub fn read(&self) -> Result<Profile> {
        let progress = match self.agent.skill::<Tutor>() {
            Some(tutor) => tutor.progress(self.memory(), self.owner)?,
            None => Progress::load(self.memory(), self.owner)?,
        };
        Ok(Profile {
            city: weather::home_city(self.memory(), self.owner)?,
            topics: progress.topics,
        })
    }

    /// An empty name forgets the city.
    pub fn set_city(&self, city: &str) -> Result<()> {
        weather::set_home_city(self.memory(), self.owner, city)
    }

    pub fn set_progress(&self, topic: &str, mastery: Mastery) -> Result<Vec<Change>> {
        let tutor = self.agent.skill::<Tutor>().with_context(|| t!("study.no_curriculum"))?;
        tutor.correct(self.memory(), self.owner, topic, mastery)
    }

    pub fn undo_progress(&self) -> Result<Vec<Change>> {
        Progress::undo(self.memory(), self.owner)
    }

    fn memory(&self) -> &Memory {
        &self.agent.workspace.services.memory
    }
}
