//! Lets a question go ahead of background embedding.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

#[derive(Default)]
pub struct Priority(RwLock<()>);

impl Priority {
    /// Held while a question is being searched.
    pub fn claim(&self) -> RwLockReadGuard<'_, ()> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns once no question is being searched.
    pub fn give_way(&self) {
        drop(self.0.write());
    }
}
