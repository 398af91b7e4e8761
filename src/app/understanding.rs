//! What a desk made of its folder, for staff to check.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use crate::audience::Viewer;
use crate::index::Library;
use crate::knowledge::Skipped;
use crate::passage::TAUGHT_FILE;
use crate::settings::{ColumnRole, Correction};
use crate::text::day;

pub struct Understanding {
    pub files: Vec<ReadFile>,
    pub skipped: Vec<Skipped>,
    /// How many files are passed over in silence, for each reason.
    pub left_out: BTreeMap<String, usize>,
    /// Those that exclude each other stand together.
    pub scopes: Vec<Vec<String>>,
    pub contact: Option<String>,
    pub corrections: Vec<Correction>,
}

pub struct ReadFile {
    pub name: String,
    pub entry_count: u32,
    /// Why some of its entries are for staff, with how many.
    pub staff_only: Vec<(String, usize)>,
    pub private_columns: Vec<String>,
    /// What else of it gives no answer.
    pub omissions: Vec<String>,
    /// Whether it is taken for one edition of some document.
    pub is_edition: bool,
    pub is_in_force: bool,
}

impl Understanding {
    pub(super) fn of(library: &std::sync::Arc<Library>) -> Result<Self> {
        let snapshot = library.snapshot(Viewer::Staff)?;
        let catalog = snapshot.catalog();
        let mut kinds: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for scope in &catalog.scopes {
            kinds.entry(scope.kind).or_default().push(scope.name.clone());
        }
        let (editions, superseded): (HashSet<&str>, _) =
            (catalog.edition_files().collect(), catalog.superseded(day::today(), None));
        let mut findings: HashMap<_, _> = library.findings()?.into_iter().collect();
        let read = |(name, entry_count): (String, u32)| {
            let found = findings.remove(&name).unwrap_or_default();
            let private = found.roles.iter().filter(|(_, role)| *role == ColumnRole::Private);
            let grounds =
                found.staff_only.iter().map(|(ground, count)| (ground.describe(), *count));
            ReadFile {
                entry_count,
                staff_only: grounds.collect(),
                private_columns: private.map(|(column, _)| column.clone()).collect(),
                omissions: found.omissions(&name),
                is_edition: editions.contains(name.as_str()),
                is_in_force: !superseded.contains(name.as_str()),
                name,
            }
        };
        let skipped = library.skipped()?;
        let mut counts = library.entry_counts()?;
        counts.retain(|(name, count)| {
            name != TAUGHT_FILE && (*count > 0 || skipped.iter().all(|unread| unread.file != *name))
        });
        Ok(Self {
            files: counts.into_iter().map(read).collect(),
            left_out: library.left_out(&skipped)?,
            skipped,
            scopes: kinds.into_values().collect(),
            contact: snapshot.contact(&[]),
            corrections: library.corrected()?,
        })
    }
}
