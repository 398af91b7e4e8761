//! The HTTP front end.

mod body;
mod chat;
mod completions;
mod guard;
mod health;
mod histories;
mod listener;
mod openapi;
mod refusal;
mod routes;
mod state;
mod turns;

pub use listener::Server;
