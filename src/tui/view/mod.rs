//! Draws the app: header, conversation, panel, input box, status line and footer.

mod bars;
mod board;
mod overlay;
mod panel;
mod rows;
mod welcome;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph};

use super::app::{App, Focus};
use super::commands;
use super::overlay::Overlay;
use super::render::{Look, columns, fit};
use super::theme::Theme;

const MIN_SIZE: (u16, u16) = (20, 8);
/// From this width the panel fits beside the conversation. Below it, they take turns.
const SIDE_BY_SIDE_COLUMNS: u16 = 76;
/// Longer lines are hard to read.
const MAX_TEXT_COLUMNS: u16 = 120;
const MAX_INPUT_ROWS: usize = 8;
const MAX_COMPLETIONS: usize = 8;
const MAX_OFFERED: usize = 5;

pub fn draw(frame: &mut Frame, app: &mut App) {
    let screen = frame.area();
    frame.buffer_mut().set_style(screen, app.theme.base);
    if screen.width < MIN_SIZE.0 || screen.height < MIN_SIZE.1 {
        return frame.render_widget(Line::raw(t!("screen.too_small")), screen);
    }
    // Borders, padding, and one column for the caret after a full line.
    let input_rows =
        app.editor.height(screen.width - 5).min(MAX_INPUT_ROWS).min(usize::from(screen.height) / 4)
            as u16;
    let offered =
        app.start.as_ref().map_or(0, |offer| offer.choices.len().min(MAX_OFFERED) as u16 + 2);
    let [header, body, offer, status, input, footer] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(offered.min(screen.height / 3)),
        Constraint::Length(1),
        Constraint::Length(input_rows + 2),
        Constraint::Length(1),
    ])
    .areas(screen);

    let is_wide = screen.width >= SIDE_BY_SIDE_COLUMNS;
    app.shows_panel = app.wants_panel.unwrap_or(is_wide) || matches!(app.focus, Focus::Panel(_));
    let panel_columns = match (app.shows_panel, is_wide) {
        (false, _) => 0,
        (true, true) => (screen.width * 3 / 10).clamp(30, 52),
        (true, false) => screen.width,
    };
    let [conversation, side] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel_columns)]).areas(body);
    if !conversation.is_empty() {
        draw_conversation(frame, app, conversation);
    }
    if app.shows_panel {
        panel::draw(frame, app, side);
    }
    frame.render_widget(bars::header(app, header.width.into()), header);
    frame.render_widget(bars::status(app, status.width.into()), status);
    frame.render_widget(bars::footer(app, footer.width.into()), footer);
    draw_start(frame, app, offer);
    draw_input(frame, app, input);
    match app.overlay {
        // A board has news of its own, so the status line moves below it.
        Some(Overlay::Board(_)) => {
            let whole = body.union(input);
            let [over, below] =
                Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(whole);
            overlay::draw(frame, app, over);
            clear(frame, below, &app.theme);
            frame.render_widget(bars::status(app, below.width.into()), below);
        }
        Some(_) => overlay::draw(frame, app, body.union(input)),
        None => draw_completions(frame, app, body.union(status)),
    }
}

fn draw_conversation(frame: &mut Frame, app: &mut App, area: Rect) {
    let area = Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area };
    let mut area =
        area.inner(Margin::new((area.width.saturating_sub(MAX_TEXT_COLUMNS) / 2).max(1), 0));
    let look =
        Look { theme: app.theme, columns: area.width.into(), shows_reasoning: app.shows_reasoning };
    let lines = app.transcript.visible(look, area.height.into());
    if app.transcript.turns().next().is_none() {
        // Notices stay in view, below the welcome.
        let [above, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(lines.len() as u16)])
                .areas(area);
        frame.render_widget(Paragraph::new(welcome::lines(app, above)), above);
        area = below;
    }
    frame.render_widget(Paragraph::new(lines.clone()), area);
    if let Focus::Find(wanted) = &app.focus {
        mark_matches(frame, area, &lines, &wanted.to_lowercase(), app.theme.warning.reversed());
    }
}

fn mark_matches(frame: &mut Frame, area: Rect, lines: &[Line], wanted: &str, style: Style) {
    for (row, line) in area.rows().zip(lines) {
        let words = line.to_string().to_lowercase();
        for (at, _) in words.match_indices(wanted) {
            let cells = Rect {
                x: row.x + columns(&words[..at]) as u16,
                width: columns(wanted) as u16,
                ..row
            };
            frame.buffer_mut().set_style(cells.intersection(row), style);
        }
    }
}

fn framed(title: &str, style: Style, area: Rect) -> Block<'static> {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(style);
    if title.is_empty() {
        block
    } else {
        block.title(Span::styled(
            format!(" {} ", fit(title, area.width.saturating_sub(4).into())),
            style.bold(),
        ))
    }
}

/// Empties an area. A wide character that straddles its left edge would hide the border.
fn clear(frame: &mut Frame, area: Rect, theme: &Theme) {
    let margin = Rect { x: area.x.saturating_sub(1), width: area.width + 2, ..area }
        .intersection(frame.area());
    for row in margin.rows() {
        let beside = frame.buffer_mut().cell_mut((margin.x.saturating_sub(1), row.y));
        beside.filter(|cell| columns(cell.symbol()) > 1).map(|cell| cell.set_symbol(" "));
    }
    frame.render_widget(Clear, margin);
    frame.buffer_mut().set_style(margin, theme.base);
}

fn draw_input(frame: &mut Frame, app: &mut App, area: Rect) {
    let theme = app.theme;
    let inside = area.inner(Margin::new(2, 1));
    let inside = Rect { width: inside.width - 1, ..inside };
    let (title, style) = match app.focus {
        Focus::Find(_) => (t!("command.find_short"), theme.warning),
        Focus::Panel(_) => (String::new(), theme.border),
        Focus::Input if app.is_editing_last => (t!("screen.editing"), theme.warning),
        Focus::Input => (String::new(), theme.of_mode(bars::mode(app))),
    };
    frame.render_widget(framed(&title, style, area), area);
    let caret = if let Focus::Find(wanted) = &app.focus {
        let shown = fit(wanted, inside.width.into());
        frame.render_widget(Line::raw(&shown), inside);
        (inside.x + columns(&shown) as u16, inside.y).into()
    } else {
        let caret = app.editor.draw(inside, frame.buffer_mut());
        if app.editor.is_empty() {
            frame.render_widget(
                Span::styled(fit(&t!("screen.placeholder"), inside.width.into()), theme.dim),
                inside,
            );
        }
        caret
    };
    if app.overlay.is_none() && !matches!(app.focus, Focus::Panel(_)) {
        frame.set_cursor_position(caret);
    }
}

fn draw_start(frame: &mut Frame, app: &App, area: Rect) {
    let Some(offer) = &app.start else { return };
    let rows = offer.choices.iter().map(|choice| (choice.label.clone(), choice.detail.clone()));
    frame.render_widget(framed(&t!("desks.start"), app.theme.accent, area), area);
    rows::draw_rows(
        frame,
        area.inner(Margin::new(1, 1)),
        rows.collect(),
        offer.selected,
        &app.theme,
    );
}

fn draw_completions(frame: &mut Frame, app: &App, above: Rect) {
    let completions = commands::completions(&app.editor.text());
    let row_count =
        completions.len().min(MAX_COMPLETIONS).min(usize::from(above.height).saturating_sub(2));
    if row_count == 0 || app.focus != Focus::Input {
        return;
    }
    let area = Rect {
        y: above.bottom() - row_count as u16 - 2,
        height: row_count as u16 + 2,
        width: above.width.min(76),
        ..above
    };
    let rows = completions.iter().map(|spec| (spec.usage(), spec.description()));
    clear(frame, area, &app.theme);
    frame.render_widget(framed("", app.theme.border, area), area);
    rows::draw_rows(
        frame,
        area.inner(Margin::new(1, 1)),
        rows.collect(),
        app.completion,
        &app.theme,
    );
}
