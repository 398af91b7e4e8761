//! Reading and writing files so that a crash or a second process loses nothing.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::text;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| t!("file.unreadable", path = path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&read(path)?))
}

/// Reads a file, or refuses it unread if it is larger than the limit.
pub fn read_at_most(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
    ensure!(
        size <= max_megabytes << 20,
        t!("file.too_large", size = size.div_ceil(1 << 20), limit = max_megabytes)
    );
    read(path)
}

pub fn checksum(path: &Path) -> Result<String> {
    let hash = || {
        anyhow::Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
    };
    hash().with_context(|| t!("file.unreadable", path = path.display()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| t!("file.unwritable", path = path.display()))
}

/// Creates a folder that only its owner can enter, or makes an existing one so.
pub fn create_private_folder(path: &Path) -> Result<()> {
    create_folder(path)?;
    // A file system without permissions refuses this, and has none to set.
    #[cfg(unix)]
    let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a path, which need not exist yet, leads into a folder that does.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| {
        let whole = std::path::absolute(path).ok()?;
        whole.ancestors().find_map(|existing| existing.canonicalize().ok())
    };
    real(path)
        .zip(folder.canonicalize().ok())
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

/// Removes what it can. On Windows a file that another process has open stays until next time.
pub fn remove_entries(folder: &Path, is_unwanted: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_unwanted(&entry.file_name().to_string_lossy()) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// What tells a file or folder from another that later takes its path. It survives a rename.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Inode {
    number: u64,
    /// Inode numbers are reused. `None` on a file system that does not record it.
    created: Option<SystemTime>,
}

impl Inode {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let number = 0;
        Some(Self { number, created: metadata.created().ok() })
    }
}

/// Whether a path that the user typed means a folder, which need not exist yet.
pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Writes the whole file or nothing, replacing any file of that name.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        // A rename would replace the device, pipe or link itself.
        if path.exists() && !path.is_file() {
            return Ok(fs::write(path, contents)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        staged(&target, contents)?.persist(target).map_err(|failed| failed.error)?;
        anyhow::Ok(())
    };
    // Windows refuses to replace a file that Word or Excel has open.
    let may_be_open = cfg!(windows) && path.exists();
    write().with_context(|| {
        t!(if may_be_open { "file.in_use" } else { "file.unwritable" }, path = path.display())
    })
}

/// The same for a secret, which only the file's owner can read at any time.
pub fn replace_privately(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(folder_of(&target))?;
        let mut file = NamedTempFile::new_in(folder_of(&target))?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(target)?;
        anyhow::Ok(())
    };
    write().with_context(|| t!("file.unwritable", path = path.display()))
}

/// Writes the whole file or nothing, under `path` or, if that is taken, `name-2.md` and so on.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<PathBuf> {
    let failed = || t!("file.unwritable", path = path.display());
    let mut file = staged(path, contents).with_context(failed)?;
    let mut target = path.to_owned();
    for copy in 2.. {
        match file.persist_noclobber(&target) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
            Err(other) => return Err(other.error).with_context(failed),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{copy}"));
        target =
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    }
    Ok(target)
}

fn staged(path: &Path, contents: &[u8]) -> Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Created as an ordinary file, so that it gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Text as part of a file name on any platform; it cannot name another folder.
pub fn safe_name(text: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    text.chars().take(60).map(safe).collect()
}

/// What to start for a program's name. On Windows `code` is `code.cmd`, which `Command` does not find.
pub fn program(name: &str) -> PathBuf {
    #[cfg(windows)]
    if let Ok(path) = which::which(name) {
        return path;
    }
    name.into()
}

/// Opens a file to be locked. The system releases the lock when its holder exits or is killed.
pub fn lock_file(path: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).read(true).open(path);
    file.with_context(|| t!("file.unwritable", path = path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_never_replaces_an_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("v1.2.md");
        let written = ["a", "b", "c"].map(|text| write_new(&path, text.as_bytes()).unwrap());
        assert_eq!(written, ["v1.2.md", "v1.2-2.md", "v1.2-3.md"].map(|n| folder.path().join(n)));
        assert_eq!(fs::read_to_string(path).unwrap(), "a");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    #[cfg(unix)]
    fn replacing_a_link_writes_the_file_behind_it() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(fs::read_to_string(file).unwrap(), "new");
    }

    #[test]
    fn a_safe_name_cannot_leave_its_folder() {
        assert_eq!(safe_name("../a\\张:\x1b"), "___a_张__");
    }
}
