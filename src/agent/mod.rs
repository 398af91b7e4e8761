//! One turn of any assistant: from a user's message to a finished, saved record.
//!
//! Nothing here knows a skill by name. They come in through [`Skill`] and [`Tool`].

mod active;
mod citations;
mod consult;
mod context;
mod direct;
mod escalation;
mod handoff;
mod history;
pub mod model;
mod react;
mod route;
mod routing;
mod runner;
mod safety;
pub mod search;
mod services;
mod session;
mod skill;
mod summary;
pub mod tool;
mod words;
mod workspace;

pub use active::ActiveTurn;
#[cfg(any(test, fuzzing))]
pub use citations::CitationFilter;
pub use context::{GetCurrentMonth, GetUserId};
pub use route::{Reading, Route};
pub use runner::Agent;
pub use services::Services;
pub use session::{Confirmation, Session, Task};
pub use skill::{Handled, Skill};
pub use tool::{AnyTool, NoArguments, Tool};
pub use workspace::Workspace;
