//! One running copy of the program: its settings, models and user database.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;
use tokio::runtime::Handle;

use super::courier::Courier;
use super::desk::Desk;
use super::identity::Registry;
use super::reception::Reception;
use crate::agent::Services;
use crate::answer::Searcher;
use crate::audience::Audience;
use crate::export;
use crate::index::{self, Library, Surroundings};
use crate::llm::Chat;
use crate::memory::Memory;
use crate::models::Models;
use crate::net::http::Http;
use crate::passage::Passage;
use crate::settings::{Assistant, Settings};
use crate::turn::Document;
use crate::user::UserId;

pub struct Application {
    pub settings: Arc<Settings>,
    pub(super) http: Http,
    pub(super) models: Arc<Models>,
    /// Opened on first use: a search has no business with the users' database.
    services: OnceLock<Arc<Services>>,
    /// By each folder's assistant, its desk's name and what to tell the user about that.
    identities: Mutex<HashMap<String, (String, Option<String>)>>,
}

impl Application {
    /// Loads no model, and opens no index or database.
    pub fn open(settings: Settings, runtime: Handle) -> Result<Self> {
        let (http, settings) = (Http::new(settings.general.network, runtime), Arc::new(settings));
        let models = Arc::new(Models::new(settings.clone(), http.clone()));
        Ok(Self { settings, http, models, services: OnceLock::new(), identities: Mutex::default() })
    }

    /// What the user should read at each start.
    pub fn notices_about(&self, assistant: &Assistant) -> Vec<String> {
        let loss = Memory::loss_notice(&self.settings.folders.data);
        let own = self.settings.notices.iter().cloned();
        own.chain(loss).chain(self.identity_notice(assistant)).collect()
    }

    /// How a folder's desk was chosen, if that was not plain.
    pub fn identity_notice(&self, assistant: &Assistant) -> Option<String> {
        self.identify(assistant).ok()?.1
    }

    /// The documents of the assistant that was started with.
    pub fn library(&self) -> Result<Arc<Library>> {
        self.library_named(&self.settings.assistant.name)
    }

    pub fn searcher(&self) -> Result<Searcher> {
        Searcher::load(&self.settings, &self.settings.assistant)
    }

    /// A passage is shown alone if its file has changed since.
    pub fn surroundings(&self, assistant: &str, passage: &Passage) -> Result<Surroundings> {
        self.library_named(assistant)?
            .snapshot(self.settings.viewer(Audience::Staff, None))?
            .surroundings(passage)
    }

    /// The assistant that was started with.
    pub fn desk(&self) -> Result<Desk> {
        self.desk_named(&self.settings.assistant.name)
    }

    pub fn desk_named(&self, name: &str) -> Result<Desk> {
        let (services, assistant) =
            (self.services()?.clone(), self.settings.assistant_named(name)?);
        Desk::open(services, Assistant { desk: self.identify(&assistant)?.0, ..assistant })
    }

    pub fn registry(&self) -> Result<Registry<'_>> {
        Ok(Registry { settings: &self.settings, memory: &self.services()?.memory })
    }

    /// A provider's chat model; `None` is the built-in engine.
    pub fn chat(&self, provider: &str, model: Option<&str>) -> Result<Option<Arc<Chat>>> {
        let model = self.settings.providers.chat_model(provider, model)?;
        model.map(|model| Chat::open(model, &self.http).map(Arc::new)).transpose()
    }

    pub fn chosen_chat(&self) -> Result<Option<Arc<Chat>>> {
        self.chat(&self.settings.providers.chosen, None)
    }

    /// For a front end whose users have no staff beside them. `tell` is told when a note does not get through.
    pub fn courier(&self, tell: impl Fn(String) + Send + Sync + 'static) -> Result<Arc<Courier>> {
        Courier::start(self.services()?.clone(), tell)
    }

    pub fn reception(&self) -> Result<Reception> {
        Ok(Reception::new(self.services()?.clone(), self.chosen_chat()?))
    }

    /// Removes a user from every assistant, with all that was learned from their messages.
    pub fn erase(&self, user: &UserId) -> Result<()> {
        let memory = &self.services()?.memory;
        let erased = memory.erase(user);
        erased.and(index::scrub_indexes(&self.settings, memory, |name| self.library_named(name)))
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

    fn library_named(&self, name: &str) -> Result<Arc<Library>> {
        let assistant = self.settings.assistant_named(name)?;
        // A search goes on without a users' database that cannot be read, and so with no desk's lessons.
        let desk = self.identify(&assistant).map_or_else(|_| format!("{name}#0"), |(desk, _)| desk);
        Library::open(&self.settings, &Assistant { desk, ..assistant }, self.models.clone())
    }

    fn identify(&self, assistant: &Assistant) -> Result<(String, Option<String>)> {
        let mut identities = self.identities.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = identities.get(&assistant.name) {
            return Ok(known.clone());
        }
        let memory = assistant
            .is_folder
            .then(|| Memory::open_existing(&self.settings.folders.data))
            .transpose()?
            .flatten();
        let identity = match &memory {
            Some(memory) => Registry { settings: &self.settings, memory }.identify(assistant)?,
            None => (assistant.name.clone(), None),
        };
        Ok(identities.entry(assistant.name.clone()).or_insert(identity).clone())
    }

    pub(super) fn services(&self) -> Result<&Arc<Services>> {
        if let Some(services) = self.services.get() {
            return Ok(services);
        }
        let opened = Services::open(self.settings.clone(), self.http.clone(), self.models.clone())?;
        Ok(self.services.get_or_init(|| Arc::new(opened)))
    }
}
