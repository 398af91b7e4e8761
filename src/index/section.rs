//! The entries that stand under one heading.

use anyhow::Result;

use super::snapshot::Snapshot;
use super::store::PassageId;
use crate::knowledge::Entry;
use crate::text::day;

/// A section that reaches further from an entry than this is a chapter.
const MAX_REACH: usize = 16;

pub struct Section {
    before: Vec<Entry>,
    own: Entry,
    pub after: Vec<Entry>,
}

impl Section {
    pub fn all(self) -> Vec<Entry> {
        self.before.into_iter().chain([self.own]).chain(self.after).collect()
    }
}

impl Snapshot {
    /// The entries in force around this one whose headings start with `path`, and that are no more
    /// restricted than it is. `None` if they are too many.
    pub fn section(&self, id: PassageId, path: &[&str]) -> Result<Option<Section>> {
        let Some(own) = self.entry(id)? else { return Ok(None) };
        let near = self.read(|store| store.neighbours(id, MAX_REACH as u32 + 1))?;
        let (above, below) = near.split_at(near.iter().position(|near| *near == id).unwrap_or(0));
        let catalog = self.catalog();
        let side = |ids: &mut dyn Iterator<Item = &PassageId>| {
            let mut entries = Vec::new();
            for (distance, id) in ids.enumerate() {
                match self.entry(*id)? {
                    Some(entry) if !entry.passage.section_path().starts_with(path) => break,
                    _ if distance == MAX_REACH => return anyhow::Ok(None),
                    entry => entries.extend(entry.filter(|entry| {
                        entry.passage.restriction <= own.passage.restriction
                            && !catalog.has_lapsed(*id, day::today())
                    })),
                }
            }
            Ok(Some(entries))
        };
        let sides = side(&mut above.iter().rev())?.zip(side(&mut below.iter().skip(1))?);
        Ok(sides.map(|(mut before, after)| {
            before.reverse();
            Section { before, own, after }
        }))
    }
}
