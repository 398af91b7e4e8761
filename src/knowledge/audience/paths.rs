//! What a file's path says about its audience: the desk's own corrections, and marks in its names.

use std::path::Path;

use super::words::Words;
use crate::knowledge::ground::Ground;
use crate::settings::Inferences;
use crate::text;

#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// The desk has said that customers may have all of it.
    Published,
    /// Its contents decide.
    Ordinary,
    Withheld(Ground),
}

pub struct Paths {
    public: Vec<String>,
    staff_only: Vec<String>,
    /// The usage records' path within the folder, if they lie there.
    records: Option<String>,
}

impl Paths {
    pub fn new(corrections: &Inferences, records: Option<String>) -> Self {
        Self {
            public: corrections.public.clone(),
            staff_only: corrections.staff_only.clone(),
            records,
        }
    }

    /// `file` is a path within the folder. Of two corrections, the one with the longer path holds.
    pub fn placement(&self, file: &str, words: &Words) -> Placement {
        let nearest = |listed: &[String]| {
            listed
                .iter()
                .filter(|path| covers(path, file))
                .max_by_key(|path| parts(path).len())
                .cloned()
        };
        let depth = |path: &String| parts(path).len();
        let stem = Path::new(file).with_extension("");
        let mut names = stem.iter().map(|name| name.to_string_lossy());
        match (nearest(&self.public), nearest(&self.staff_only)) {
            _ if self.records.as_deref() == Some(file) => Placement::Withheld(Ground::Records),
            (public, Some(path))
                if public.as_ref().is_none_or(|public| depth(public) <= depth(&path)) =>
            {
                Placement::Withheld(Ground::Listed(path))
            }
            (Some(_), _) => Placement::Published,
            _ => match names.find(|name| words.marks_name(name)) {
                Some(name) => Placement::Withheld(Ground::Marked(name.into_owned())),
                None => Placement::Ordinary,
            },
        }
    }

    /// The corrections that cover none of these files. A misspelt `staff_only` would hide nothing.
    pub fn unmatched<'a>(&'a self, files: &'a [&str]) -> impl Iterator<Item = &'a String> {
        self.public
            .iter()
            .chain(&self.staff_only)
            .filter(|path| !files.iter().any(|file| covers(path, file)))
    }
}

/// A path covers the file that it names, with or without its extension, and all below a folder.
fn covers(path: &str, file: &str) -> bool {
    let path = parts(path);
    parts(file).starts_with(&path)
        || file.rsplit_once('.').is_some_and(|(stem, _)| parts(stem) == path)
}

fn parts(path: &str) -> Vec<String> {
    path.split(['/', '\\'])
        .map(str::trim)
        .filter(|part| !["", "."].contains(part))
        .map(text::fold)
        .collect()
}
