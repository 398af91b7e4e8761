//! `zhisao` is a terminal chat application that answers from a local knowledge base.
//!
//! The stable interface is the command line; this library exposes only its entry point.
//! `docs/architecture.md` follows one question through the modules below.

// It defines macros that every other module uses, so it comes first.
#[macro_use]
mod text;

// Front ends: only they touch the terminal.
mod cli;
mod tui;

// The engine. Imports run downward: `agent` uses the rest, and `search` uses
// `knowledge` and `models`.
mod agent;
mod app;
mod knowledge;
mod llm;
mod memory;
mod models;
mod report;
mod search;
mod weather;

// What several of those share.
mod files;
mod mastery;
mod net;
mod passage;
mod progress;
mod settings;
mod turn;
mod user;

#[cfg(test)]
mod testing;

pub use cli::run;
