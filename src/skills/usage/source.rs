//! One assistant's records, with the rules that they are read by.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::records::{Records, RecordsFile};
use super::rules::Rules;
use crate::agent::{ActiveTurn, Workspace};
use crate::audience::Viewer;
use crate::knowledge::Columns;
use crate::settings::resources::SAMPLE_RECORDS;
use crate::turn::Event;

const PROBLEMS_SHOWN: usize = 20;

pub struct Source {
    /// `None` for the samples.
    path: Option<PathBuf>,
    pub rules: Rules,
    file: RecordsFile,
}

impl Source {
    pub fn new(workspace: &Workspace, path: Option<PathBuf>) -> Result<Self> {
        let rules = Rules::load(workspace.resources(), &workspace.assistant)?;
        Ok(Self { path, rules, file: RecordsFile::default() })
    }

    /// The records as their file now stands, and whether this call read it.
    pub fn current(&self, workspace: &Workspace) -> Result<(Arc<Records>, bool)> {
        let resources = workspace.resources();
        let roles = Columns::load(resources, &workspace.assistant.corrections)?;
        self.file.current(
            &resources.on_disk(self.path.as_deref().unwrap_or(SAMPLE_RECORDS.as_ref()))?,
            &self.rules,
            &roles,
        )
    }

    /// The same within a turn. Only staff are told what is wrong with the file, which may quote any row.
    pub async fn read(self: &Arc<Self>, turn: &mut ActiveTurn<'_>) -> Result<Arc<Records>> {
        let (source, viewer) = (self.clone(), &turn.session.viewer.clone());
        let is_sample =
            self.path.is_none() && !turn.resources().is_edited(SAMPLE_RECORDS).unwrap_or(true);
        ensure!(*viewer != Viewer::Customer(None) || is_sample, t!("records.needs_user"));
        let read = turn.blocking(move |workspace, _| source.current(workspace)).await;
        if *viewer != Viewer::Staff {
            return read
                .map(|(records, _)| records)
                .map_err(|_| anyhow!(t!("records.unavailable")));
        }
        let (records, is_fresh) = read?;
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
