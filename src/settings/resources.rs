//! The files compiled into the binary, and the user's copies that override them.
//!
//! A resource is named by its path in the repository, such as `prompts/service.txt`. A file at
//! the same path under the user's folder takes its place.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use serde::de::DeserializeOwned;

use crate::text::locale::Language;
use crate::text::yaml::{self, Lists};
use crate::{files, text};

static FOLDERS: [(&str, Dir); 6] = [
    ("assets/prepared", include_dir!("$CARGO_MANIFEST_DIR/assets/prepared")),
    ("assets/questions", include_dir!("$CARGO_MANIFEST_DIR/assets/questions")),
    ("assets/templates", include_dir!("$CARGO_MANIFEST_DIR/assets/templates")),
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("corpus", include_dir!("$CARGO_MANIFEST_DIR/corpus")),
    ("prompts", include_dir!("$CARGO_MANIFEST_DIR/prompts")),
];
pub const SAMPLE_RECORDS: &str = "assets/records.csv";

/// Not among [`bundled`], so that `init` never copies it: a copy would go stale as the signals change.
pub const FIT: &str = "assets/fit.json";

/// Every bundled file, as its name and contents.
pub fn bundled() -> Vec<(String, &'static [u8])> {
    let records: &[u8] = include_bytes!("../../assets/records.csv");
    let mut found: Vec<_> =
        FOLDERS.iter().flat_map(|(folder, dir)| files_in(folder, dir)).collect();
    found.push((SAMPLE_RECORDS.to_owned(), records));
    found.sort();
    found
}

/// What `init` writes: short files of comments, which change nothing until they are edited.
pub fn starters() -> Vec<(String, &'static [u8])> {
    static STARTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/starters");
    files_in("config", &STARTERS)
}

fn files_in(folder: &str, dir: &'static Dir) -> Vec<(String, &'static [u8])> {
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => files_in(folder, inner),
        DirEntry::File(file) => {
            vec![(format!("{folder}/{}", file.path().display()), file.contents())]
        }
    };
    dir.entries().iter().flat_map(files).collect()
}

/// What a list in the user's file of this name does to the bundled one.
pub(super) fn lists_in(name: &str) -> Lists {
    let is_of_words = ["config/words/", "config/synonyms/", "config/intents/"]
        .iter()
        .any(|folder| name.starts_with(folder));
    if is_of_words { Lists::Add } else { Lists::Replace }
}

pub(super) fn bundled_text(name: &str) -> Option<&'static str> {
    if name == FIT {
        return Some(include_str!("../../assets/fit.json"));
    }
    let (_, contents) = bundled().into_iter().find(|(candidate, _)| candidate == name)?;
    str::from_utf8(contents).ok()
}

#[derive(Clone, Debug)]
pub struct Resources {
    /// Where the user's own copies live.
    pub root: PathBuf,
    /// Where bundled files are written when something needs a real path to them.
    pub unpacked: PathBuf,
}

impl Resources {
    pub fn text(&self, name: &str) -> Result<String> {
        let own = self.own_text(name)?;
        own.or_else(|| bundled_text(name).map(str::to_owned)).ok_or_else(|| self.missing(name))
    }

    /// The English twin of a bundled prompt, if that is the language and the user has not replaced the prompt.
    pub fn in_language(&self, name: &str) -> String {
        let twin = name.replacen("prompts/", "prompts/en/", 1);
        let is_wanted = Language::current() == Language::En
            && !self.has_own(name.as_ref())
            && bundled_text(&twin).is_some();
        if is_wanted { twin } else { name.to_owned() }
    }

    /// A prompt with its `{placeholders}` filled.
    pub fn prompt(&self, name: &str, values: &[(&str, String)]) -> Result<String> {
        Ok(text::fill(self.text(&self.in_language(name))?.trim(), values))
    }

    /// The bundled YAML file with the user's laid over it, key by key. In a file of words, the user's
    /// lists add to the bundled ones.
    pub fn yaml<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.yaml_under(name, None)
    }

    /// The same with `last` laid over both.
    pub fn yaml_under<T: DeserializeOwned>(&self, name: &str, last: Option<&str>) -> Result<T> {
        let own = self.own_text(name)?;
        let layers: Vec<&str> =
            bundled_text(name).into_iter().chain(own.as_deref()).chain(last).collect();
        ensure!(!layers.is_empty(), self.missing(name));
        yaml::parse_layers(&layers, lists_in(name)).with_context(|| self.invalid(name))
    }

    /// Changes whenever the bundled file or the user's does.
    pub fn checksum(&self, name: &str) -> Result<String> {
        let both = bundled_text(name).unwrap_or_default().to_owned()
            + &self.own_text(name)?.unwrap_or_default();
        Ok(blake3::hash(both.as_bytes()).to_hex()[..12].to_owned())
    }

    /// Whether the user has a copy of a file that says something else than the bundled one.
    pub fn is_edited(&self, name: &str) -> Result<bool> {
        Ok(self.own_text(name)?.is_some_and(|own| Some(own.as_str()) != bundled_text(name)))
    }

    /// Whether the user's own YAML file gives this top-level key a value.
    pub fn sets(&self, name: &str, key: &str) -> bool {
        let own = self.own_text(name).ok().flatten().unwrap_or_default();
        yaml::parse(&own).is_ok_and(|keys: yaml::Value| !keys[key].is_null())
    }

    /// The start of a message about a mistake in the user's copy of a file.
    pub fn invalid(&self, name: &str) -> String {
        t!("config.invalid", path = self.root.join(name).display())
    }

    /// The names, without extension, of the YAML files in a folder: bundled or the user's.
    pub fn yaml_names(&self, folder: &str) -> BTreeSet<String> {
        let own = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let bundled = bundled().into_iter().map(|(name, _)| PathBuf::from(name));
        (bundled.filter(|path| path.starts_with(folder)).chain(own.map(|entry| entry.path())))
            .filter(|path| path.extension().is_some_and(|extension| extension == "yaml"))
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
            .collect()
    }

    pub fn has_own(&self, name: &Path) -> bool {
        self.root.join(name).exists()
    }

    /// A real path for a file or folder: the user's if it exists, else the bundled one, unpacked.
    pub fn on_disk(&self, name: &Path) -> Result<PathBuf> {
        let mut wanted = bundled();
        wanted.retain(|(file, _)| Path::new(file).starts_with(name));
        if self.has_own(name) || wanted.is_empty() {
            return Ok(self.root.join(name));
        }
        for (file, contents) in &wanted {
            let path = self.unpacked.join(file);
            if fs::read(&path).ok().as_deref() != Some(contents) {
                files::replace(&path, contents)?;
            }
        }
        // An earlier release may have bundled files that this one has dropped.
        let unpacked =
            ignore::WalkBuilder::new(self.unpacked.join(name)).standard_filters(false).build();
        for path in
            unpacked.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file())
        {
            // A hidden file is another copy's, on its way to being renamed.
            let is_staged =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if !is_staged && wanted.iter().all(|(file, _)| self.unpacked.join(file) != path) {
                let _ = fs::remove_file(path);
            }
        }
        Ok(self.unpacked.join(name))
    }

    pub(super) fn own_text(&self, name: &str) -> Result<Option<String>> {
        let path = self.root.join(name);
        path.exists().then(|| files::read_text(&path)).transpose()
    }

    fn missing(&self, name: &str) -> anyhow::Error {
        anyhow!(t!("file.missing", path = self.root.join(name).display()))
    }
}
