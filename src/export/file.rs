//! Where a document is written.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use directories::BaseDirs;

use crate::files;
use crate::turn::Document;

/// Into a folder under the document's own name, or to the very file named, replacing what is there.
pub fn save_as(document: &Document, wanted: &Path) -> Result<PathBuf> {
    let is_folder = files::names_folder(wanted);
    let path = if is_folder { wanted.join(&document.file_name) } else { wanted.to_owned() };
    files::replace(&path, document.markdown.as_bytes())?;
    Ok(path)
}

/// For a path that no shell has seen, or else the working directory; never over a file that exists.
pub fn save_new(document: &Document, typed: Option<&Path>) -> Result<PathBuf> {
    let typed = typed.unwrap_or(Path::new("."));
    let in_home = typed.strip_prefix("~").ok().zip(BaseDirs::new());
    let in_home = in_home.map(|(rest, user)| user.home_dir().join(rest));
    let mut path = path::absolute(in_home.as_deref().unwrap_or(typed))?;
    if path.is_dir() || files::names_folder(typed) {
        path.push(&document.file_name);
    } else if path.extension().is_none() {
        path.set_extension("md");
    }
    files::write_new(&path, document.markdown.as_bytes())
}

/// Takes a batch of documents, which replace those of an earlier batch but not each other.
pub struct Folder {
    path: PathBuf,
    names: HashSet<String>,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        files::create_folder(path)?;
        Ok(Self { path: path.to_owned(), names: HashSet::new() })
    }

    pub fn add(&mut self, document: &Document) -> Result<PathBuf> {
        // Two ids can share a safe name, and some file systems ignore case.
        if self.names.insert(document.file_name.to_lowercase()) {
            save_as(document, &self.path)
        } else {
            save_new(document, Some(&self.path))
        }
    }
}
