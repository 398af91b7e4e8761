//! A list with one row selected.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::tui::render::{columns, fit};
use crate::tui::theme::Theme;

/// Labels with their details in a second column, scrolled so that the selected one shows.
pub fn draw_rows(
    frame: &mut Frame,
    area: Rect,
    rows: Vec<(String, String)>,
    selected: usize,
    theme: &Theme,
) {
    let width = usize::from(area.width).saturating_sub(2);
    let label_columns =
        rows.iter().map(|(label, _)| columns(label)).max().unwrap_or(0).min(width * 3 / 5);
    let lines = rows
        .iter()
        .enumerate()
        .skip((selected + 1).saturating_sub(area.height.into()))
        .take(area.height.into())
        .map(|(at, (label, detail))| {
            let (label, detail) =
                (fit(label, label_columns), fit(detail, width.saturating_sub(label_columns + 2)));
            let [label_style, detail_style] =
                if at == selected { [theme.selected(); 2] } else { [Style::new(), theme.dim] };
            let (gap, rest) = (
                label_columns + 2 - columns(&label),
                width.saturating_sub(label_columns + 1 + columns(&detail)),
            );
            Line::from(vec![
                Span::styled(format!(" {label}{}", " ".repeat(gap)), label_style),
                Span::styled(detail + &" ".repeat(rest), detail_style),
            ])
        });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
}
