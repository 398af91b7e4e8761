//! One question and its answer: the events that tell it, and the record that they add up to.

mod check;
mod decision;
mod event;
mod intent;
mod limits;
mod reason;
mod record;
mod reply;

pub use check::{Check, Flaw};
pub use decision::{Claim, Decision, Escalation, OfferedEntry, Support, Verdict};
pub use event::{Event, Listener};
pub use intent::Intent;
pub use limits::{MAX_MESSAGE_CHARS, check_length, check_message};
pub use reason::Reason;
pub use record::{
    Chart, Closest, Document, Engine, Mode, Outcome, ToolCall, ToolOutcome, Turn, Usage,
};
pub use reply::Reply;
