//! Flags over environment over the user's YAML over the bundled YAML, validated once.

mod assistant;
mod environment;
mod flags;
mod folder;
mod general;
mod inferences;
mod providers;
mod range;
mod remote;
pub mod resources;
mod retrieval;
pub mod upgrade;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub use assistant::{Assistant, Climate, Routing, SafetyRule};
use directories::ProjectDirs;
pub use environment::Environment;
use environment::Origin;
pub use flags::Flags;
pub use general::{General, MemorySettings, ThemeName, VisitorLimits};
pub use inferences::{ColumnRole, Correction, Inferences};
pub use providers::{ChatModel, HostedModel, Providers};
pub use remote::{Binding, RemoteServer};
use reqwest::Url;
pub use retrieval::{ModelSettings, Pooling, Retrieval, Thresholds};

use crate::audience::{Audience, Viewer};
use crate::files;
use crate::net::{Key, http};
use crate::text::{locale, secrets};
use crate::user::UserId;
use resources::Resources;

pub const SERVE_TOKEN: &str = "ZHISAO_SERVE_TOKEN";
const GENERAL_FILE: &str = "config/settings.yaml";
const RETRIEVAL_FILE: &str = "config/retrieval.yaml";
const ASSISTANTS_FOLDER: &str = "config/assistants";

#[derive(Debug)]
pub struct Settings {
    pub general: General,
    pub retrieval: Retrieval,
    pub providers: Providers,
    pub resources: Resources,
    pub folders: Folders,
    pub user: UserId,
    /// Whether `--user` gave it.
    is_user_named: bool,
    audience: Option<Audience>,
    /// The assistant to start with.
    pub assistant: Assistant,
    /// Whether a flag or a setting says what to open, so that the interface need not ask.
    pub names_desk: bool,
    /// From `--records`, which overrides every assistant's own.
    pub records: Option<PathBuf>,
    pub hub: Url,
    pub weather: WeatherService,
    pub color: bool,
    environment: Environment,
    /// What was corrected or ignored while reading all this.
    pub notices: Vec<String>,
}

#[derive(Debug)]
pub struct Folders {
    pub data: PathBuf,
    pub logs: PathBuf,
    pub models: PathBuf,
}

#[derive(Clone, Debug)]
pub struct WeatherService {
    /// One server for all three routes, in place of Open-Meteo's own hosts.
    pub base_url: Option<Url>,
    pub key: Option<Key>,
}

impl Settings {
    pub fn load(flags: &Flags) -> Result<Self> {
        let (resources, _) = locate(flags)?;
        Self::with_environment(flags, |corpus| Environment::read(&resources.root, corpus))
    }

    #[cfg(any(test, fuzzing))]
    pub fn from_parts(flags: &Flags, environment: &Environment) -> Result<Self> {
        Self::with_environment(flags, |_| Ok(environment.clone()))
    }

    fn with_environment(
        flags: &Flags,
        read_environment: impl FnOnce(&Path) -> Result<Environment>,
    ) -> Result<Self> {
        let (resources, mut folders) = locate(flags)?;
        let upgraded = upgrade::run(&resources)?;
        let general: General = resources.yaml(GENERAL_FILE)?;
        flags.lang.unwrap_or(general.language).choose();
        general.validate().with_context(|| resources.invalid(GENERAL_FILE))?;
        let retrieval: Retrieval = resources.yaml(RETRIEVAL_FILE)?;
        retrieval.validate().with_context(|| resources.invalid(RETRIEVAL_FILE))?;

        // The argument parser misses a conflict between flags on either side of the command.
        ensure!(
            flags.docs.is_none() || flags.assistant.is_none() && flags.corpus.is_none(),
            t!("config.docs_conflict")
        );
        let name = flags.assistant.as_ref().unwrap_or(&general.assistant);
        let mut assistant = match &flags.docs {
            Some(named) => folder::assistant_over(&resources, named)?,
            None => read_assistant(&resources, name)?,
        };
        if let Some(corpus) = &flags.corpus {
            assistant.corpus = path::absolute(corpus)?;
        }
        let environment = &read_environment(&resources.root.join(&assistant.corpus))?;
        let mut notices =
            Vec::from_iter(upgraded.map(|kept| t!("config.upgraded", path = kept.display())));
        let providers = Providers::load(&resources, &general, flags, environment, &mut notices)?;
        let weather_key = "OPEN_METEO_API_KEY";
        let weather_url = environment.url_for_key("ZHISAO_WEATHER_URL", weather_key, &mut notices);
        let weather = WeatherService {
            base_url: weather_url
                .or(general.weather_url.as_deref())
                .map(http::parse_url)
                .transpose()?,
            key: environment.key(weather_key)?,
        };
        if let Some(folder) = environment.get("ZHISAO_MODELS_DIR") {
            folders.models = path::absolute(folder)?;
        }

        let records = flags.records.as_ref().map(path::absolute).transpose()?;
        let names_desk =
            [&flags.docs, &flags.corpus, &flags.records].iter().any(|path| path.is_some())
                || flags.assistant.is_some()
                || resources.sets(GENERAL_FILE, "assistant")
                || resources.sets(&assistant.file, "records")
                || resources.sets(&assistant.file, "corpus");
        Ok(Self {
            names_desk,
            user: flags.user.clone().unwrap_or_else(|| general.user.clone()),
            is_user_named: flags.user.is_some(),
            audience: flags.audience,
            hub: http::parse_url(environment.get("HF_ENDPOINT").unwrap_or(&retrieval.hub))?,
            color: environment.get("NO_COLOR").is_none(),
            environment: environment.clone(),
            general,
            retrieval,
            providers,
            resources,
            folders,
            assistant,
            records,
            weather,
            notices,
        })
    }

    /// A secret from the process or the user's own `.env`, and never from the working directory's.
    pub fn token(&self, variable: &str) -> Result<Option<Key>> {
        let key = self.environment.key(variable)?;
        ensure!(
            self.environment.origin(variable) != Some(Origin::WorkingDirectory),
            t!("config.foreign_token", name = variable)
        );
        Ok(key)
    }

    /// The file in which the user's own keys are kept.
    pub fn key_file(&self) -> PathBuf {
        self.resources.root.join(".env")
    }

    /// Stores a key there, in place of any other for that variable.
    pub fn save_key(&self, variable: &str, key: &Key) -> Result<()> {
        environment::save_key(&self.key_file(), variable, key)
    }

    /// A message with any key masked: one that is set here, or one that looks like a key.
    pub fn without_keys(&self, message: &str) -> String {
        let masked = secrets::without_keys(message).into_owned();
        self.environment.secrets().fold(masked, |masked, key| masked.replace(key, secrets::MASK))
    }

    /// The folders that this program writes. One may lie inside a documents folder, and is no part of it.
    pub fn own_folders(&self) -> [&Path; 4] {
        let Folders { data, logs, models } = &self.folders;
        [&self.resources.root, data, logs, models]
    }

    /// Refuses to write into a documents folder, where an export would be indexed and given to customers.
    pub fn check_output(&self, path: &Path, assistant: &Assistant) -> Result<()> {
        let corpus = self.resources.root.join(&assistant.corpus);
        let is_own = |own: &&Path| files::is_within(path, own) && !files::is_within(&corpus, own);
        let is_document = files::is_within(path, &corpus) && !self.own_folders().iter().any(is_own);
        ensure!(!is_document, t!("export.in_documents", path = path.display()));
        Ok(())
    }

    /// Whether a variable holds a key that this program itself uses.
    pub fn is_own_secret(&self, variable: &str) -> bool {
        let is_presets = |name| {
            self.providers
                .preset(name)
                .is_ok_and(|preset| preset.key_variable.as_deref() == Some(variable))
        };
        ["ZHISAO_API_KEY", "OPEN_METEO_API_KEY", SERVE_TOKEN].contains(&variable)
            || self.providers.names().any(is_presets)
            || self
                .assistant
                .mcp
                .values()
                .any(|mcp| mcp.token_variable.as_deref() == Some(variable))
    }

    /// Any assistant by name. `--corpus` applies only to the one that was started with.
    pub fn assistant_named(&self, name: &str) -> Result<Assistant> {
        if name == self.assistant.name { Ok(self.assistant.clone()) } else { self.reread(name) }
    }

    /// An assistant as its files now stand.
    pub fn reread(&self, name: &str) -> Result<Assistant> {
        match name.strip_prefix(folder::NAME_PREFIX) {
            Some(path) => self.folder_assistant(path.as_ref()),
            None => read_assistant(&self.resources, name),
        }
    }

    /// The name by which a folder's assistant is opened.
    pub fn folder_name(folder: &Path) -> String {
        format!("{}{}", folder::NAME_PREFIX, folder.display())
    }

    pub fn folder_assistant(&self, folder: &Path) -> Result<Assistant> {
        folder::assistant_over(&self.resources, folder)
    }

    /// The usage records that were named for an assistant, if any.
    pub fn records_of(&self, assistant: &Assistant) -> Option<PathBuf> {
        let named = self.records.as_ref().or(assistant.records.as_ref());
        named.map(|path| self.resources.root.join(path))
    }

    /// Who a command's answers are for: `--audience`, or else the command's own default.
    /// `named` is the id that the caller gave with this message.
    pub fn viewer(&self, default: Audience, named: Option<&UserId>) -> Viewer {
        match self.audience.unwrap_or(default) {
            Audience::Staff => Viewer::Staff,
            Audience::Customer => Viewer::Customer(named.or(self.named_user()).cloned()),
        }
    }

    pub fn named_user(&self) -> Option<&UserId> {
        self.is_user_named.then_some(&self.user)
    }

    pub fn assistant_names(&self) -> Vec<String> {
        let folder = self.assistant.is_folder.then(|| self.assistant.name.clone());
        folder.into_iter().chain(self.resources.yaml_names(ASSISTANTS_FOLDER)).collect()
    }
}

/// Where the user's files are. Needs no config, so it works when the config is broken.
pub fn locate(flags: &Flags) -> Result<(Resources, Folders)> {
    let platform = ProjectDirs::from("", "", "zhisao");
    let home = flags.home.as_ref().map(path::absolute).transpose()?;
    let (root, data, logs) = match (home, &platform) {
        (Some(home), _) => (home.clone(), home.join("data"), home.join("logs")),
        (None, Some(platform)) => {
            let data = platform.data_local_dir();
            (platform.config_dir().to_owned(), data.to_owned(), data.join("logs"))
        }
        (None, None) => bail!(t!("config.no_home")),
    };
    let models = platform.as_ref().map_or(data.as_path(), ProjectDirs::cache_dir).join("models");
    Ok((Resources { root, unpacked: data.join("bundled") }, Folders { data, logs, models }))
}

fn read_assistant(resources: &Resources, name: &str) -> Result<Assistant> {
    let known = resources.yaml_names(ASSISTANTS_FOLDER);
    if !known.contains(name) {
        bail!(t!("config.unknown_assistant", name = name, known = locale::list(known)));
    }
    Assistant::read(resources, name, &format!("{ASSISTANTS_FOLDER}/{name}.yaml"))
}

#[cfg(test)]
mod tests;
