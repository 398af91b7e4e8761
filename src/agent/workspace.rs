//! What one assistant works with.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::services::Services;
use super::words::Words;
use crate::answer::{self, Advisor};
use crate::search::{Findings, Library, Request, Snapshot};
use crate::settings::Assistant;
use crate::settings::resources::Resources;

pub struct Workspace {
    pub services: Arc<Services>,
    pub assistant: Assistant,
    pub library: Arc<Library>,
    pub(super) words: Words,
    answer_words: answer::Words,
    past_searches: OnceLock<Mutex<HashMap<String, Findings>>>,
}

impl Workspace {
    /// Reads config only. The corpus is synced, and models loaded, through `library`.
    pub fn open(services: Arc<Services>, assistant: Assistant) -> Result<Self> {
        let library = Library::open(&services.settings, &assistant, services.models.clone())?;
        let words = Words::load(&services.settings.resources)?;
        let answer_words = answer::Words::load(&services.settings.resources)?;
        Ok(Self {
            services,
            assistant,
            library,
            words,
            answer_words,
            past_searches: OnceLock::new(),
        })
    }

    pub fn advisor<'a>(&'a self, snapshot: &'a Snapshot) -> Advisor<'a> {
        Advisor { snapshot, words: &self.answer_words }
    }

    pub fn is_small_talk(&self, message: &str) -> bool {
        self.words.is_small_talk(&crate::text::fold(message))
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
        let findings = snapshot.search(&request)?;
        past().map(|mut past| past.insert(request.question, findings.clone()));
        Ok(findings)
    }
}
