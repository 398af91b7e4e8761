//! What a message wants. Skills name intents of their own.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::locale;

#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Intent(Cow<'static, str>);

impl Intent {
    pub const SEARCH: Self = Self::named("search");
    pub const CHAT: Self = Self::named("chat");
    /// More than one skill can write one.
    pub const REPORT: Self = Self::named("report");
    /// A note for the colleague who takes over.
    pub const HANDOFF: Self = Self::named("handoff");

    /// The locale files label it as `intent.NAME`.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    pub fn is_known(&self) -> bool {
        locale::has(&self.key())
    }

    pub fn label(&self) -> String {
        if self.is_known() { t!(&self.key()) } else { self.0.to_string() }
    }

    fn key(&self) -> String {
        format!("intent.{}", self.0)
    }
}
