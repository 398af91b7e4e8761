//! The side panel: how the current turn was answered.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use serde_json::Value;

use super::bars;
use crate::app::Mastery;
use crate::passage::Confidence;
use crate::text::locale;
use crate::tui::app::{App, Focus};
use crate::tui::render::{columns, fit, hang};
use crate::turn::{Check, Closest, ToolCall, Turn};

pub fn draw(frame: &mut Frame, app: &App, area: Rect) {
    let selected = if let Focus::Panel(selected) = app.focus { Some(selected) } else { None };
    let inside = area.inner(Margin::new(2, 1));
    let mut panel = Panel {
        app,
        width: inside.width.into(),
        selected,
        lines: Vec::new(),
        item_count: 0,
        must_show: 0,
    };
    panel.lines.push(Line::from(vec![
        Span::styled(format!("{} ", t!("panel.mode")), app.theme.dim),
        bars::mode_badge(app),
    ]));
    match app.transcript.current() {
        Some(turn) => panel.add_turn(turn),
        None if app.profile.topics.is_empty() => {
            panel.lines.push(Line::default());
            panel.lines.extend(hang(
                Span::raw(""),
                &[Span::styled(t!("panel.empty"), app.theme.dim)],
                panel.width,
            ));
        }
        None => {}
    }
    panel.add_progress();

    let border = match (selected, bars::mode(app)) {
        (None, crate::turn::Mode::Service) => app.theme.border,
        (_, mode) => app.theme.of_mode(mode),
    };
    frame.render_widget(super::framed(&t!("panel.title"), border, area), area);
    if panel.lines.len() > inside.height.into() {
        let is_blank = |line: &&Line| line.spans.is_empty();
        panel.must_show -= panel.lines.iter().take(panel.must_show).filter(is_blank).count();
        panel.lines.retain(|line| !is_blank(&line));
    }
    let scroll = panel.must_show.saturating_sub(inside.height.into());
    frame.render_widget(Paragraph::new(panel.lines).scroll((scroll as u16, 0)), inside);
}

struct Panel<'a> {
    app: &'a App,
    width: usize,
    selected: Option<usize>,
    lines: Vec<Line<'static>>,
    /// Tool calls and sources so far.
    item_count: usize,
    /// How many lines from the top must be reachable for the selection to show.
    must_show: usize,
}

impl Panel<'_> {
    fn add_turn(&mut self, turn: &Turn) {
        let theme = self.app.theme;
        let query = turn
            .decision
            .topic
            .as_ref()
            .filter(|query| **query != turn.question || !self.app.profile.topics.is_empty());
        let failed = match &turn.check {
            Some(Check::Withdrawn { claim, flaw, .. }) => {
                Some(format!("“{}” {}", fit(claim, self.width), flaw.label()))
            }
            _ => None,
        };
        for (label, value) in [
            ("panel.intent", turn.intent.as_ref().map(|intent| intent.label())),
            (
                "panel.scope",
                (!turn.decision.scope.is_empty()).then(|| locale::list(&turn.decision.scope)),
            ),
            ("panel.query", query.map(|query| fit(query, 2 * self.width))),
            ("panel.reason", turn.decision.reason.label()),
            ("panel.failed", failed),
        ] {
            self.lines.extend(value.into_iter().flat_map(|value| {
                hang(
                    Span::styled(format!("{} ", t!(label)), theme.dim),
                    &[Span::raw(value)],
                    self.width,
                )
            }));
        }
        if !turn.tool_calls.is_empty() {
            self.add_heading(t!("panel.tools"), Span::default());
            turn.tool_calls.iter().for_each(|call| self.add_call(call));
        }
        let confidence = turn.decision.confidence();
        if confidence.is_some() || !turn.sources.is_empty() {
            let style = match confidence {
                Some(Confidence::Found) => theme.good,
                Some(Confidence::Uncertain) => theme.warning,
                _ => theme.bad,
            };
            self.add_heading(
                t!("panel.sources"),
                Span::styled(confidence.map(Confidence::label).unwrap_or_default(), style),
            );
            for (number, hit) in (1..).zip(&turn.sources) {
                self.add_item(
                    Span::styled(format!("[{number}] "), theme.accent),
                    hit.passage.title(),
                    "",
                    &hit.passage.document_title(),
                );
            }
        }
        if !turn.closest.is_empty() {
            self.add_heading(t!("panel.closest"), Span::default());
        }
        for Closest { title, probability } in &turn.closest {
            self.lines.push(Line::from(vec![
                Span::styled(format!("{probability:.2} "), theme.dim),
                Span::raw(fit(title, self.width.saturating_sub(5))),
            ]));
        }
    }

    fn add_call(&mut self, call: &ToolCall) {
        let theme = &self.app.theme;
        let (mark, style) = match &call.outcome {
            Some(outcome) if outcome.ok => ("✓", theme.good),
            Some(_) => ("✗", theme.bad),
            None if self.app.is_busy() => (bars::spinner(self.app), theme.accent),
            None => ("■", theme.dim),
        };
        let time = call.outcome.as_ref().map(|outcome| match outcome.milliseconds {
            short @ ..1000 => format!("{short}ms"),
            long => format!("{:.1}s", long as f64 / 1000.0),
        });
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let arguments = match &call.arguments {
            Value::Object(fields) => fields.values().map(plain).collect::<Vec<_>>().join(", "),
            other => plain(other),
        };
        self.add_item(
            Span::styled(format!("{mark} "), style),
            &call.name,
            &time.unwrap_or_default(),
            &arguments,
        );
    }

    /// A name with a note at the right edge, and any detail below it.
    fn add_item(&mut self, mark: Span<'static>, name: &str, note: &str, detail: &str) {
        let (theme, room) = (&self.app.theme, self.width.saturating_sub(mark.width()));
        let is_selected = self.selected == Some(self.item_count);
        let name = fit(name, room);
        // A name is never cut for the sake of its note.
        let (note, detail) = match room.checked_sub(columns(&name) + columns(note)) {
            Some(gap @ 1..) => (format!("{}{note}", " ".repeat(gap)), detail.to_owned()),
            _ => (String::new(), format!("{note} {detail}").trim().to_owned()),
        };
        let below = (!detail.is_empty()).then(|| {
            Line::styled(format!("{}{}", " ".repeat(mark.width()), fit(&detail, room)), theme.dim)
        });
        self.lines.push(Line::from(vec![
            mark,
            Span::styled(name, if is_selected { theme.selected() } else { Style::new() }),
            Span::styled(note, theme.dim),
        ]));
        self.lines.extend(below);
        self.item_count += 1;
        if is_selected {
            self.must_show = self.lines.len();
        }
    }

    fn add_progress(&mut self) {
        let (theme, topics) = (self.app.theme, &self.app.profile.topics);
        if !topics.is_empty() {
            self.add_heading(t!("panel.progress"), Span::default());
        }
        for (topic, mastery) in topics {
            let (mark, style) = match mastery {
                Mastery::Mastered => ("● ", theme.good),
                Mastery::Learning => ("◐ ", theme.warning),
                Mastery::NotStarted => ("○ ", theme.dim),
            };
            let room = self.width.saturating_sub(2 + columns(&mastery.label()));
            let name = fit(topic, room.saturating_sub(1));
            let state =
                format!("{}{}", " ".repeat(room.saturating_sub(columns(&name))), mastery.label());
            self.lines.push(Line::from(vec![
                Span::styled(mark, style),
                Span::raw(name),
                Span::styled(state, style),
            ]));
        }
    }

    fn add_heading(&mut self, heading: String, note: Span<'static>) {
        self.lines.extend([
            Line::default(),
            Line::from(vec![Span::styled(heading + " ", Style::new().bold()), note]),
        ]);
    }
}
