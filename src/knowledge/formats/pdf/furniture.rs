//! Removes running headers, footers and page numbers.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::page::{Line, Printed};

/// How many lines at each edge of a page may be furniture.
const EDGE_LINES: usize = 2;

/// Returns the lines that it removed, each once.
pub fn remove(pages: &mut [Vec<Printed>]) -> BTreeSet<String> {
    let mut removed = BTreeSet::new();
    let mut page_counts: HashMap<(String, i32), usize> = HashMap::new();
    for page in pages.iter() {
        let patterns: HashSet<_> = edges(page).into_iter().map(|(_, line)| pattern(line)).collect();
        patterns.into_iter().for_each(|pattern| *page_counts.entry(pattern).or_default() += 1);
    }
    // A chapter's own header repeats for only a few pages.
    let enough = if pages.len() > 4 { 3 } else { 2 };
    for page in pages {
        let is_furniture = |line: &Line| {
            page_counts[&pattern(line)] >= enough && !line.text.ends_with('。')
                || is_page_number(&line.text)
        };
        let found: HashMap<usize, String> = edges(page)
            .into_iter()
            .filter(|(_, line)| is_furniture(line))
            .map(|(at, line)| (at, line.text.clone()))
            .collect();
        let mut positions = 0..;
        page.retain(|_| positions.next().is_some_and(|at| !found.contains_key(&at)));
        removed.extend(found.into_values());
    }
    removed
}

/// The highest and lowest lines, which need not be the first and last to be read.
fn edges(page: &[Printed]) -> Vec<(usize, &Line)> {
    let lines = page.iter().enumerate().filter_map(|(at, item)| {
        if let Printed::Line(line) = item { Some((at, line)) } else { None }
    });
    let (mut placed, mut unplaced): (Vec<_>, Vec<_>) =
        lines.partition(|(_, line)| line.shape.is_some());
    placed.sort_by_key(|(_, line)| line.shape.map(|shape| shape.baseline as i32));
    let inner = EDGE_LINES.min(placed.len())
        ..placed.len().saturating_sub(EDGE_LINES).max(EDGE_LINES.min(placed.len()));
    placed.drain(inner);
    unplaced.retain(|(at, _)| *at == 0 || at + 1 == page.len());
    [placed, unplaced].concat()
}

/// Its words and its height on the page. Numbers may differ only where they could count pages.
fn pattern(line: &Line) -> (String, i32) {
    let words = line.text.replace(' ', "");
    let counting = regex!(r"(?i)^[0-9]+\b|[0-9]+$|第[0-9]+[页頁]|page[0-9]+|[0-9]+/[0-9]+");
    let is_heading = line.shape.is_some_and(|shape| shape.is_bold || shape.size > 12.5);
    let words = if is_heading { words } else { counting.replace_all(&words, "0").into_owned() };
    (words, line.shape.map_or(0, |shape| (shape.baseline / 4.0) as i32))
}

fn is_page_number(text: &str) -> bool {
    // A telephone number may stand at the foot of a page too.
    let is_long = regex!("[0-9]{5}|([0-9][^0-9]*){7}").is_match(text);
    !is_long && regex!(r"(?i)^[-—/\s]*(page|第)?[\s0-9]*([页頁章]\s*[.,，]?\s*)?((/|of|共|[a-z]?-|[0-9]+\s*-)\s*[0-9]+\s*[页頁]?)?[-—\s]*$").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_telephone_number_is_no_page_number() {
        assert!(
            ["- 12 -", "第 3 页 共 20 页", "102 / 340", "2-14"].into_iter().all(is_page_number)
        );
        assert!(!["400 123 4567", "010-12345678", "95000"].into_iter().any(is_page_number));
    }
}
