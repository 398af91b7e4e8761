//! Trying a failed request again.

use std::time::Duration;

use super::failure::Failure;
use super::http::Network;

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
