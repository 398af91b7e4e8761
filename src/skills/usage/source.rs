//! One assistant's records, with the rules that they are read by.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::records::{Records, RecordsFile};
use super::rules::Rules;
use crate::agent::{ActiveTurn, Workspace};
use crate::knowledge::Columns;
use crate::turn::Event;

const PROBLEMS_SHOWN: usize = 20;

pub struct Source {
    /// As `Resources::on_disk` takes it.
    path: PathBuf,
    pub rules: Rules,
    file: RecordsFile,
}

impl Source {
    pub fn new(workspace: &Workspace, path: PathBuf) -> Result<Self> {
        let rules = Rules::load(workspace.resources(), &workspace.assistant)?;
        Ok(Self { path, rules, file: RecordsFile::default() })
    }

    /// The records as their file now stands, and whether this call read it.
    pub fn current(&self, workspace: &Workspace) -> Result<(Arc<Records>, bool)> {
        let resources = workspace.resources();
        let roles = Columns::load(resources, &workspace.assistant.corrections)?;
        self.file.current(&resources.on_disk(&self.path)?, &self.rules, &roles)
    }

    /// The same within a turn, which is told of any rows that were left out.
    pub async fn read(self: &Arc<Self>, turn: &mut ActiveTurn<'_>) -> Result<Arc<Records>> {
        let source = self.clone();
        let (records, is_fresh) = turn.blocking(move |workspace| source.current(workspace)).await?;
        if is_fresh {
            let unlisted = records.problems.len().saturating_sub(PROBLEMS_SHOWN);
            let rest = (unlisted > 0).then(|| t!("records.more_problems", count = unlisted));
            for notice in records.problems.iter().take(PROBLEMS_SHOWN).cloned().chain(rest) {
                turn.emit(Event::Notice(notice));
            }
        }
        Ok(records)
    }
}
