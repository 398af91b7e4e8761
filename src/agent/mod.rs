//! One turn of any assistant: from a user's message to a finished, saved record.
//!
//! Nothing here knows a skill by name. They come in through [`Skill`] and [`Tool`].

mod active;
mod citations;
mod context;
mod drafts;
mod handoff;
mod history;
pub mod model;
mod react;
mod reply;
mod runner;
pub mod search;
mod services;
mod session;
mod skill;
mod summary;
pub mod tool;
mod workspace;

pub use active::ActiveTurn;
#[cfg(any(test, fuzzing))]
pub use citations::CitationFilter;
pub use context::{GetCurrentMonth, GetUserId};
pub use drafts::advise;
pub use runner::Agent;
pub use services::Services;
pub use session::{Confirmation, Session, Task};
pub use skill::{Installed, Proposed, Skill};
pub use tool::{AnyTool, NoArguments, Tool};
pub use workspace::Workspace;
