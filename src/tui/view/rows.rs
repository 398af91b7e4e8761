//! A list with one row selected.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::text;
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

/// The line that filters or searches a list. A long text shows its end, where the caret is.
pub fn draw_search_line(frame: &mut Frame, area: Rect, typed: &str, hint: &str, theme: &Theme) {
    let (typed, room) = (text::printable(typed), usize::from(area.width).saturating_sub(4));
    let mut ends = typed.char_indices().map(|(at, _)| &typed[at..]);
    let prompt =
        format!(" › {}", fit(ends.find(|end| columns(end) <= room).unwrap_or_default(), room));
    frame.set_cursor_position((area.x + columns(&prompt) as u16, area.y));
    let hint =
        Span::styled(if typed.is_empty() { fit(hint, room) } else { String::new() }, theme.dim);
    frame.render_widget(Line::from(vec![Span::styled(prompt, theme.accent), hint]), area);
}
