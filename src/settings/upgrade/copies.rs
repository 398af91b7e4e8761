//! The `init` of releases 1 and 2 copied every bundled file, and a copy's values hid each later fix.

use std::collections::HashSet;

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};

use super::edits::Edits;
use crate::settings::resources;
use crate::text::yaml;

/// What each release wrote. Release 1's folder has only the files that release 2 changed.
static RELEASES: [Dir; 2] = [
    include_dir!("$CARGO_MANIFEST_DIR/assets/releases/2"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/releases/1"),
];
/// With the user's own notes, this file is read whole and not laid over the bundled one.
const READ_WHOLE: &str = "config/curriculum.yaml";

/// Sets aside each copy that was not edited, and leaves only the edits in an edited YAML file.
pub fn reduce(edits: &mut Edits) -> Result<()> {
    for name in names_in(&RELEASES[0]) {
        let Some(own) = edits.text(&name) else { continue };
        let own_lines: HashSet<&str> = own.lines().collect();
        let shared = |old: &&str| {
            100 * old.lines().filter(|line| own_lines.contains(line)).count() / old.lines().count()
        };
        if versions_of(&name).any(|old| old.lines().eq(own.lines())) {
            edits.set_text(&name, None);
        } else if let Some(old) =
            versions_of(&name).max_by_key(shared).filter(|old| shared(old) >= 50)
            && name.ends_with(".yaml")
            && name != READ_WHOLE
            && edits.yaml(&name).is_mapping()
        {
            let changes = yaml::difference(
                &yaml::parse(old)?,
                &edits.yaml(&name),
                resources::lists_in(&name),
            );
            edits.set_yaml(&name, &changes.unwrap_or_default())?;
        }
    }
    Ok(())
}

/// The newest first.
pub fn versions_of(name: &str) -> impl Iterator<Item = &'static str> {
    RELEASES.iter().filter_map(move |release| release.get_file(name)?.contents_utf8())
}

fn names_in(folder: &Dir) -> Vec<String> {
    let names = |entry: &DirEntry| {
        entry.as_dir().map_or_else(|| vec![entry.path().display().to_string()], names_in)
    };
    folder.entries().iter().flat_map(names).collect()
}
