//! What one assistant works with.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::services::Services;
use crate::answer::{ClaimWords, Decider, Findings, Searcher, Words};
use crate::index::{Library, Request, Snapshot};
use crate::settings::Assistant;
use crate::settings::resources::Resources;

pub struct Workspace {
    pub services: Arc<Services>,
    pub assistant: Assistant,
    pub library: Arc<Library>,
    pub searcher: Searcher,
    words: Words,
    pub claim_words: ClaimWords,
    past_searches: OnceLock<Mutex<HashMap<String, Findings>>>,
}

impl Workspace {
    /// Reads config only. The corpus is synced, and models loaded, through `library`.
    pub fn open(services: Arc<Services>, assistant: Assistant) -> Result<Self> {
        let settings = &services.settings;
        Ok(Self {
            library: Library::open(settings, &assistant, services.models.clone())?,
            searcher: Searcher::load(settings, &assistant)?,
            words: Words::load(&settings.resources)?,
            claim_words: ClaimWords::load(&settings.resources)?,
            past_searches: OnceLock::new(),
            services,
            assistant,
        })
    }

    pub fn decider<'a>(&'a self, snapshot: &'a Snapshot) -> Decider<'a> {
        self.searcher.decider(snapshot, &self.words)
    }

    pub fn resources(&self) -> &Resources {
        &self.services.settings.resources
    }

    /// For a batch of work that asks the same few questions again and again.
    pub fn remember_searches(&self) {
        self.past_searches.get_or_init(Mutex::default);
    }

    pub(super) fn search(&self, snapshot: &Snapshot, request: Request) -> Result<Findings> {
        let past = || self.past_searches.get()?.lock().ok();
        if let Some(findings) = past().and_then(|past| past.get(&request.question).cloned()) {
            return Ok(findings);
        }
        let findings = self.searcher.search(snapshot, &request)?;
        past().map(|mut past| past.insert(request.question, findings.clone()));
        Ok(findings)
    }
}
