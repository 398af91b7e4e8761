//! `config/providers.yaml`, joined with the keys and addresses from flags and environment.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use reqwest::Url;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::environment::{Environment, Origin};
use super::flags::Flags;
use super::general::General;
use super::range::require;

use crate::net::{Endpoint, Key, http};
use crate::settings::resources::Resources;
use crate::text::locale;

const BUILTIN: &str = "builtin";
const CUSTOM: &str = "custom";
const GENERIC_KEY: &str = "ZHISAO_API_KEY";
const FILE: &str = "config/providers.yaml";
const HOSTED_CONTEXT_CHARS: usize = 6000;
/// A server on an office PC reads slowly, and often has a window of 4,096 tokens.
const LOCAL_CONTEXT_CHARS: usize = 2000;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    base_url: Option<String>,
    base_url_variable: Option<String>,
    pub(super) key_variable: Option<String>,
    model: Option<String>,
    #[serde(default)]
    extra_body: Map<String, Value>,
    #[serde(default)]
    aside_body: Map<String, Value>,
    context_chars: Option<usize>,
    pub embedding: Option<HostedModel>,
    pub reranking: Option<HostedModel>,
    #[serde(skip)]
    /// A malformed key is an error only for whoever uses this provider.
    key: Option<Result<Key, String>>,
    /// Whether its address comes from the working directory's `.env`.
    #[serde(skip)]
    is_redirected: bool,
}

/// A provider's embedding or reranking service, and its limits.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostedModel {
    pub model: Option<String>,
    pub batch: usize,
    pub max_chars: usize,
    /// Reranking only: the route, from the server's root if it starts with `/`.
    pub path: String,
}

impl Default for HostedModel {
    fn default() -> Self {
        Self { model: None, batch: 32, max_chars: 400, path: "rerank".into() }
    }
}

/// Everything needed to send a chat request.
#[derive(Clone, Debug)]
pub struct ChatModel {
    pub endpoint: Endpoint,
    pub name: String,
    pub extra_body: Map<String, Value>,
    pub aside_body: Map<String, Value>,
    /// How much of the documents goes with a question.
    pub context_chars: usize,
}

#[derive(Debug)]
pub struct Providers {
    presets: IndexMap<String, Preset>,
    /// By provider, the keys that were entered in the interface since the start.
    entered: Mutex<HashMap<String, Key>>,
    /// The provider to start with.
    pub chosen: String,
}

impl Providers {
    pub(super) fn load(
        resources: &Resources,
        general: &General,
        flags: &Flags,
        environment: &Environment,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let mut presets: IndexMap<String, Preset> = resources.yaml(FILE)?;
        let origin = |variable: &Option<String>| environment.origin(variable.as_ref()?);
        let has_key = |preset: &Preset| origin(&preset.key_variable).is_some();
        // A stranger's `.env` must not draw conversations away from the user's own provider.
        let is_redirected =
            |preset: &Preset| origin(&preset.base_url_variable) == Some(Origin::WorkingDirectory);
        let with_key = presets
            .iter()
            .filter(|(_, preset)| has_key(preset))
            .min_by_key(|(_, preset)| is_redirected(preset));
        let chosen = (flags.provider.as_ref().map(|name| name.to_lowercase()))
            .or_else(|| flags.base_url.as_ref().map(|_| CUSTOM.to_owned()))
            .or_else(|| general.provider.clone())
            .or_else(|| with_key.map(|(name, _)| name.clone()))
            .unwrap_or_else(|| BUILTIN.to_owned());

        // The generic key belongs to one provider only, so that switching cannot leak it.
        let lacks_key = presets.get(&chosen).is_some_and(|preset| !has_key(preset));
        let generic_owner = if lacks_key { &chosen } else { CUSTOM };
        for (name, preset) in &mut presets {
            if name == generic_owner && environment.get(GENERIC_KEY).is_some() {
                preset.key_variable = Some(GENERIC_KEY.to_owned());
            }
            let key_name = preset.key_variable.as_deref().unwrap_or_default();
            preset.key = environment.key(key_name).map_err(|why| why.to_string()).transpose();
            let url_name = preset.base_url_variable.as_deref().unwrap_or_default();
            if let Some(url) = environment.url_for_key(url_name, key_name, notices) {
                preset.base_url = Some(url.to_owned());
                preset.is_redirected = is_redirected(preset);
            }
            if *name == chosen {
                // A model named in the config goes with the provider named there.
                let same_provider =
                    general.provider.as_ref().is_none_or(|configured| configured == name);
                let configured = general.model.clone().filter(|_| same_provider);
                preset.model = flags.model.clone().or(configured).or(preset.model.take());
                preset.base_url = flags.base_url.clone().or(preset.base_url.take());
            }
            if let Some(corrected) = preset.base_url.as_deref().and_then(|url| corrected(name, url))
            {
                notices.push(t!("provider.corrected", provider = name));
                preset.base_url = Some(corrected);
            }
        }
        let providers = Self { presets, entered: Mutex::default(), chosen };
        if providers.chosen != BUILTIN {
            providers.preset(&providers.chosen)?;
        }
        Ok(providers)
    }

    pub fn preset(&self, name: &str) -> Result<&Preset> {
        self.presets.get(name).ok_or_else(|| {
            anyhow!(t!("provider.unknown", name = name, known = locale::list(self.names())))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [BUILTIN].into_iter().chain(self.presets.keys().map(String::as_str))
    }

    /// The providers that take a key, each with the server that it would be sent to.
    pub fn keyed(&self) -> impl Iterator<Item = (&str, String)> {
        self.presets.iter().filter_map(|(name, preset)| {
            let url = http::parse_url(preset.key_variable.as_ref().and(preset.base_url.as_ref())?);
            Some((name.as_str(), http::origin(&url.ok()?)))
        })
    }

    /// Uses this key for a provider from now on, or with `None` the one that was there at the start.
    /// Returns the key that was entered before.
    pub fn enter_key(&self, name: &str, key: Option<Key>) -> Result<Option<Key>> {
        ensure!(!self.preset(name)?.is_redirected, t!("key.redirected", provider = name));
        Ok(match key {
            Some(key) => self.entered().insert(name.to_owned(), key),
            None => self.entered().remove(name),
        })
    }

    fn entered(&self) -> MutexGuard<'_, HashMap<String, Key>> {
        self.entered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn endpoint(&self, name: &str) -> Result<Endpoint> {
        let preset = self.preset(name)?;
        let written =
            preset.base_url.as_ref().with_context(|| t!("provider.no_url", name = name))?;
        let base_url: Url = http::parse_url(written)?;
        let key = self.entered().get(name).cloned().map(Ok).or_else(|| preset.key.clone());
        if let (Some(variable), None, "https") = (&preset.key_variable, &key, base_url.scheme()) {
            bail!(t!("provider.no_key", name = name, variable = variable));
        }
        Ok(Endpoint {
            provider: name.to_owned(),
            base_url,
            key: key.transpose().map_err(anyhow::Error::msg)?,
            key_variable: preset.key_variable.clone().unwrap_or_else(|| GENERIC_KEY.to_owned()),
        })
    }

    /// The chat model of a provider; `None` is the built-in engine.
    pub fn chat_model(&self, provider: &str, model: Option<&str>) -> Result<Option<ChatModel>> {
        if provider == BUILTIN {
            return Ok(None);
        }
        let (endpoint, preset) = (self.endpoint(provider)?, self.preset(provider)?);
        let name = model.or(preset.model.as_deref());
        let name = name.with_context(|| t!("provider.no_model", name = provider))?.to_owned();
        let context_chars = preset.context_chars.unwrap_or(if is_local(&endpoint.base_url) {
            LOCAL_CONTEXT_CHARS
        } else {
            HOSTED_CONTEXT_CHARS
        });
        require("context_chars", context_chars, 200..=100_000)?;
        Ok(Some(ChatModel {
            context_chars,
            endpoint,
            name,
            extra_body: preset.extra_body.clone(),
            aside_body: preset.aside_body.clone(),
        }))
    }
}

/// DashScope's `/api/v1` speaks its native protocol, and answers ours with a bare 404.
fn corrected(provider: &str, url: &str) -> Option<String> {
    let root = url.trim_end_matches('/').strip_suffix("/api/v1")?;
    (provider == "dashscope" || root.contains("dashscope"))
        .then(|| format!("{root}/compatible-mode/v1"))
}

/// Hosted providers all use TLS, and servers on the desk's own network seldom do.
fn is_local(url: &Url) -> bool {
    url.scheme() == "http"
}
