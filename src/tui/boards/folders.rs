//! The chooser of a documents folder.

use std::path::Path;

use crossterm::event::KeyCode::{Enter, Tab};

use crate::app::FolderListing;
use crate::settings::Settings;
use crate::text::locale;
use crate::tui::request::{Request, View};
use crate::tui::row::Row;

const NAMED_DOCUMENTS: usize = 30;

pub fn rows(FolderListing { path, folders, documents, is_filtered }: &FolderListing) -> Vec<Row> {
    let open = |folder: &Path| Request::SwitchDesk(Settings::folder_name(folder));
    let enter = |folder: &Path| Request::Show(View::Folders(folder.to_owned()), String::new());
    let this = Row::new(t!("folders.use"), path.display().to_string())
        .naming(t!("folders.folder"), path.display().to_string())
        .saying(t!("folders.holds", documents = documents.len(), folders = folders.len()))
        .saying(locale::list(documents.iter().take(NAMED_DOCUMENTS)))
        .on(Enter, t!("keys.use_folder"), open(path));
    let up = path
        .parent()
        .map(|above| Row::new("../", t!("folders.up")).on(Enter, t!("keys.look_in"), enter(above)));
    let inner = folders.iter().map(|name| {
        let folder = path.join(name);
        Row::new(format!("{name}/"), "")
            .naming(t!("folders.folder"), folder.display().to_string())
            .on(Enter, t!("keys.look_in"), enter(&folder))
            .on(Tab, t!("keys.use_folder"), open(&folder))
    });
    // A mistyped path must not make a desk of the folder above it.
    [this].into_iter().chain(up).filter(|_| !is_filtered).chain(inner).collect()
}
