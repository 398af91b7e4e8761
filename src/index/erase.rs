//! Takes an erased user's wordings out of every index.

use std::fs;
use std::sync::Arc;

use anyhow::Result;

use super::library::{self, Library};
use super::published::Index;
use super::store::meta;
use crate::memory::Memory;
use crate::settings::Settings;

/// It goes by what each index holds, so it also finishes the work of an `erase` that was killed.
/// `open` gives the library of an assistant by name.
pub fn scrub_indexes(
    settings: &Settings,
    memory: &Memory,
    open: impl Fn(&str) -> Result<Arc<Library>>,
) -> Result<()> {
    let scrub = |folder: fs::DirEntry| {
        let index = Index::open(&folder.path())?;
        let store = index.store()?;
        let [assistant, desk, revision] =
            [meta::ASSISTANT, meta::DESK, meta::LESSONS].map(|key| store.meta(key));
        let [assistant, desk, revision] =
            [assistant?, desk?, revision?].map(Option::unwrap_or_default);
        drop(store);
        if revision != memory.lessons_revision(&desk)? {
            // A folder that has gone cannot be synced, and its index can be built again.
            let own = open(&assistant).ok().filter(|library| library.index.folder == index.folder);
            if own
                .is_none_or(|library| library.refresh(&|_| {}).is_err() || library.lacks_lessons())
            {
                index.discard(&|_| {})?;
            }
        }
        index.scrub()
    };
    let folders = fs::read_dir(library::indexes_folder(settings)).into_iter().flatten().flatten();
    folders.filter(|entry| entry.path().is_dir()).map(scrub).fold(Ok(()), Result::and)
}
