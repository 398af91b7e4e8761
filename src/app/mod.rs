//! What any front end can do. A front end calls nothing below this module.

mod alike;
mod application;
mod audit;
mod backlog;
mod browsing;
mod checkup;
mod choosing;
mod conversation;
mod courier;
mod desk;
mod gaps;
mod identity;
mod indexer;
pub mod logging;
mod preparing;
mod profile;
mod reception;
mod sharing;
mod stats;
mod teaching;
mod understanding;
mod webhook;

pub use application::Application;
pub use audit::{Audit, Changed, Conflict, Reach};
pub use checkup::{check_up, save_key};
pub use choosing::{FolderListing, Offered, typed_path};
pub use conversation::{Conversation, Inspection, Retried};
pub use courier::Courier;
pub use desk::Desk;
pub use gaps::Group as Gap;
pub use indexer::{Indexer, News, Worker};
pub use preparing::Preparer;
pub use profile::Profile;
pub use reception::Reception;
pub use sharing::Merged;
pub use stats::Stats;
pub use teaching::{Instruction, Learned, Teacher, Typed};
pub use understanding::{ReadFile, Understanding};

// What those take and give.
pub use crate::agent::{Confirmation, Task};
pub use crate::answer::{Findings, evaluation};
pub use crate::export::{Folder, Format, save_as, transcript};
pub use crate::index::{IfBusy, InForce, Library, Method, Misfit, Request, Snapshot, Surroundings};
pub use crate::knowledge::{Format as DocumentFormat, serve_if_child};
pub use crate::llm::Chat;
pub use crate::memory::{ConversationId, Customer, Draft, Lesson, Listing, Target};
pub use crate::skills::report_task;
pub use crate::skills::tutor::{Change, Mastery, quiz_task};

#[cfg(test)]
mod tests;
