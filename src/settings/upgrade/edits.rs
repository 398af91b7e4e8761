//! Changes to a home's files, which are all planned before any is made.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::files;
use crate::settings::resources::Resources;
use crate::text::yaml::{self, Value};

const KEPT_FOLDER: &str = "before-upgrade";

pub struct Edits<'a> {
    pub resources: &'a Resources,
    /// By name, a file's new text, or `None` to set it aside.
    planned: BTreeMap<String, Option<String>>,
}

impl<'a> Edits<'a> {
    pub fn new(resources: &'a Resources) -> Self {
        Self { resources, planned: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.planned.is_empty()
    }

    /// The user's file as it will be. One that cannot be read is left for its reader to report.
    pub fn text(&self, name: &str) -> Option<String> {
        self.planned.get(name).cloned().unwrap_or_else(|| self.resources.own_text(name).ok()?)
    }

    /// Null if there is none, or if it is not a map of keys.
    pub fn yaml(&self, name: &str) -> Value {
        self.text(name)
            .and_then(|text| yaml::parse(&text).ok())
            .filter(Value::is_mapping)
            .unwrap_or_default()
    }

    pub fn set_text(&mut self, name: &str, text: Option<String>) {
        self.planned.insert(name.to_owned(), text);
    }

    /// A file with no key left is set aside.
    pub fn set_yaml(&mut self, name: &str, value: &Value) -> Result<()> {
        let has_keys = value.as_mapping().is_some_and(|keys| !keys.is_empty());
        let header = format!(
            "# Rewritten by an upgrade. The earlier file, with its comments, is in {KEPT_FOLDER}/.\n"
        );
        self.set_text(
            name,
            has_keys.then(|| yaml::write(value)).transpose()?.map(|body| header + &body),
        );
        Ok(())
    }

    /// Returns the folder of the earlier files. Assistants' files come first by name, so a key that moves
    /// to one is there before it leaves its old place, wherever this is killed.
    pub fn apply(self) -> Result<PathBuf> {
        let (root, kept) = (&self.resources.root, self.resources.root.join(KEPT_FOLDER));
        for name in self.planned.keys().filter(|name| root.join(name).exists()) {
            files::write_new(&kept.join(name), &files::read(&root.join(name))?)?;
        }
        for (name, text) in &self.planned {
            match text {
                Some(text) => files::replace(&root.join(name), text.as_bytes())?,
                None => fs::remove_file(root.join(name))?,
            }
        }
        Ok(kept)
    }
}
