//! Answers that take more than one entry: a section with its sub-headings, and what a lead-in announces.

use anyhow::Result;

use super::{cells, sentences};
use crate::index::{PassageId, Snapshot};
use crate::knowledge::{Entry, Shape, without_number};
use crate::text;
use crate::turn::{Claim, Support};

/// No one reads a longer answer in a chat. Its parts are offered instead.
const MAX_SECTION_CHARS: usize = 900;

/// Everything under the heading above this entry's own. `None` if that is too long.
pub fn around(snapshot: &Snapshot, id: PassageId, entry: &Entry) -> Result<Option<Vec<Claim>>> {
    let path: Vec<&str> = entry.passage.headings.iter().map(String::as_str).collect();
    Ok(snapshot.section(id, &path)?.and_then(|section| claims(section.all(), path.len())))
}

/// The rest of this entry's section, with its sub-sections. `None` if that is too long.
pub fn after(snapshot: &Snapshot, id: PassageId, entry: &Entry) -> Result<Option<Vec<Claim>>> {
    let path = entry.passage.section_path();
    Ok(snapshot.section(id, &path)?.and_then(|section| claims(section.after, path.len())))
}

/// Each entry in full, after any of its headings that lie below `depth`.
fn claims(entries: Vec<Entry>, depth: usize) -> Option<Vec<Claim>> {
    let (mut claims, mut last_heading) = (Vec::<Claim>::new(), String::new());
    for entry in entries {
        let mut parts = entry.parts();
        // The pieces of running text overlap.
        let said = claims.last().filter(|_| entry.shape == Shape::Prose);
        parts.retain(|part| said.is_none_or(|said| said.parts.last() != Some(&part.text)));
        let body = match entry.shape {
            Shape::Row | Shape::WideRow | Shape::Band => {
                cells::worded(&entry, &Vec::from_iter(0..entry.value_fields().count()))
            }
            _ => sentences::joined(parts.iter()),
        };
        let below = entry.passage.section_path().into_iter().skip(depth).map(without_number);
        let heading = below.collect::<Vec<_>>().join(" › ");
        let is_new = !heading.is_empty() && heading != last_heading;
        claims.push(Claim {
            text: if is_new { format!("{heading}\n{body}").trim().to_owned() } else { body },
            parts: parts.into_iter().map(|part| part.text).collect(),
            support: Support::Passage(entry.passage),
            remarks: entry.remarks,
        });
        last_heading = heading;
    }
    let size: usize = claims.iter().map(|claim| text::char_count(&claim.text)).sum();
    (size <= MAX_SECTION_CHARS).then_some(claims)
}
