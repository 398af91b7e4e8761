//! Who an answer is for, and what keeps an entry from some of them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::user::UserId;

#[derive(Clone, Copy, Debug, Eq, PartialEq, clap::ValueEnum)]
pub enum Audience {
    /// Also gets what is marked as internal, and rows about people
    Staff,
    /// Gets what is public, and their own row
    Customer,
}

/// The person that a search is made for.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Viewer {
    Staff,
    /// With the id that the caller gave. One that was only defaulted owns nothing.
    Customer(Option<UserId>),
}

/// Why a passage, or a turn that used it, is not for everyone.
#[derive(
    Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, Ord, PartialEq, PartialOrd, Serialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Restriction {
    /// The part of a row about a person that this customer may have. No provider gets it.
    Own,
    /// For staff, and for a chat model in their turns.
    Internal,
    /// For staff. No provider gets it.
    Personal,
}

impl Viewer {
    pub fn audience(&self) -> Audience {
        match self {
            Self::Staff => Audience::Staff,
            Self::Customer(_) => Audience::Customer,
        }
    }
}

impl Audience {
    pub fn may_see(self, restriction: Option<Restriction>) -> bool {
        self == Self::Staff || !restriction.is_some_and(Restriction::is_staff_only)
    }
}

impl Restriction {
    pub fn is_staff_only(self) -> bool {
        self != Self::Own
    }

    pub fn is_about_a_person(self) -> bool {
        self != Self::Internal
    }
}
