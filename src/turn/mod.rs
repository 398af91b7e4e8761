//! One question and its answer: the events that tell it, and the record that they add up to.

mod dialogue;
mod event;
mod intent;
mod limits;
mod record;
mod reply;
mod stored;

pub use dialogue::{Dialogue, Engine, Escalation};
pub use event::{Event, Listener};
pub use intent::Intent;
pub use limits::{MAX_MESSAGE_CHARS, check_length, check_message};
pub use record::{Chart, Document, Mode, Outcome, ToolCall, ToolOutcome, Turn, Usage};
pub use reply::Reply;
