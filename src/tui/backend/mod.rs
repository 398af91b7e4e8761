//! Carries out the app's requests one at a time, on a thread that may wait.

mod session;
mod upkeep;
mod watch;

pub use session::Backend;
