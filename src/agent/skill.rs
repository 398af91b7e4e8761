//! The trait behind every ability beyond search and small talk.

use std::any::Any;

use anyhow::Result;
use async_trait::async_trait;

use super::active::ActiveTurn;
use super::model::Request;
use super::route::{Reading, Route};
use super::tool::AnyTool;
use super::workspace::Workspace;
use crate::llm::Reply;
use crate::memory::{Memory, Owner};
use crate::turn::{Intent, Turn};

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Handled {
    Yes,
    /// The next skill is asked, and in the end the agent itself.
    No,
}

/// The methods stand in the order in which a turn calls them.
#[async_trait]
pub trait Skill: Any + Send + Sync {
    /// An assistant gets those that its file lists.
    fn tools(&self) -> Vec<Box<dyn AnyTool>> {
        Vec::new()
    }

    /// Those that are served elsewhere, and known only once their server has been asked.
    async fn remote_tools(&self, _turn: &mut ActiveTurn<'_>) -> Vec<Box<dyn AnyTool>> {
        Vec::new()
    }

    /// Those that it can carry out for this assistant. The router learns no others.
    fn intents(&self) -> Vec<Intent>;

    /// What folded text is about, beyond the assistant's `subjects`.
    fn subjects_in(&self, _folded: &str) -> Vec<String> {
        Vec::new()
    }

    /// The message's intent, if a rule of this skill decides it.
    fn claim(&self, _reading: &Reading) -> Option<Intent> {
        None
    }

    /// Takes in what the message states, whichever engine will answer it.
    async fn listen(&self, _turn: &mut ActiveTurn<'_>, _route: &mut Route) -> Result<()> {
        Ok(())
    }

    /// Whether code runs this intent's steps even where a chat model would choose them.
    fn needs_no_tools_for(&self, _intent: &Intent) -> bool {
        false
    }

    /// Runs an intent's steps, when no chat model is choosing them.
    async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Handled>;

    /// Comes before each request to a chat model that is choosing tools.
    async fn before_request(
        &self,
        _turn: &mut ActiveTurn<'_>,
        _request: &mut Request,
    ) -> Result<()> {
        Ok(())
    }

    /// Comes after that model's last reply.
    async fn after_reply(
        &self,
        _turn: &mut ActiveTurn<'_>,
        _request: &Request,
        _reply: &Reply,
    ) -> Result<()> {
        Ok(())
    }

    /// Undoes what a turn stored, because its message is being replaced.
    fn take_back(&self, _memory: &Memory, _owner: &Owner, _turn: &Turn) -> Result<()> {
        Ok(())
    }

    /// For `doctor`: the name of a part, and what trying it showed.
    fn check(&self, _workspace: &Workspace) -> Option<(String, Result<String>)> {
        None
    }
}
