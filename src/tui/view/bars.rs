//! The single lines around the conversation.

use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use crate::progress::Progress;
use crate::settings::Routing;
use crate::tui::app::{App, Focus};
use crate::tui::board::Board;
use crate::tui::commands::Command;
use crate::tui::overlay::{Body, Overlay, Page};
use crate::tui::render::{columns, fit};
use crate::tui::request::View;
use crate::turn::Mode;

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];
const BAR_COLUMNS: u64 = 10;

pub fn mode(app: &App) -> Mode {
    app.transcript.current().map_or(Mode::Service, |turn| turn.mode)
}

pub fn mode_badge(app: &App) -> Span<'static> {
    let name = match (mode(app), app.identity.assistant.routing) {
        (Mode::Report, _) => t!("mode.report"),
        (Mode::Service, Routing::React) => t!("mode.service"),
        (Mode::Service, Routing::Intent) => t!("mode.tutor"),
    };
    Span::styled(format!(" {name} "), app.theme.of_mode(mode(app)).reversed().bold())
}

pub fn spinner(app: &App) -> &'static str {
    SPINNER[app.tick % SPINNER.len()]
}

pub fn header(app: &App, width: usize) -> Line<'static> {
    let badge = mode_badge(app);
    let title = fit(&format!(" {}", app.identity.assistant.title.get()), width / 2);
    let room = width.saturating_sub(columns(&title) + badge.width() + 1);
    let details = fit(
        &format!("  {} · {}", t!("screen.user", user = app.identity.user), app.engine.label()),
        room.saturating_sub(1),
    );
    let gap = " ".repeat(room.saturating_sub(columns(&details)));
    Line::from(vec![
        Span::styled(title, app.theme.accent.bold()),
        Span::styled(details, app.theme.dim),
        Span::raw(gap),
        badge,
    ])
}

/// The most pressing news on the left, and on the right whether there is more below.
pub fn status(app: &App, width: usize) -> Line<'static> {
    let theme = &app.theme;
    let awaited = match &app.overlay {
        Some(Overlay::Board(board)) if board.is_waiting => {
            board.progress.as_ref().and_then(describe).or_else(|| Some(t!("board.working")))
        }
        _ => None,
    };
    let background = app.background.values().next().and_then(describe);
    let work = awaited.into_iter().chain(background).reduce(|own, other| format!("{own}  {other}"));
    let (news, style) = match (app.flash.as_ref().or(app.retrying.as_ref()), app.is_busy()) {
        (Some(news), _) => (news.clone(), theme.warning),
        (None, true) => (
            format!("{} {}  {}", spinner(app), t!("screen.answering"), work.unwrap_or_default()),
            theme.accent,
        ),
        (None, false)
            if let Some(count @ 1..) = app.waiting.get(&app.identity.assistant.name)
                && app.overlay.is_none() =>
        {
            (
                format!("⚑ {}  {}", t!("waiting.count", count = count), work.unwrap_or_default()),
                theme.warning,
            )
        }
        (None, false) => (work.unwrap_or_default(), theme.dim),
    };
    let more = if app.transcript.is_following() || app.overlay.is_some() {
        String::new()
    } else {
        t!("screen.more")
    };
    let room = width.saturating_sub(columns(&more) + 1);
    let news = fit(&format!(" {news}"), room.saturating_sub(1));
    let gap = " ".repeat(room.saturating_sub(columns(&news)));
    Line::from(vec![Span::styled(news, style), Span::raw(gap), Span::styled(more, theme.accent)])
}

fn describe(progress: &Progress) -> Option<String> {
    let Progress::Working { stage, done, total, left } = progress else { return None };
    let Some(filled) = (done.min(total) * BAR_COLUMNS).checked_div(*total) else {
        return Some(format!("{}…", stage.describe(*left)));
    };
    Some(format!(
        "{}{} {done}/{total} {}",
        "━".repeat(filled as usize),
        "┄".repeat((BAR_COLUMNS - filled) as usize),
        stage.describe(*left)
    ))
}

/// The keys that matter now, as many as fit.
pub fn footer(app: &App, width: usize) -> Line<'static> {
    let key = |key: &str, does: &str| (key.to_owned(), t!(does));
    let close = key("Esc", "keys.close");
    let hints = match (&app.overlay, &app.focus) {
        (Some(Overlay::Page(Page { body: Body::Source(_), .. })), _) => vec![
            close,
            key("←→", "keys.other_source"),
            Command::Open.hint(),
            key("↑↓", "keys.scroll"),
        ],
        (Some(Overlay::Board(board)), _) => [close].into_iter().chain(board_keys(board)).collect(),
        (Some(Overlay::Page(_)), _) => vec![close, key("↑↓", "keys.scroll")],
        (Some(Overlay::Picker(picker)), _) if picker.is_confirming => {
            vec![key("Delete", "keys.confirm_delete"), close]
        }
        (Some(Overlay::Picker(picker)), _) if picker.lists_conversations => {
            vec![close, key("Enter", "keys.choose"), key("Delete", "keys.delete")]
        }
        (Some(Overlay::Picker(_)), _) => vec![close, key("Enter", "keys.choose")],
        (None, Focus::Find(_)) => vec![close, key("↑↓", "keys.other_match")],
        (None, Focus::Panel(_)) => {
            vec![close, key("Enter", "keys.expand"), key("↑↓", "keys.select")]
        }
        (None, Focus::Input) => {
            use Command::*;
            let is_asked = app.transcript.current().is_some();
            let commands =
                [Stop, Help, Report, Export, Wrong, Plain, Panel, Source, Desks, History, Quit];
            let applies = |command: &Command| match command {
                Stop => app.is_busy(),
                Report | Export => app.identity.writes_reports,
                Wrong | Plain | Source => is_asked,
                _ => true,
            };
            commands.into_iter().filter(applies).map(Command::hint).collect()
        }
    };
    let mut line = Line::default();
    for (key, does) in hints {
        let hint = [
            Span::styled(format!(" {key}"), app.theme.accent),
            Span::styled(format!(" {does} "), app.theme.dim),
        ];
        if line.width() + hint.iter().map(Span::width).sum::<usize>() > width {
            break;
        }
        line.extend(hint);
    }
    line
}

fn board_keys(board: &Board) -> Vec<(String, String)> {
    if let Some(filling) = &board.filling {
        let other_field =
            (filling.editors.len() > 1).then(|| ("Tab".into(), t!("keys.edit_question")));
        return [("Enter".into(), t!("keys.save"))].into_iter().chain(other_field).collect();
    }
    let moves = board.current().map_or(&[][..], |row| &row.moves);
    let last_digit =
        moves.iter().filter_map(|each| each.key.as_char()).filter(char::is_ascii_digit).max();
    let name = |key: KeyCode| match (key, last_digit) {
        (KeyCode::Char('1'), Some(last @ '2'..)) => format!("1-{last}"),
        (KeyCode::Delete, _) => "Del".to_owned(),
        _ => key.to_string(),
    };
    let labelled = moves.iter().filter_map(|each| Some((name(each.key), each.label.clone()?)));
    let undo = (!matches!(board.view, View::Folders(_) | View::Customers | View::Keys))
        .then(|| Command::Undo.hint());
    labelled.chain(undo).chain([("↑↓".into(), t!("keys.select"))]).collect()
}
