//! A desk's entries as they will be answered.

use anyhow::Result;

use crate::agent::Agent;
use crate::answer;
use crate::audience::Viewer;
use crate::index::{InForce, Request};
use crate::text::markdown;

const FOUND_COUNT: usize = 10;

pub struct Browser<'a>(pub(super) &'a Agent);

impl Browser<'_> {
    /// In order of file and place.
    pub fn entries(&self) -> Result<Vec<InForce>> {
        self.0.workspace.library.snapshot(Viewer::Staff)?.entries_in_force()
    }

    /// The closest first.
    pub fn search(&self, question: &str) -> Result<Vec<InForce>> {
        let (workspace, request) = (&self.0.workspace, Request::new(question));
        let snapshot = workspace.library.snapshot(Viewer::Staff)?;
        let ranking = workspace.searcher.search(&snapshot, &request)?.ranking;
        let found = ranking.shown().take(FOUND_COUNT).map(|found| InForce {
            entry: found.entry.clone(),
            scopes: ranking.catalog.names(ranking.catalog.labels(found.id)),
        });
        Ok(found.collect())
    }

    /// The built-in engine's reply to a customer who opens with this question. Nothing is saved.
    pub fn customers_reply(&self, question: &str) -> Result<String> {
        let snapshot = self.0.workspace.library.snapshot(Viewer::Customer(None))?;
        let verdict = self.0.conclude_aside(&snapshot, question, &[], &[])?.verdict;
        Ok(markdown::to_plain(&answer::say(&verdict, false, &mut |_| 1).join("\n\n")))
    }
}
