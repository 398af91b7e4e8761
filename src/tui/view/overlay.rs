//! Draws what is open over the conversation.

use ratatui::Frame;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::board;
use super::rows::{draw_rows, draw_search_line};
use crate::app::Surroundings;
use crate::tui::app::App;
use crate::tui::commands::TABLE;
use crate::tui::overlay::{Body, Overlay, Page, Picker};
use crate::tui::render::{hang, wrap};
use crate::tui::theme::Theme;

const MAX_COLUMNS: u16 = 100;
/// From this width, help has room for its descriptions beside the keys.
const WIDE_HELP_COLUMNS: usize = 70;

pub fn draw(frame: &mut Frame, app: &mut App, over: Rect) {
    let (theme, Some(overlay)) = (app.theme, &mut app.overlay) else { return };
    let (title, rows) = match overlay {
        Overlay::Page(page) => (page.title.clone(), over.height),
        Overlay::Board(board) => (board.view.title(), over.height),
        Overlay::Picker(picker) => (
            picker.title.clone(),
            (picker.choices.len().max(3).min(over.height.into()) as u16 + 4).min(over.height),
        ),
    };
    let area =
        over.centered(Constraint::Length(over.width.min(MAX_COLUMNS)), Constraint::Length(rows));
    // Scraps of the conversation on either side would only distract.
    super::clear(frame, Rect { x: over.x, width: over.width, ..area }, &theme);
    frame.render_widget(super::framed(&title, theme.accent, area), area);
    match overlay {
        Overlay::Board(screen) => board::draw(frame, screen, area.inner(Margin::new(1, 1)), &theme),
        Overlay::Page(page) => draw_page(frame, page, area.inner(Margin::new(2, 1)), &theme),
        Overlay::Picker(picker) => {
            draw_picker(frame, picker, area.inner(Margin::new(1, 1)), &theme)
        }
    }
}

fn draw_page(frame: &mut Frame, page: &mut Page, area: Rect, theme: &Theme) {
    let width = usize::from(area.width);
    let (mut lines, mut first_in_view) = (Vec::new(), 0);
    match &page.body {
        Body::Help => lines = help(width, theme),
        Body::Sections(sections) => {
            for (heading, words) in sections {
                lines.push(Line::styled(heading.clone(), theme.accent.bold()));
                lines.extend(wrap(&[Span::raw(words)], width));
                lines.push(Line::default());
            }
        }
        Body::Source(excerpt) => {
            let around =
                |words: &str| hang(Span::raw("  "), &[Span::styled(words, theme.dim)], width);
            let Surroundings { before, after } = &excerpt.around;
            lines = around(&format!("{before}\n"));
            first_in_view = lines.len().saturating_sub(usize::from(area.height) / 4);
            for mut line in wrap(&[Span::raw(&excerpt.passage.text)], width.saturating_sub(2)) {
                line.spans.insert(0, Span::styled("┃ ", theme.accent));
                lines.push(line);
            }
            lines.extend(around(after.strip_prefix('\n').unwrap_or(after)));
        }
    }
    let scroll =
        page.scroll.unwrap_or(first_in_view).min(lines.len().saturating_sub(area.height.into()));
    page.scroll = Some(scroll);
    frame.render_widget(Paragraph::new(lines.split_off(scroll)), area);
}

fn help(width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let keys = [
        ("Enter", "help.send"),
        ("Alt+Enter, Ctrl+J", "help.newline"),
        ("PgUp PgDn, Home End", "help.scroll"),
        ("Up Down", "help.history"),
        ("Tab", "help.tab"),
        ("Alt+1…9", "help.citation"),
        ("Ctrl+A K U W Y, Alt+B F D", "help.emacs"),
        ("Ctrl+Z", "help.suspend"),
    ];
    let keys = keys.into_iter().map(|(key, does)| (key.to_owned(), t!(does)));
    let commands = TABLE
        .iter()
        .map(|spec| (format!("{:<8}{}", spec.key_name(), spec.usage()), spec.description()));
    let describe = |(keys, does): (String, String)| match width {
        WIDE_HELP_COLUMNS.. => {
            hang(Span::styled(format!("{keys:<35}"), theme.accent), &[Span::raw(does)], width)
        }
        _ => [
            vec![Line::styled(keys.trim().to_owned(), theme.accent)],
            hang(Span::raw("  "), &[Span::raw(does)], width),
        ]
        .concat(),
    };
    keys.flat_map(describe).chain([Line::default()]).chain(commands.flat_map(describe)).collect()
}

fn draw_picker(frame: &mut Frame, picker: &Picker, area: Rect, theme: &Theme) {
    draw_search_line(frame, area, &picker.filter, "", theme);
    let list = Rect { y: area.y + 2, height: area.height.saturating_sub(2), ..area };
    let rows: Vec<_> =
        picker.shown().iter().map(|choice| (choice.label.clone(), choice.detail.clone())).collect();
    if rows.is_empty() {
        frame.render_widget(Span::styled(format!(" {}", t!("hint.not_found")), theme.dim), list);
    }
    draw_rows(
        frame,
        list,
        rows,
        picker.selected,
        &if picker.is_confirming { Theme { accent: theme.bad, ..*theme } } else { *theme },
    );
}
