//! Draws the gaps screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::rows::draw_rows;
use crate::text::{self, locale, markdown};
use crate::tui::gaps::Gaps;
use crate::tui::render::{fit, wrap};
use crate::tui::theme::Theme;

pub fn draw(frame: &mut Frame, gaps: &Gaps, area: Rect, theme: &Theme) {
    let Some(gap) = gaps.current() else {
        return frame
            .render_widget(Span::styled(format!(" {}", t!("gaps.empty")), theme.dim), area);
    };
    let listed = (gaps.groups.len() as u16).min(area.height.saturating_sub(14).max(3));
    let [list, _, detail] =
        Layout::vertical([Constraint::Length(listed), Constraint::Length(1), Constraint::Fill(1)])
            .areas(area);
    let rows = gaps.groups.iter().map(|gap| (gap.questions[0].clone(), format!("×{}", gap.count)));
    draw_rows(frame, list, rows.collect(), gaps.selected, theme);

    let detail = Rect { x: detail.x + 1, width: detail.width.saturating_sub(2), ..detail };
    let width = usize::from(detail.width);
    let mut lines = vec![
        Line::styled(fit(&locale::list(&gap.questions), width), theme.accent.bold()),
        Line::default(),
    ];
    match (&gaps.draft, &gaps.closest) {
        (Some(draft), _) => {
            lines.push(Line::styled(t!("gaps.type_answer"), theme.dim));
            // The mark keeps a place for the cursor, so that an input method follows the text.
            lines.extend(wrap(&[Span::raw(draft.text() + "▏")], width));
            let column = lines.last().map_or(0, Line::width).saturating_sub(1);
            let row = (lines.len() as u16).min(detail.height).saturating_sub(1);
            frame.set_cursor_position((detail.x + column as u16, detail.y + row));
        }
        (None, None) => lines.push(Line::styled(t!("gaps.searching"), theme.dim)),
        (None, Some(closest)) => {
            for (number, passage) in (1..).zip(closest) {
                let mark = if gap.suggested.contains(passage) { "★ " } else { "" };
                let title = fit(
                    &format!("{mark}{}  · {}", passage.title(), passage.citation()),
                    width.saturating_sub(2),
                );
                lines.push(Line::from(vec![
                    Span::styled(format!("{number} "), theme.accent.bold()),
                    Span::raw(title),
                ]));
                lines.push(Line::styled(
                    fit(
                        &format!("  {}", text::one_line(&markdown::to_plain(passage.body()))),
                        width,
                    ),
                    theme.dim,
                ));
            }
        }
    }
    let hidden =
        if gaps.draft.is_some() { (lines.len() as u16).saturating_sub(detail.height) } else { 0 };
    frame.render_widget(Paragraph::new(lines).scroll((hidden, 0)), detail);
}
