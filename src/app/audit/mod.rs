//! Finds what an edit has done: past questions whose answer has changed, and entries that disagree.

mod changes;
mod conflicts;

use anyhow::Result;
pub use changes::{Changed, Reach};
pub use conflicts::Conflict;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::agent::Agent;
use crate::audience::Viewer;
use crate::progress::OnProgress;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Audit {
    pub changed: Vec<Changed>,
    pub conflicts: Vec<Conflict>,
}

impl Audit {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.conflicts.is_empty()
    }
}

pub struct Auditor<'a>(pub(super) &'a Agent);

impl Auditor<'_> {
    /// No chat model is asked. Once cancelled, it returns what it has.
    pub fn run(
        &self,
        reach: Reach,
        cancel: &CancellationToken,
        progress: OnProgress,
    ) -> Result<Audit> {
        let snapshot = self.0.workspace.library.snapshot(Viewer::Staff)?;
        let entries = snapshot.entries_in_force()?;
        Ok(Audit {
            changed: changes::find(self.0, &snapshot, &entries, reach, cancel, progress)?,
            conflicts: conflicts::find(&self.0.workspace, snapshot, entries, cancel, progress)?,
        })
    }

    /// Later audits pass over these, until an answer or an entry changes again.
    pub fn accept(&self, audit: &Audit) -> Result<()> {
        let answers: Vec<_> = audit.changed.iter().flat_map(Changed::answers).collect();
        let hashes: Vec<String> = audit.conflicts.iter().map(Conflict::hash).collect();
        let workspace = &self.0.workspace;
        workspace.services.memory.accept(&workspace.assistant.desk, &answers, &hashes)
    }
}
