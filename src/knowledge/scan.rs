//! Lists the files of a corpus without opening them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};
use ignore::WalkBuilder;

use super::formats::Format;

/// File systems round times, FAT to two seconds. A file this new could change again unnoticed.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// Documents that someone surely meant to be searched, so silence would mislead.
const UNSUPPORTED_DOCUMENTS: [&str; 8] =
    ["doc", "ppt", "pptx", "wps", "rtf", "odt", "epub", "pages"];

/// Where a symbolic link may lead.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Links {
    /// A folder that someone else filled must not name the user's other files.
    Inside,
    Anywhere,
}

pub struct FoundFile {
    /// Relative to the corpus, with `/` between folders.
    pub name: String,
    pub path: PathBuf,
    pub format: Format,
    /// Size and time of change. `None` means that only the contents can tell.
    pub stamp: Option<String>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Skipped {
    pub fn describe(&self) -> String {
        t!("index.skipped", file = crate::text::one_line(&self.file), reason = self.reason)
    }
}

/// Whether there is anything to index, or to say why it cannot be.
pub fn has_documents(corpus: &Path, links: Links) -> bool {
    scan(corpus, links).is_ok_and(|(found, skipped)| found.len() + skipped.len() > 0)
}

/// The files to index, in order of name, and those that cannot be. Hidden files and those that
/// the folder's own `.gitignore` files name are left out.
pub fn scan(corpus: &Path, links: Links) -> Result<(Vec<FoundFile>, Vec<Skipped>)> {
    ensure!(corpus.is_dir(), t!("corpus.missing", path = corpus.display()));
    let name_of = |path: &Path| {
        let parts =
            path.strip_prefix(corpus).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let mut walker = WalkBuilder::new(corpus);
    walker
        .require_git(false)
        .parents(false)
        .git_global(false)
        .follow_links(links == Links::Anywhere);

    let (mut found, mut skipped) = (Vec::new(), Vec::new());
    let settled_before = SystemTime::now() - SETTLING_TIME;
    for entry in walker.build() {
        let (metadata, path) =
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok(entry) => entry,
                Err(error) => {
                    skipped.push(Skipped { file: ".".into(), reason: error.to_string() });
                    continue;
                }
            };
        if metadata.is_symlink() && !path.canonicalize().is_ok_and(|real| real.starts_with(corpus))
        {
            skipped.push(Skipped { file: name_of(&path), reason: t!("document.outside") });
        }
        // Office keeps a `~$` file beside each open document.
        if !metadata.is_file()
            || path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
        {
            continue;
        }
        if let Some(format) = Format::of(&path) {
            let changed = metadata.modified().ok().filter(|changed| *changed < settled_before);
            let nanoseconds =
                changed.map(|at| at.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
            let stamp = nanoseconds.map(|at| format!("{} {at}", metadata.len()));
            found.push(FoundFile { name: name_of(&path), path, format, stamp });
        } else if path
            .extension()
            .is_some_and(|e| UNSUPPORTED_DOCUMENTS.iter().any(|u| e.eq_ignore_ascii_case(u)))
        {
            skipped.push(Skipped { file: name_of(&path), reason: t!("document.unsupported") });
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok((found, skipped))
}
