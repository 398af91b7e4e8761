//! What all assistants of one process share.

use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Handle;

use super::summary::Summaries;
use crate::llm::Chat;
use crate::memory::Memory;
use crate::models::Models;
use crate::net::http::Http;
use crate::report::{Records, RecordsFile};
use crate::settings::Settings;

pub struct Services {
    pub settings: Arc<Settings>,
    pub http: Http,
    pub models: Arc<Models>,
    pub memory: Memory,
    pub summaries: Summaries,
    records: RecordsFile,
}

impl Services {
    pub fn open(settings: Arc<Settings>, runtime: Handle) -> Result<Arc<Self>> {
        let http = Http::new(settings.general.network, runtime);
        let models = Arc::new(Models::new(settings.clone(), http.clone()));
        Self::with_models(settings, http, models)
    }

    pub(super) fn with_models(
        settings: Arc<Settings>,
        http: Http,
        models: Arc<Models>,
    ) -> Result<Arc<Self>> {
        let memory = Memory::open(&settings.folders.data)?;
        Ok(Arc::new(Self {
            settings,
            http,
            models,
            memory,
            summaries: Summaries::default(),
            records: RecordsFile::default(),
        }))
    }

    /// A provider's chat model; `None` is the built-in engine.
    pub fn chat(&self, provider: &str, model: Option<&str>) -> Result<Option<Arc<Chat>>> {
        let model = self.settings.providers.chat_model(provider, model)?;
        model.map(|model| Chat::open(model, &self.http).map(Arc::new)).transpose()
    }

    pub fn chosen_chat(&self) -> Result<Option<Arc<Chat>>> {
        self.chat(&self.settings.providers.chosen, None)
    }

    /// The usage records as their file now stands, and whether this call read it.
    pub fn records(&self) -> Result<(Arc<Records>, bool)> {
        self.records.current(&self.settings.resources.on_disk(&self.settings.records)?)
    }
}
