//! Lists the files of a corpus without opening them.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};
use ignore::WalkBuilder;

use super::reader::Reader;
use crate::text;

/// File systems round times, FAT to two seconds. A file this new could change again unnoticed.
const SETTLING_TIME: Duration = Duration::from_secs(2);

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
    /// How it is read.
    pub method: String,
    pub size: u64,
    /// Those, with its time of change. `None` means that only the contents can tell.
    pub stamp: Option<String>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Skipped {
    pub fn describe(&self) -> String {
        t!("index.skipped", file = text::one_line(&self.file), reason = self.reason)
    }
}

/// The files to index, in order of name, and the documents that cannot be.
pub fn scan(
    corpus: &Path,
    links: Links,
    reader: &Reader,
) -> Result<(Vec<FoundFile>, Vec<Skipped>)> {
    ensure!(corpus.is_dir(), t!("corpus.missing", path = corpus.display()));
    let mut walker = WalkBuilder::new(corpus);
    walker
        .require_git(false)
        .parents(false)
        .git_global(false)
        .follow_links(links == Links::Anywhere);
    let own_folders = reader.own_folders.clone();
    walker.filter_entry(move |entry| {
        entry.depth() == 0
            || !is_generated(entry.path()) && own_folders.iter().all(|own| own != entry.path())
    });
    let (mut found, mut skipped) = (Vec::new(), Vec::new());
    // A time well ahead is from another machine's clock.
    let settling = SystemTime::now() - SETTLING_TIME..SystemTime::now() + SETTLING_TIME;
    for entry in walker.build() {
        let (metadata, path) =
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok(entry) => entry,
                Err(error) => {
                    skipped.push(Skipped { file: ".".into(), reason: error.to_string() });
                    continue;
                }
            };
        let name = name_within(corpus, &path);
        if metadata.is_symlink()
            && !dunce::canonicalize(&path).is_ok_and(|real| real.starts_with(corpus))
        {
            skipped.push(Skipped { file: name, reason: t!("document.outside") });
        } else if let Some(method) = reader.method(&name).filter(|_| metadata.is_file()) {
            let changed = metadata.modified().ok().filter(|changed| !settling.contains(changed));
            let nanoseconds =
                changed.map(|at| at.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
            let stamp = nanoseconds.map(|at| format!("{method} {} {at}", metadata.len()));
            found.push(FoundFile { name, path, method, size: metadata.len(), stamp });
        } else if metadata.is_file()
            && regex!(r"(?i)\.(wps|et|dps|rtf|odt|odp|epub|pages)$").is_match(&name)
        {
            // Someone surely meant it to be searched, so silence would mislead.
            skipped.push(Skipped { file: name, reason: t!("document.unsupported") });
        }
    }
    found.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
    // Two spellings of a name, one in UTF-8 and one not, can read alike.
    let mut names = HashSet::new();
    for file in &mut found {
        while !names.insert(file.name.clone()) {
            file.name.push('\'');
        }
    }
    Ok((found, skipped))
}

/// A zip made on Windows unpacks to names in GBK.
pub fn name_within(corpus: &Path, path: &Path) -> String {
    let readable = |part: &OsStr| {
        part.to_str().map_or_else(|| text::decode(part.as_encoded_bytes()), str::to_owned)
    };
    path.strip_prefix(corpus).unwrap_or(path).iter().map(readable).collect::<Vec<_>>().join("/")
}

/// How many files a scan passes over in silence, for each reason. It visits every one of them.
pub fn left_out(
    corpus: &Path,
    reader: &Reader,
    named: &HashSet<String>,
) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    let entries = WalkBuilder::new(corpus).standard_filters(false).build().flatten();
    for path in entries.map(ignore::DirEntry::into_path) {
        let name = name_within(corpus, &path);
        let reason = match () {
            _ if named.contains(&name) || name == "zhisao.yaml" || !path.is_file() => continue,
            _ if path.ancestors().take_while(|above| *above != corpus).any(is_generated) => {
                t!("left_out.generated")
            }
            _ if reader.method(&name).is_some() || regex!(r"(^|/)\.").is_match(&name) => {
                t!("left_out.ignored")
            }
            _ => t!("left_out.format"),
        };
        *counts.entry(reason).or_default() += 1;
    }
    counts
}

/// What a program wrote for its own use.
fn is_generated(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Office keeps a `~$` file beside each open document.
    let always = regex!(concat!(
        r"^(node_modules|bower_components|target|venv|site-packages|__pycache__|__MACOSX)$",
        r"|^~\$|[.-](min|bundle|chunk|lock)\.(js|mjs|json)$",
    ));
    // Elsewhere, these may well be folders of documents.
    let is_in_project = || {
        let manifests =
            ["package.json", "Cargo.toml", "go.mod", "pom.xml", "pyproject.toml", "composer.json"];
        manifests.iter().any(|manifest| path.with_file_name(manifest).exists())
    };
    always.is_match(&name)
        || ["build", "dist", "out", "vendor"].contains(&&*name) && is_in_project()
}
