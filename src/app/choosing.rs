//! The desks that the interface offers, and the folders that a new one can be made of.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use directories::UserDirs;
use indexmap::IndexSet;

use super::application::Application;
use crate::knowledge::Format;
use crate::settings::{Assistant, Settings};

const RECENT_FOLDERS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Offered {
    /// What it is opened by.
    pub name: String,
    pub title: String,
    /// `None` for an assistant.
    pub folder: Option<PathBuf>,
    /// Whether it has been chosen in the interface before.
    pub is_chosen: bool,
    /// Whether its documents are the bundled ones.
    pub is_sample: bool,
}

impl Application {
    /// Those that were chosen, the latest first; then other folders that have been used; then the assistants.
    pub fn offered_desks(&self) -> Result<Vec<Offered>> {
        let (memory, settings) = (&self.services()?.memory, &self.settings);
        let chosen = memory.chosen_desks()?;
        let used = memory.desks()?.into_iter().map(|desk| Settings::folder_name(&desk.path));
        let recent = chosen.iter().cloned().chain(used).take(RECENT_FOLDERS);
        let names: IndexSet<String> = recent.chain(settings.assistant_names()).collect();
        let offered = |Assistant { name, title, corpus, is_folder, .. }| Offered {
            is_chosen: chosen.contains(&name),
            is_sample: !settings.resources.has_own(&corpus),
            title: title.get().clone(),
            folder: is_folder.then_some(corpus),
            name,
        };
        Ok(names
            .iter()
            .filter_map(|name| settings.assistant_named(name).ok())
            .map(offered)
            .collect())
    }

    /// Its name, though it may have gone since.
    pub fn last_chosen_desk(&self) -> Result<Option<String>> {
        Ok(self.services()?.memory.chosen_desks()?.into_iter().next())
    }

    /// A start that names no desk opens this one from now on.
    pub fn choose_desk(&self, assistant: &Assistant) -> Result<()> {
        self.services()?.memory.note_chosen(&assistant.name)
    }
}

/// What one folder holds, without what is hidden.
pub struct FolderListing {
    pub path: PathBuf,
    pub folders: Vec<String>,
    /// The files of a format that is read.
    pub documents: Vec<String>,
    pub is_filtered: bool,
}

impl FolderListing {
    /// `typed` is a path from `start`. If it names no folder, its last part filters the one above.
    pub fn read(start: &Path, typed: &str) -> Result<Self> {
        let whole = start.join(typed_path(typed));
        let (folder, wanted) = match whole.parent().zip(whole.file_name()) {
            Some((above, last)) if !whole.is_dir() => {
                (above, last.to_string_lossy().to_lowercase())
            }
            _ => (&*whole, String::new()),
        };
        let missing = || t!("corpus.missing", path = folder.display());
        let path = dunce::canonicalize(folder).with_context(missing)?;
        let mut names: Vec<String> = (fs::read_dir(&path).with_context(missing)?.flatten())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.') && name.to_lowercase().contains(&wanted))
            .collect();
        names.sort();
        let (folders, mut documents): (_, Vec<_>) =
            names.into_iter().partition(|name| path.join(name).is_dir());
        documents.retain(|name| Format::of(name.as_ref()).is_some());
        Ok(Self { path, folders, documents, is_filtered: !wanted.is_empty() })
    }
}

/// A path as it is typed, or as a terminal writes one that is dropped on it.
pub fn typed_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches(['"', '\'']));
    match (path.strip_prefix("~"), UserDirs::new()) {
        (Ok(rest), Some(user)) => user.home_dir().join(rest),
        _ => path.to_owned(),
    }
}
