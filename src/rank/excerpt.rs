//! What the reranker reads of a match. The judge was trained on texts of this form.

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use super::matches::Match;
use crate::knowledge::catalog::Catalog;
use crate::knowledge::{Entry, without_number};
use crate::text;

/// The reranker's time grows with what it reads, and the best sentences are enough. It reads
/// about as much in a Chinese character as in two letters, so this counts columns.
const EXCERPT_WIDTH: usize = 200;
const MAX_EXCERPT_CHARS: usize = 300;
const MAX_PARTS: usize = 3;
/// A longer heading is a sentence, and would cost more than it says.
const MAX_TRAIL_HEADING_WIDTH: usize = 60;

/// Its document's title and the heading above its own, since "Who can apply?" stands on many pages.
/// A scope's name is left out, as it is from the question.
pub fn trail(entry: &Entry, catalog: &Catalog) -> String {
    let headings = entry.passage.headings.iter().filter(|_| entry.fields.is_empty());
    let above: Vec<&str> = headings
        .map(|heading| without_number(heading))
        .filter(|heading| *heading != entry.context() && heading.width() <= MAX_TRAIL_HEADING_WIDTH)
        .collect();
    let ends: IndexSet<&str> = above.first().into_iter().chain(above.last()).copied().collect();
    catalog.spellings.without_names(&Vec::from_iter(ends).join(" "))
}

impl Match {
    /// Its headings and nearest wording, and its best parts in their order. A person's details and a
    /// user's own wording are private, and must not leave this machine.
    pub fn excerpt(&self, is_private_read: bool) -> String {
        if self.entry.passage.is_about_a_person() && !is_private_read {
            return "…".to_owned();
        }
        let mut heading = self.entry.subject();
        let is_lead = self.nearest_wording == 0 && self.entry.lead().is_some();
        let is_taught = self.nearest_wording >= self.entry.prepared_range().end;
        let nearest = self.entry.all_wordings().nth(self.nearest_wording);
        if let Some(similar) = nearest.filter(|_| !is_lead && (is_private_read || !is_taught)) {
            heading += &format!(" {similar}");
        }
        let (mut chosen, mut width) = (Vec::new(), heading.width());
        for at in self.ranked_parts().into_iter().take(MAX_PARTS) {
            width += self.parts[at].part.text.width();
            chosen.extend((chosen.is_empty() || width <= EXCERPT_WIDTH).then_some(at));
        }
        chosen.sort_unstable();
        let parts = chosen.into_iter().map(|at| &self.parts[at].part.text);
        let excerpt =
            parts.fold(format!("{} {heading}", self.trail), |text, part| text + " " + part);
        text::normalize(text::first_chars(&text::one_line(&excerpt), MAX_EXCERPT_CHARS))
    }

    /// What the reranker reads to compare one part with the others of its entry.
    pub fn part_in_context(&self, at: usize) -> String {
        text::normalize(format!("{} {}", self.entry.context(), self.parts[at].part.text).trim())
    }
}
