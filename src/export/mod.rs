//! Documents that leave the application. Code lays them out, from editable templates.

mod file;
mod format;
mod html;
mod notes;
mod sheet;
pub mod template;
mod word;

pub use file::{Folder, save_as, save_new, typed_path};
pub use format::Format;
pub use notes::{handoff, transcript};
pub use sheet::csv;
