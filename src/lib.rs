//! `zhisao` is a terminal chat application that answers from a local knowledge base.
//!
//! The stable interface is the command line; this library exposes only its entry point.
//! `docs/architecture.md` follows one question through the modules below.

// These two define macros that every other module uses, so they come first.
#[macro_use]
mod text;
#[macro_use]
mod locale;

// Front ends: only they touch the terminal.
mod cli;
mod tui;

// The engine. Imports run downward: `agent` uses the rest, and `search` uses
// `knowledge` and `models`.
mod agent;
mod knowledge;
mod llm;
mod memory;
mod models;
mod report;
mod search;
mod weather;

// What several of those share.
mod day;
mod files;
mod http;
mod logging;
mod mastery;
mod month;
mod passage;
mod progress;
mod provider;
mod resources;
mod settings;
mod table;
mod turn;
mod user;
mod vectors;
mod yaml;

#[cfg(test)]
mod testing;

pub use cli::run;
