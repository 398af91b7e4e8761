//! A model that is loaded once, and tried again later if that fails.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use crate::progress::{OnProgress, Progress};

/// A failure can cost a whole network timeout, so a caller in a loop does not pay it each time.
pub const RETRY_PAUSE: Duration = Duration::from_secs(120);

pub struct Slot<T> {
    /// `None` inside means that the model is turned off.
    loaded: OnceLock<Option<T>>,
    failed_at: Mutex<Option<Instant>>,
}

impl<T> Slot<T> {
    pub fn new() -> Self {
        Self { loaded: OnceLock::new(), failed_at: Mutex::new(None) }
    }

    pub fn get(&self) -> Option<&T> {
        self.loaded.get()?.as_ref()
    }

    pub fn is_settled(&self) -> bool {
        self.loaded.get().is_some()
    }

    /// Only the first failure is told.
    pub fn load(
        &self,
        open: impl FnOnce() -> Result<Option<T>>,
        notice: fn(&Error) -> String,
        progress: OnProgress,
    ) {
        let mut failed_at = self.failed_at.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_settled() || failed_at.is_some_and(|at| at.elapsed() < RETRY_PAUSE) {
            return;
        }
        match open() {
            Ok(model) => _ = self.loaded.set(model),
            Err(error) => {
                tracing::warn!("a model could not be loaded: {error:#}");
                if failed_at.replace(Instant::now()).is_none() {
                    progress(Progress::Notice(notice(&error)));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::with_notices;

    #[test]
    fn a_failed_load_is_told_once_and_tried_again_after_a_pause() {
        let slot = Slot::new();
        let ((), notices) = with_notices(|progress| {
            slot.load(|| Err(Error::msg("offline")), Error::to_string, progress);
            for outcome in [Ok(Some(0)), Err("still offline"), Ok(Some(1)), Ok(Some(2))] {
                slot.load(|| outcome.map_err(Error::msg), Error::to_string, progress);
                let mut failed_at = slot.failed_at.lock().unwrap();
                *failed_at = Instant::now().checked_sub(RETRY_PAUSE);
            }
        });
        assert_eq!((slot.get(), notices), (Some(&1), vec!["offline".to_owned()]));
    }
}
