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
    /// The names of the scopes in use.
    pub scope: Vec<String>,
    /// Plain text that can be sent to a customer as it is.
    pub answer: Option<String>,
    /// The sentences and cells that the user was told.
    pub told: Vec<String>,
    /// What the user is asked to choose between: scopes, or else the titles of `offered`.
    pub choices: Vec<String>,
    pub asks_scope: bool,
    /// Whether the user chose the first source from an earlier offer.
    pub is_pick: bool,
    /// How many times running the user has been failed, by advice that did not help or by none.
    pub failures: u8,
    pub escalation: Option<Escalation>,
    /// Whether this was worked out from a turn of release 1, which does not tell its hazard.
    #[serde(skip)]
    pub is_inferred: bool,
}

/// Why the user is sent to a person.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Escalation {
    Requested,
    Complaint,
    Danger,
    Failures,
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
