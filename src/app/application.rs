//! One running copy of the program: its settings, models and user database.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use tokio::runtime::Handle;

use super::desk::Desk;
use crate::agent::Services;
use crate::export;
use crate::llm::Chat;
use crate::memory::Memory;
use crate::models::Models;
use crate::net::http::Http;
use crate::passage::Passage;
use crate::search::{Library, Surroundings};
use crate::settings::{Assistant, Settings};
use crate::turn::Document;
use crate::user::UserId;

pub struct Application {
    pub settings: Arc<Settings>,
    pub(super) http: Http,
    pub(super) models: Arc<Models>,
    /// Opened on first use: a search has no business with the users' database.
    services: OnceLock<Arc<Services>>,
}

impl Application {
    /// Loads no model, and opens no index or database.
    pub fn open(settings: Settings, runtime: Handle) -> Result<Self> {
        let (http, settings) = (Http::new(settings.general.network, runtime), Arc::new(settings));
        let models = Arc::new(Models::new(settings.clone(), http.clone()));
        Ok(Self { settings, http, models, services: OnceLock::new() })
    }

    /// What the user should read at each start.
    pub fn notices(&self) -> Vec<String> {
        let loss = Memory::loss_notice(&self.settings.folders.data);
        self.settings.notices.iter().cloned().chain(loss).collect()
    }

    /// The documents of the assistant that was started with.
    pub fn library(&self) -> Result<Library> {
        Library::open(&self.settings, &self.settings.assistant, self.models.clone())
    }

    /// A passage is shown alone if its file has changed since.
    pub fn surroundings(&self, assistant: &str, passage: &Passage) -> Result<Surroundings> {
        let assistant = self.settings.assistant_named(assistant)?;
        Library::open(&self.settings, &assistant, self.models.clone())?.surroundings(passage)
    }

    /// The assistant that was started with.
    pub fn desk(&self) -> Result<Desk> {
        self.desk_named(&self.settings.assistant.name)
    }

    pub fn desk_named(&self, name: &str) -> Result<Desk> {
        Desk::open(self.services()?.clone(), self.settings.assistant_named(name)?)
    }

    /// A provider's chat model; `None` is the built-in engine.
    pub fn chat(&self, provider: &str, model: Option<&str>) -> Result<Option<Arc<Chat>>> {
        let model = self.settings.providers.chat_model(provider, model)?;
        model.map(|model| Chat::open(model, &self.http).map(Arc::new)).transpose()
    }

    pub fn chosen_chat(&self) -> Result<Option<Arc<Chat>>> {
        self.chat(&self.settings.providers.chosen, None)
    }

    /// Removes a user from every assistant, with all that was learned from their messages.
    pub fn erase(&self, user: &UserId) -> Result<()> {
        let memory = &self.services()?.memory;
        let taught = memory.taught_by(user)?;
        let erased = memory.erase(user);
        for name in taught {
            // A folder that has gone cannot be synced, and its index is of no more use.
            let library = self.settings.assistant_named(&name).and_then(|assistant| {
                Library::open(&self.settings, &assistant, self.models.clone())
            });
            library
                .and_then(|library| library.refresh())
                .unwrap_or_else(|_| Library::remove_indexes(&self.settings, &name));
        }
        erased
    }

    /// Saves to the path typed, else to the working directory, else, if that holds the documents, to the data folder.
    pub fn export(
        &self,
        assistant: &Assistant,
        document: &Document,
        typed: Option<&Path>,
    ) -> Result<PathBuf> {
        let (here, spare) = (Path::new("."), self.settings.folders.data.join("exports/"));
        let default =
            if self.settings.check_output(here, assistant).is_ok() { here } else { &spare };
        let path = export::typed_path(document, typed.unwrap_or(default))?;
        self.settings.check_output(&path, assistant)?;
        export::save_new(document, &path)
    }

    pub fn back_up(&self, target: &Path) -> Result<()> {
        self.services()?.memory.back_up(target)
    }

    /// Returns where the database that it replaced is kept.
    pub fn restore(&self, backup: &Path) -> Result<Option<PathBuf>> {
        Memory::restore(&self.settings.folders.data, backup)
    }

    /// Waits for what turns have left running in the background.
    pub async fn finish(&self) {
        if let Some(services) = self.services.get() {
            services.finish_summaries().await;
        }
    }

    pub(super) fn services(&self) -> Result<&Arc<Services>> {
        if let Some(services) = self.services.get() {
            return Ok(services);
        }
        let opened = Services::open(self.settings.clone(), self.http.clone(), self.models.clone())?;
        Ok(self.services.get_or_init(|| Arc::new(opened)))
    }
}
