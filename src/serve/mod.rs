//! The HTTP front end.

mod body;
mod chat;
mod completions;
mod guard;
mod health;
mod histories;
mod limits;
mod listener;
mod openapi;
mod refusal;
mod routes;
mod state;
mod turns;
mod visitors;

pub use listener::Server;
