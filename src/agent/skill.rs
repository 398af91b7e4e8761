//! The trait behind every ability beyond search and small talk.

use std::any::Any;

use anyhow::{Result, bail};
use async_trait::async_trait;

use super::active::ActiveTurn;
use super::tool::AnyTool;
use crate::answer::Draft;
use crate::dialogue::{Message, Proposal};
use crate::turn::Intent;

#[async_trait]
pub trait Skill: Any + Send + Sync {
    /// What `propose` works out and `run` needs.
    type Plan: Send + Sync;

    /// What the message wants, if this skill knows better than the assistant's example messages.
    async fn propose(
        &self,
        _turn: &mut ActiveTurn<'_>,
        _message: &Message,
    ) -> Result<Option<Proposed<Self::Plan>>> {
        Ok(None)
    }

    /// Runs an intent's steps. There is no plan if the intent came from a key or from the examples.
    async fn run(
        &self,
        _turn: &mut ActiveTurn<'_>,
        intent: &Intent,
        _plan: Option<&Self::Plan>,
    ) -> Result<Draft> {
        bail!(t!("turn.unable", intent = intent.label()))
    }

    /// The tools that a chat model may call.
    async fn tools(&self, _turn: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        Vec::new()
    }
}

pub struct Proposed<Plan> {
    pub proposal: Proposal,
    /// With one, the skill that proposed runs the turn, whatever the intent.
    pub plan: Option<Plan>,
}

impl<Plan> Proposed<Plan> {
    pub fn new(intent: Intent, plan: Option<Plan>) -> Self {
        Self { proposal: Proposal { intent, question: None }, plan }
    }
}

/// A skill, with what the agent must know of it before any turn.
pub struct Installed {
    pub(super) skill: Box<dyn AnySkill>,
    /// The intents that it handles for this assistant.
    pub intents: Vec<Intent>,
    /// What a question can be about, beyond the assistant's `subjects`.
    pub subjects: Vec<String>,
    /// The names under which an assistant can list its tools.
    pub tools: Vec<String>,
}

impl Installed {
    pub fn new(skill: impl Skill) -> Self {
        Self {
            skill: Box::new(skill),
            intents: Vec::new(),
            subjects: Vec::new(),
            tools: Vec::new(),
        }
    }

    pub fn with_intents(self, intents: impl IntoIterator<Item = Intent>) -> Self {
        Self { intents: intents.into_iter().collect(), ..self }
    }

    pub fn with_subjects(self, subjects: Vec<String>) -> Self {
        Self { subjects, ..self }
    }

    pub fn with_tools(self, names: &[&str]) -> Self {
        Self { tools: names.iter().map(|name| (*name).to_owned()).collect(), ..self }
    }

    pub fn downcast<S: Skill>(&self) -> Option<&S> {
        (self.skill.as_ref() as &dyn Any).downcast_ref()
    }
}

/// A [`Skill`] with the type of its plan out of sight.
#[async_trait]
pub(super) trait AnySkill: Any + Send + Sync {
    async fn proposed<'s>(
        &'s self,
        turn: &mut ActiveTurn<'_>,
        message: &Message,
    ) -> Result<Option<Proposed<Box<dyn Job + 's>>>>;
    fn unplanned(&self) -> Box<dyn Job + '_>;
    async fn brought_tools(&self, turn: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>>;
}

/// A skill that is ready to run.
#[async_trait]
pub(super) trait Job: Send + Sync {
    async fn perform(&self, turn: &mut ActiveTurn<'_>, intent: &Intent) -> Result<Draft>;
}

#[async_trait]
impl<S: Skill> AnySkill for S {
    async fn proposed<'s>(
        &'s self,
        turn: &mut ActiveTurn<'_>,
        message: &Message,
    ) -> Result<Option<Proposed<Box<dyn Job + 's>>>> {
        let Some(Proposed { proposal, plan }) = self.propose(turn, message).await? else {
            return Ok(None);
        };
        Ok(Some(Proposed {
            proposal,
            plan: plan.map(|plan| Box::new((self, Some(plan))) as Box<dyn Job>),
        }))
    }

    fn unplanned(&self) -> Box<dyn Job + '_> {
        Box::new((self, None))
    }

    async fn brought_tools(&self, turn: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        self.tools(turn).await
    }
}

#[async_trait]
impl<S: Skill> Job for (&S, Option<S::Plan>) {
    async fn perform(&self, turn: &mut ActiveTurn<'_>, intent: &Intent) -> Result<Draft> {
        self.0.run(turn, intent, self.1.as_ref()).await
    }
}
