//! Tables with aligned columns, at any width.

use comrak::nodes::TableAlignment;
use ratatui::text::{Line, Span};

use super::wrap::{hang, wrap};
use crate::tui::theme::Theme;

const GAP: usize = 2;
/// A column squeezed below this is unreadable, so each row becomes a list instead.
const MIN_COLUMN: usize = 8;

type Cell = Vec<Span<'static>>;

/// The first row is the header.
pub fn render(
    rows: &[Vec<Cell>],
    alignments: &[TableAlignment],
    max_columns: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let natural = |at: usize| {
        rows.iter()
            .filter_map(|row| row.get(at))
            .map(|cell| cell.iter().map(Span::width).sum::<usize>())
            .max()
            .unwrap_or(0)
    };
    let mut widths: Vec<usize> =
        (0..alignments.len()).map(|at| natural(at).clamp(1, max_columns.max(1))).collect();
    let total =
        |widths: &[usize]| widths.iter().sum::<usize>() + GAP * widths.len().saturating_sub(1);
    while total(&widths) > max_columns {
        match widths.iter_mut().max() {
            Some(widest) if *widest > MIN_COLUMN => *widest -= 1,
            _ => return as_lists(rows, max_columns, theme),
        }
    }
    let mut lines = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        let cells: Vec<Vec<Line>> =
            row.iter().zip(&widths).map(|(cell, width)| wrap(cell, *width)).collect();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut spans = Vec::new();
            for (at, ((cell, width), alignment)) in
                cells.iter().zip(&widths).zip(alignments).enumerate()
            {
                let words = cell.get(depth).cloned().unwrap_or_default();
                let spare = width.saturating_sub(words.width());
                let left = match alignment {
                    TableAlignment::Right => spare,
                    TableAlignment::Center => spare / 2,
                    _ => 0,
                };
                spans.push(Span::raw(" ".repeat(left + if at == 0 { 0 } else { GAP })));
                spans.extend(words.spans);
                spans.push(Span::raw(" ".repeat(spare - left)));
            }
            lines.push(Line::from(spans));
        }
        if position == 0 {
            let rules: Vec<String> = widths.iter().map(|width| "─".repeat(*width)).collect();
            lines.push(Line::from(Span::styled(rules.join(&" ".repeat(GAP)), theme.border)));
        }
    }
    lines
}

fn as_lists(rows: &[Vec<Cell>], max_columns: usize, theme: &Theme) -> Vec<Line<'static>> {
    let Some((header, body)) = rows.split_first() else { return Vec::new() };
    let cells = body.iter().flat_map(|row| header.iter().zip(row).enumerate());
    let lines = cells.flat_map(|(at, (name, cell))| {
        let mark = Span::styled(if at == 0 { "• " } else { "  " }, theme.accent);
        hang(mark, &[name.as_slice(), &[Span::raw(": ")], cell].concat(), max_columns)
    });
    lines.collect()
}
