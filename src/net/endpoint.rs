//! Where a provider is, and the key to it.

use std::fmt;

use anyhow::{Result, ensure};
use reqwest::Url;

/// An API key. It has no `Display`, and its `Debug` hides it.
#[derive(Clone, Eq, PartialEq)]
pub struct Key(String);

impl Key {
    pub fn new(variable: &str, value: &str) -> Result<Self> {
        let value = value.trim();
        ensure!(
            value.chars().all(|c| c.is_ascii_graphic()),
            t!("provider.bad_key", name = variable)
        );
        Ok(Self(value.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Servers quote a refused key back in their error text.
    pub fn hide_in(&self, text: &str) -> String {
        text.replace(&self.0, "***")
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(***)")
    }
}

/// A server together with the only key that may be sent to it.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub provider: String,
    pub base_url: Url,
    pub key: Option<Key>,
    /// The variable to name when the key is missing or refused.
    pub key_variable: String,
}
