//! Draws a board: its search line, its rows, and the selected row's detail or the open form.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::rows::{draw_rows, draw_search_line};
use crate::text;
use crate::tui::board::{Board, Filling};
use crate::tui::render::{fit, hang, wrap};
use crate::tui::request::View;
use crate::tui::row::{Detail, Row};
use crate::tui::theme::Theme;

const MIN_LISTED: u16 = 3;
const MAX_FIELD_ROWS: usize = 3;

pub fn draw(frame: &mut Frame, board: &mut Board, area: Rect, theme: &Theme) {
    let (hint, rows) = (board.view.search_hint(), board.rows.as_deref().unwrap_or_default());
    let room = area.height.saturating_sub(u16::from(hint.is_some()) + 1 + detail_rows(&board.view));
    let listed = rows.len().min(room.max(MIN_LISTED).min(area.height * 2 / 3).into()) as u16;
    let heights = [hint.is_some().into(), listed, 1].map(Constraint::Length);
    let [search, list, rule, detail] =
        Layout::vertical(heights.into_iter().chain([Constraint::Fill(1)])).areas(area);
    let detail = detail.inner(Margin::new(1, 0));
    if let Some(hint) = hint {
        draw_search_line(frame, search, &board.typed, &hint, theme);
    }
    let Some(current) = rows.get(board.selected) else {
        let advice = match () {
            _ if board.rows.is_none() => return,
            _ if board.typed.is_empty() => board.view.advice(),
            _ => t!("hint.not_found"),
        };
        let lines = wrap(&[Span::styled(advice, theme.dim)], detail.width.into());
        return frame.render_widget(Paragraph::new(lines), detail);
    };
    let first = (board.selected + 1).saturating_sub(list.height.into());
    let shown = rows.iter().skip(first).take(list.height.into());
    let cells = shown.map(|row| (text::one_line(&row.label), text::one_line(&row.note)));
    draw_rows(frame, list, cells.collect(), board.selected - first, theme);
    let place = format!(" {}/{} ──", board.selected + 1, rows.len());
    let width = usize::from(rule.width);
    frame.render_widget(Span::styled(format!("{place:─>width$}"), theme.border), rule);

    if let Some(filling) = &mut board.filling {
        return draw_form(frame, filling, detail, theme);
    }
    let mut lines = detail_lines(current, detail.width.into(), theme);
    board.detail_scroll = board.detail_scroll.min(lines.len().saturating_sub(detail.height.into()));
    if lines.len() > board.detail_scroll + usize::from(detail.height) {
        frame.render_widget(Span::styled(format!(" {} ", t!("screen.more")), theme.accent), rule);
    }
    frame.render_widget(Paragraph::new(lines.split_off(board.detail_scroll)), detail);
}

fn detail_rows(view: &View) -> u16 {
    match view {
        // Room for five closest entries and the question.
        View::Gaps => 11,
        View::Audit | View::Entries(_) | View::Correction(_) | View::Lessons => 9,
        View::Folders(_) | View::Understood | View::Customers | View::Keys => 5,
    }
}

fn detail_lines(row: &Row, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let lines = |detail: &Detail| match detail {
        Detail::Text(words) => wrap(&[Span::raw(words)], width),
        Detail::Named(name, words) => hang(
            Span::styled(format!("{}  ", fit(name, width / 3)), theme.accent),
            &[Span::raw(words)],
            width,
        ),
        Detail::Keyed(key, title, words) => vec![
            Line::from(vec![
                Span::styled(format!("{key} "), theme.accent.bold()),
                Span::raw(fit(title, width.saturating_sub(2))),
            ]),
            Line::styled(fit(&format!("  {}", text::one_line(words)), width), theme.dim),
        ],
    };
    let searching = row.partial.as_ref().map(|_| Line::styled(t!("board.searching"), theme.dim));
    searching.into_iter().chain(row.detail.iter().flat_map(lines)).collect()
}

fn draw_form(frame: &mut Frame, filling: &mut Filling, mut area: Rect, theme: &Theme) {
    let fields = filling.form.fields.iter().zip(&mut filling.editors).enumerate();
    let last = filling.form.fields.len() - 1;
    for (at, ((label, _), editor)) in fields {
        let rows = if at == last {
            area.height
        } else {
            editor.height(area.width).min(MAX_FIELD_ROWS) as u16
        };
        let heights = [Constraint::Length(1), Constraint::Max(rows), Constraint::Fill(1)];
        let [above, field, rest] = Layout::vertical(heights).areas(area);
        let style = if at == filling.focus { theme.accent } else { theme.dim };
        frame.render_widget(Span::styled(fit(label, above.width.into()), style), above);
        let caret = editor.draw(field, frame.buffer_mut());
        if at == filling.focus {
            frame.set_cursor_position(caret);
        }
        area = rest;
    }
}
