//! `zhisao` is a terminal chat application that answers from a local knowledge base.
//!
//! The stable interface is the command line; this library exposes only its entry point.
//! `docs/architecture.md` follows one question through the modules below.

// It defines macros that every other module uses, so it comes first.
#[macro_use]
mod text;

// Front ends: only they touch the terminal.
mod cli;
mod serve;
mod tui;

// Each of these imports only from those below it; `tests/layers.rs` holds them to that.
mod app;

mod skills;

mod agent;

mod answer;

mod dialogue;

mod rank;

mod index;

mod knowledge;

mod export;
mod llm;
mod memory;
mod models;

mod audience;
mod files;
mod net;
mod passage;
mod progress;
mod settings;
mod turn;
mod user;

#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod testing;

pub use cli::run;
