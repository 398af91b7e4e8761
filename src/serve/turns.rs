//! Runs turns: one user's in order, and different users' side by side.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::http::StatusCode;
use tokio::sync::Semaphore;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use super::refusal::Refusal;
use crate::user::UserId;

/// Running and waiting together.
const MAX_TURNS: usize = 256;
const MAX_TURNS_OF_ONE_USER: usize = 32;

/// A user's line. Tokio's lock serves in order of arrival.
type Line = tokio::sync::Mutex<()>;

pub struct Turns {
    places: Arc<Semaphore>,
    lines: Mutex<HashMap<UserId, Weak<Line>>>,
    tasks: TaskTracker,
}

impl Turns {
    pub fn new() -> Self {
        Self {
            places: Arc::new(Semaphore::new(MAX_TURNS)),
            lines: Mutex::default(),
            tasks: TaskTracker::new(),
        }
    }

    /// The work is a task of its own, so that it can still save what it has when the guard is dropped.
    pub fn start<Work: Future<Output = ()> + Send + 'static>(
        &self,
        user: &UserId,
        work: impl FnOnce(CancellationToken) -> Work,
    ) -> Result<DropGuard, Refusal> {
        let busy = || Refusal::new(StatusCode::TOO_MANY_REQUESTS, t!("serve.busy"));
        let place = self.places.clone().try_acquire_owned().map_err(|_| busy())?;
        let line = self.line_of(user);
        if Arc::strong_count(&line) > MAX_TURNS_OF_ONE_USER {
            return Err(busy());
        }
        let cancel = CancellationToken::new();
        let (guard, work) = (cancel.clone().drop_guard(), work(cancel.clone()));
        // Polled once here, to take its place in line before any later request can.
        let mut waiting = Box::pin(tokio::task::coop::unconstrained(line.lock_owned()));
        let at_once = futures::FutureExt::now_or_never(&mut waiting);
        self.tasks.spawn(async move {
            let first_in_line = match at_once {
                None => cancel.run_until_cancelled(waiting).await,
                held => held,
            };
            if first_in_line.is_some() {
                work.await;
            }
            drop(place);
        });
        Ok(guard)
    }

    /// Refuses new turns, and waits for the rest to be saved.
    pub async fn finish(&self) {
        self.places.close();
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn line_of(&self, user: &UserId) -> Arc<Line> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(user).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(user.clone(), Arc::downgrade(&line));
        line
    }
}
