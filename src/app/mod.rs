//! What any front end can do.

pub mod logging;
