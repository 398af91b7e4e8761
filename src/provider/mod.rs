//! Talking to an OpenAI-compatible server: what chat, hosted embedding and reranking share.

mod failure;
mod transport;

use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};
pub use failure::{Failure, Fault};
use reqwest::Url;
pub use transport::Connection;

use crate::http::Network;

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

/// Counts the tries of one request and says how long to wait between them.
pub struct Retries {
    network: Network,
    pub made: u32,
}

impl Retries {
    pub fn new(network: Network) -> Self {
        Self { network, made: 0 }
    }

    /// The wait before trying again, or the failure back if that is pointless.
    pub fn after(&mut self, failure: Failure) -> Result<Duration, Failure> {
        self.made += 1;
        let wait = self.network.backoff(self.made, failure.retry_after);
        tracing::warn!(fault = ?failure.fault, attempt = self.made, "provider request failed");
        wait.filter(|_| failure.fault.is_passing()).ok_or(failure)
    }

    /// Repeats a request that shows nothing until it succeeds.
    pub async fn run<T, F>(mut self, request: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        loop {
            match request().await {
                Ok(reply) => return Ok(reply),
                Err(failure) => tokio::time::sleep(self.after(failure)?).await,
            }
        }
    }
}
