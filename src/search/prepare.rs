//! Getting a library ready for one method of search.

use anyhow::Result;

use super::library::Library;
use super::request::{Findings, Method, Request};
use super::sync::{IfBusy, Inventory};
use crate::models;
use crate::progress::{OnProgress, Progress};
use crate::text::words;

impl Library {
    pub fn search(&self, request: &Request) -> Result<Findings> {
        self.search_once(request).or_else(|error| {
            self.repair(error, &|_| {})?;
            self.refresh()?;
            let mut findings = self.search_once(request)?;
            findings.warnings.push(t!("index.damaged"));
            Ok(findings)
        })
    }

    /// Takes in what was just taught, with whichever models have loaded.
    pub fn refresh(&self) -> Result<()> {
        self.sync_text(IfBusy::Wait, &|_| {})?;
        self.sync_vectors(IfBusy::Proceed, &|_| {}).map(drop)
    }

    /// Syncs the corpus and loads what `method` needs.
    pub fn prepare(&self, method: Method, if_busy: IfBusy, progress: OnProgress) -> Result<()> {
        words::load_ahead();
        if let Some(warning) = self.sync_text(if_busy, progress)?.and_then(|all| all.warning()) {
            progress(Progress::Notice(warning));
        }
        match method {
            Method::Keyword => return Ok(()),
            Method::Vector | Method::Hybrid => self.models.load_embedder(progress),
            Method::Rerank => self.models.load(progress),
        }
        // Keywords still answer when a hosted embedder is down.
        if let Err(error) = self.sync_vectors(if_busy, progress) {
            progress(Progress::Notice(models::no_embedder(&error)));
        }
        Ok(())
    }

    /// Syncs everything now, trying again the files that failed. Also gives the count of new vectors.
    pub fn reindex(&self, progress: OnProgress) -> Result<(Inventory, Result<usize>)> {
        let checked = self.index.store().check();
        checked.or_else(|error| self.repair(error, progress))?;
        self.forget_failures(progress)?;
        let inventory = self.sync_text(IfBusy::Wait, progress)?.unwrap_or_default();
        self.models.load_embedder(progress);
        Ok((inventory, self.sync_vectors(IfBusy::Wait, progress)))
    }
}
