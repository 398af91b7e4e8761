//! What all assistants of one process share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use crate::memory::{ConversationId, Memory};
use crate::models::Models;
use crate::net::http::Http;
use crate::settings::Settings;

type Summaries = HashMap<ConversationId, JoinHandle<()>>;

pub struct Services {
    pub settings: Arc<Settings>,
    pub http: Http,
    pub models: Arc<Models>,
    pub memory: Memory,
    /// More searches at once than this would only take more memory.
    slow_work: Arc<Semaphore>,
    summaries: Mutex<Summaries>,
}

impl Services {
    pub fn open(settings: Arc<Settings>, http: Http, models: Arc<Models>) -> Result<Self> {
        let memory = Memory::open(&settings.folders.data)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let slow_work = Arc::new(Semaphore::new(cores + 2));
        let services =
            Self { settings, http, models, memory, slow_work, summaries: Mutex::default() };
        services.forget_old_visitors();
        Ok(services)
    }

    /// A failure stops nothing else, and the next call tries again.
    pub fn forget_old_visitors(&self) {
        let kept_for =
            SignedDuration::from_hours(24) * i32::from(self.settings.general.visitors.keep_days);
        if let Err(error) = self.memory.erase_visitors_before(Timestamp::now() - kept_for) {
            tracing::warn!("old visitors were not all erased: {error:#}");
        }
    }

    /// Runs slow work where it holds up no other task.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.slow_work.clone().acquire_owned().await?;
        tokio::task::spawn_blocking(move || {
            let _held = permit;
            work()
        })
        .await?
    }

    /// SQLite may wait for a lock or a disk, which no async worker may do.
    pub async fn with_memory<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Memory) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let services = self.clone();
        tokio::task::spawn_blocking(move || work(&services.memory)).await?
    }

    /// The summaries being written, at most one for each conversation.
    pub(super) fn summaries(&self) -> MutexGuard<'_, Summaries> {
        self.summaries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn finish_summaries(&self) {
        let pending = std::mem::take(&mut *self.summaries());
        futures::future::join_all(pending.into_values()).await;
    }
}
