//! The one way onto the network: system certificates, proxies, timeouts and retries.

use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, Url};
use serde::Deserialize;
use tokio::runtime::Handle;

/// A server that asks for a longer wait is treated as down: nobody sits through more.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    pub connect_timeout_seconds: u64,
    pub stall_timeout_seconds: u64,
    pub retries: u32,
}

impl Network {
    pub fn stall_timeout(&self) -> Duration {
        Duration::from_secs(self.stall_timeout_seconds)
    }

    /// How long to wait before retry number `retry` (from 1), or `None` to give up.
    pub fn backoff(&self, retry: u32, server_asked: Option<Duration>) -> Option<Duration> {
        let doubling = Duration::from_millis(500 << retry.min(6));
        let wait = server_asked.unwrap_or(doubling);
        (retry <= self.retries && wait <= LONGEST_WAIT).then_some(wait)
    }
}

/// Clients are built on first use, since loading the system's certificates takes time.
#[derive(Clone)]
pub struct Http {
    pub network: Network,
    runtime: Handle,
    remote: Arc<OnceLock<Client>>,
}

impl Http {
    pub fn new(network: Network, runtime: Handle) -> Self {
        // Fails only if it has been done before.
        #[expect(deprecated, reason = "the post-quantum provider is a far larger C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Self { network, runtime, remote: Arc::default() }
    }

    /// For a server that may be silent for this long.
    pub fn waiting_for(&self, stall_timeout_seconds: u64) -> Self {
        Self::new(Network { stall_timeout_seconds, ..self.network }, self.runtime.clone())
    }

    pub fn client_for(&self, url: &Url) -> Result<Client> {
        let builder = Client::builder()
            .user_agent(concat!("zhisao/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(self.network.connect_timeout_seconds))
            // A little later than a chat stream's own timeout, which can say more about the cause.
            .read_timeout(self.network.stall_timeout() + Duration::from_secs(2));
        if is_loopback(url) {
            // A proxy cannot reach this machine's own servers, and plain HTTP needs no roots.
            let builder = if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
            return Ok(builder.no_proxy().build()?);
        }
        if let Some(client) = self.remote.get() {
            return Ok(client.clone());
        }
        let client = builder.build()?;
        Ok(self.remote.get_or_init(|| client).clone())
    }

    pub fn spawn(&self, requests: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(requests);
    }

    /// Runs a request from a thread that is allowed to block.
    pub fn block_on<T>(&self, request: impl Future<Output = T>) -> T {
        self.runtime.block_on(request)
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
}

pub fn parse_url(written: &str) -> Result<Url> {
    let url =
        Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| anyhow!(t!("http.bad_url", url = written)))
}

/// `base` with `path` added to the end of its own path.
pub fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!(
        "{}/{}",
        base.path().trim_end_matches('/'),
        path.trim_start_matches('/')
    ));
    url
}

/// Scheme, host and port: enough to recognise a server, and free of credentials.
pub fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// The innermost cause of a failed request. The outer ones repeat the URL, which may hold a key.
pub fn cause(error: reqwest::Error) -> String {
    anyhow::Error::from(error.without_url()).root_cause().to_string()
}

pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |value: f64| Duration::try_from_secs_f64(value).ok();
    if let Some(milliseconds) = header("retry-after-ms").and_then(|ms| ms.parse::<f64>().ok()) {
        return seconds(milliseconds / 1000.0);
    }
    let value = header(RETRY_AFTER.as_str())?;
    value.parse().ok().and_then(seconds).or_else(|| {
        let at = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
        seconds(at.duration_since(jiff::Timestamp::now()).as_secs_f64().max(0.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_obey_the_server_and_are_bounded() {
        let network = Network { connect_timeout_seconds: 1, stall_timeout_seconds: 1, retries: 3 };
        let seconds = |n| Some(Duration::from_secs(n));
        let waits = [1, 2, 3, 4].map(|retry| network.backoff(retry, None));
        assert_eq!(waits, [seconds(1), seconds(2), seconds(4), None]);
        assert_eq!(network.backoff(1, seconds(20)), seconds(20));
        assert_eq!(network.backoff(1, seconds(3600)), None);
    }

    #[test]
    fn retry_after_is_read_in_each_of_its_forms() {
        let wait = |name: &'static str, value: &str| {
            let mut headers = HeaderMap::new();
            headers.insert(name, value.parse().unwrap());
            retry_after(&headers)
        };
        assert_eq!(wait("retry-after", "1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(wait("retry-after-ms", "250"), Some(Duration::from_millis(250)));
        assert_eq!(wait("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert_eq!(wait("retry-after", "-1"), None);
    }
}
