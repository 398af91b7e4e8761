//! The chat page, and the two routes behind it. A visitor is known only by a cookie.

mod cookie;
mod messages;
mod page;
mod shown;

pub use messages::{Conversation, Posted, list, post};
pub use page::page;
pub use shown::Shown;
