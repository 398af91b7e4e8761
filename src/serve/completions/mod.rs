//! OpenAI's chat route, so that existing chat pages and bots can use a desk as a model.

mod clients;
mod route;
mod wire;

pub use route::{complete, model, models};
pub use wire::{Completion, CompletionRequest, Models};
