//! The chat page's visitors: who they are, which engine they get, and how long they are remembered.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use jiff::Timestamp;

use crate::agent::Services;
use crate::llm::Chat;
use crate::text::day;
use crate::user::UserId;

pub struct Reception {
    services: Arc<Services>,
    /// Theirs alone, so that it counts their requests.
    chat: Option<Arc<Chat>>,
    running_count: Arc<AtomicU32>,
}

/// The engine of one turn. While it lives, it counts as one of the day's requests.
pub struct Allowance {
    pub chat: Option<Arc<Chat>>,
    running_count: Arc<AtomicU32>,
}

impl Reception {
    pub(super) fn new(services: Arc<Services>, chat: Option<Arc<Chat>>) -> Self {
        Self { services, chat, running_count: Arc::default() }
    }

    /// The id that staff see, from which the secret cannot be had.
    pub fn visitor_with(secret: &str) -> Result<UserId> {
        format!("visitor-{}", &blake3::hash(secret.as_bytes()).to_hex()[..20]).parse()
    }

    pub fn knows(&self, visitor: &UserId) -> Result<bool> {
        self.services.memory.knows_visitor(visitor)
    }

    /// Notes the visit. Once the day's requests are spent, the built-in engine answers.
    pub fn admit(&self, visitor: &UserId) -> Result<Allowance> {
        self.services.memory.note_visit(visitor, Timestamp::now())?;
        let running_count = self.running_count.fetch_add(1, Ordering::SeqCst);
        let mut allowance = Allowance { chat: None, running_count: self.running_count.clone() };
        let limit = self.services.settings.general.visitors.model_requests_per_day;
        if self.count_requests()? + running_count < limit {
            allowance.chat.clone_from(&self.chat);
        }
        Ok(allowance)
    }

    /// Stores the requests that have been made, so that a restart forgets none. Returns the day's total.
    pub fn count_requests(&self) -> Result<u32> {
        let add = |chat: &Arc<Chat>| {
            self.services.memory.add_model_requests(day::today(), chat.take_request_count())
        };
        self.chat.as_ref().map_or(Ok(0), add)
    }

    pub fn forget_old_visitors(&self) {
        self.services.forget_old_visitors();
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        self.running_count.fetch_sub(1, Ordering::SeqCst);
    }
}
