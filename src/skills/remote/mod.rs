//! Tools that the desk's own systems serve over MCP.

mod connection;
mod server;
mod skill;
mod tool;

pub use skill::Remote;
