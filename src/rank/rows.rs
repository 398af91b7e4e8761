//! What a question must say for a table's row to be the one: its way, its amount, or a cell that can be seen.

use crate::knowledge::{Entry, Shape};
use crate::settings::ColumnRole as Role;
use crate::text::{self, range::Range};

/// Whether the row is for another way or another amount than the question's.
pub fn is_for_another(entry: &Entry, folded: &str) -> bool {
    if let Some(ends) = &entry.route {
        return !asks_way(folded, ends.each_ref().map(|end| text::fold(end)));
    }
    let mut ranges =
        entry.values(Role::Label).filter_map(|label| Range::written(&text::fold(label)));
    matches!(entry.shape, Shape::Row | Shape::WideRow)
        && ranges.any(|range| range.lacks_all_in(folded))
}

/// The start comes first, unless the end is said to be one: 到甲地，从乙地出发.
fn asks_way(folded: &str, [from, to]: [String; 2]) -> bool {
    let Some((start, end)) = folded.find(&from).zip(folded.rfind(&to)) else { return false };
    let is_start = |at: usize| {
        folded[..at].trim_end().ends_with(['从', '由']) || folded[..at].ends_with("from ")
    };
    is_start(start) || start < end && !is_start(end)
}

/// Whether the question names a column whose cell in this row cannot be seen.
pub fn asks_for_unseen(entry: &Entry, folded: &str) -> bool {
    let is_named =
        |name: &String| folded.contains(regex!(r" ?\(.*").replace(&text::fold(name), "").as_ref());
    entry.unseen.iter().any(is_named)
}
