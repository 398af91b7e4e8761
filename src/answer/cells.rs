//! Chooses the cells of a row that a question asks for, and words them with their label.

use super::words::Words;
use crate::knowledge::catalog::{Catalog, ScopeId};
use crate::knowledge::{Entry, Field, Shape};
use crate::rank::Match;
use crate::settings::ColumnRole as Role;
use crate::text;
use crate::text::range::Range;

/// A row with no more cells than this is given whole, unless the question names a column.
const FEW_CELLS: usize = 4;
const NAMED: f32 = 0.3;

/// Positions among the row's value fields. `ranked` has them all, best first.
pub fn choose(
    candidate: &Match,
    ranked: &[(usize, f32)],
    scopes: &[ScopeId],
    catalog: &Catalog,
    folded_question: &str,
    words: &Words,
) -> Vec<usize> {
    let fields: Vec<&Field> = candidate.entry.value_fields().collect();
    let owners = |at: usize| catalog.spellings.named_in(&fields[at].name);
    let mut cells: Vec<usize> = ranked
        .iter()
        .map(|(at, _)| *at)
        .filter(|at| catalog.admits(scopes, &owners(*at)))
        .collect();
    let is_remark = |at: usize| words.remarks.are_in(&text::fold(&fields[at].name));
    let echo = |at: usize| if is_remark(at) { 0.0 } else { candidate.parts[at].name_echo };
    let best_echo = cells.iter().map(|at| echo(*at)).fold(0.0, f32::max);
    let has_owners = cells.iter().any(|at| !owners(*at).is_empty());
    let is_wide = cells.len() > FEW_CELLS || cells.iter().filter(|at| !is_remark(**at)).count() > 2;
    let tiers: Vec<Option<Range>> =
        fields.iter().map(|field| Range::written(&text::fold(&field.name))).collect();
    if tiers.iter().flatten().count() > 1 {
        let is_asked =
            |at: &usize| tiers[*at].as_ref().is_some_and(|tier| tier.holds_one_in(folded_question));
        if cells.iter().any(is_asked) {
            cells.retain(|at| is_asked(at) || is_remark(*at));
        }
    } else if candidate.entry.shape != Shape::Record && is_wide && !has_owners {
        let leading: Vec<usize> = cells
            .iter()
            .copied()
            .take(if cells.len() > FEW_CELLS { 2 } else { FEW_CELLS })
            .collect();
        // A column of words, such as a cause, may be named by a question that wants the remedy too.
        let is_figure = |at: usize| fields[at].value.contains(|c: char| c.is_ascii_digit());
        let is_named = |at: usize| echo(at) >= NAMED.max(0.8 * best_echo);
        let narrows =
            cells.iter().any(|at| is_named(*at) && (is_figure(*at) || cells.len() > FEW_CELLS));
        cells.retain(|at| {
            is_remark(*at) || if narrows { is_named(*at) } else { leading.contains(at) }
        });
    }
    cells.sort_unstable();
    cells
}

/// For example `Locker: deposit 20, size large`.
pub fn worded(entry: &Entry, cells: &[usize]) -> String {
    let fields: Vec<&Field> = entry.value_fields().collect();
    let key = entry.values(Role::RecordKey).next();
    let label = entry.lead().or(key).unwrap_or_default();
    let is_chinese = entry.passage.text.contains(text::is_han);
    let (colon, semicolon) = if is_chinese { ("：", "；") } else { (": ", "; ") };
    // Beside the one value of its row, a column's name only repeats the table's subject.
    let named = |field: &Field| match field.name.is_empty()
        || fields.len() == 1 && !label.is_empty() && field.value.contains(char::is_alphabetic)
    {
        true => field.value.clone(),
        false => format!("{} {}", field.name, field.value),
    };
    let values = cells.iter().map(|at| named(fields[*at])).collect::<Vec<_>>().join(semicolon);
    if label.is_empty() { values } else { format!("{label}{colon}{values}") }
}
