//! What a turn concluded. Later turns, hand-off notes and exports read this, and never the reply.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Dialogue {
    /// The question that a follow-up would continue.
    pub topic: Option<String>,
    /// The numbers of the sources whose contents the user was told.
    pub given: Vec<usize>,
    /// The numbers of those that were only named.
    pub offered: Vec<usize>,
    /// The sign of danger that the message showed.
    pub hazard: Option<String>,
    /// Whether this was worked out from a turn of release 1, which does not tell its hazard.
    #[serde(skip)]
    pub is_inferred: bool,
}

impl Dialogue {
    pub fn give(&mut self, number: usize) {
        if !self.given.contains(&number) {
            self.given.push(number);
        }
    }
}

/// Who wrote a reply. In JSON it is `builtin` or the model's name.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Builtin,
    #[serde(untagged)]
    Model(String),
}

impl Engine {
    pub fn label(&self) -> String {
        match self {
            Self::Builtin => t!("screen.builtin"),
            Self::Model(name) => name.clone(),
        }
    }
}
