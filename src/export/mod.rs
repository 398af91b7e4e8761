//! Documents that leave the application. Code lays them out, from editable templates.

mod file;
mod notes;
mod sheet;
pub mod template;

pub use file::{Folder, save_as, save_new};
pub use notes::{handoff, transcript};
pub use sheet::csv;
