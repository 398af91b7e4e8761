//! The reasons for which an entry is kept for staff.

use serde::{Deserialize, Serialize};

use crate::audience::Restriction;

/// Each holds the words that it rests on, and never a person's details.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub enum Ground {
    /// The desk lists this path under `staff_only`.
    Listed(String),
    /// A name, a heading, a notice or a cell marks it as internal.
    Marked(String),
    Remark,
    /// A table with these columns is about people.
    People(String),
    ChatLog,
    /// Its text gives a person's details.
    Details,
    /// The file is the assistant's usage records.
    Records,
}

impl Ground {
    pub fn restriction(&self) -> Restriction {
        match self {
            Self::Listed(_) | Self::Marked(_) | Self::Remark => Restriction::Internal,
            Self::People(_) | Self::ChatLog | Self::Details | Self::Records => {
                Restriction::Personal
            }
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Listed(path) => t!("ground.listed", path = path),
            Self::Marked(mark) => t!("ground.marked", mark = mark),
            Self::Remark => t!("ground.remark"),
            Self::People(columns) => t!("ground.people", columns = columns),
            Self::ChatLog => t!("ground.chat_log"),
            Self::Details => t!("ground.details"),
            Self::Records => t!("ground.records"),
        }
    }
}
