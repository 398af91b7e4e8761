//! Where a document is written.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use directories::BaseDirs;

use super::format::Format;
use crate::files;
use crate::turn::Document;

/// To the very file named, replacing what is there. In a folder it gets its own name, and `format`.
pub fn save_as(document: &Document, wanted: &Path, format: Format) -> Result<PathBuf> {
    let (path, format) = match files::names_folder(wanted) {
        true => (wanted.join(format.name_for(document)), format),
        false => (wanted.to_owned(), Format::of(wanted)?),
    };
    files::replace(&path, &format.encode(document)?)?;
    Ok(path)
}

/// Where a document goes, for a path that no shell has seen.
pub fn typed_path(document: &Document, typed: &Path) -> Result<PathBuf> {
    let in_home = typed.strip_prefix("~").ok().zip(BaseDirs::new());
    let in_home = in_home.map(|(rest, user)| user.home_dir().join(rest));
    let mut path = path::absolute(in_home.as_deref().unwrap_or(typed))?;
    if path.is_dir() || files::names_folder(typed) {
        path.push(&document.file_name);
    } else if path.extension().is_none() {
        path.set_extension("md");
    }
    Ok(path)
}

/// Never over a file that exists.
pub fn save_new(document: &Document, path: &Path) -> Result<PathBuf> {
    files::write_new(path, &Format::of(path)?.encode(document)?)
}

/// Takes a batch of documents, which replace those of an earlier batch but not each other.
pub struct Folder {
    path: PathBuf,
    format: Format,
    names: HashSet<String>,
}

impl Folder {
    pub fn create(path: &Path, format: Format) -> Result<Self> {
        files::create_folder(path)?;
        Ok(Self { path: path.to_owned(), format, names: HashSet::new() })
    }

    pub fn add(&mut self, document: &Document) -> Result<PathBuf> {
        // Two ids can share a safe name, and some file systems ignore case.
        if self.names.insert(document.file_name.to_lowercase()) {
            return save_as(document, &self.path, self.format);
        }
        files::write_new(
            &self.path.join(self.format.name_for(document)),
            &self.format.encode(document)?,
        )
    }
}
