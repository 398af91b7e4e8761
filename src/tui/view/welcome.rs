//! What an empty conversation shows.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::tui::app::App;
use crate::tui::render::{hang, wrap};
use crate::turn::Engine;

const LOGO: [&str; 3] = ["╺━┓╻ ╻╻┏━┓┏━┓┏━┓", "┏━┛┣━┫┃┗━┓┣━┫┃ ┃", "┗━╸╹ ╹╹┗━┛╹ ╹┗━┛"];

pub fn lines(app: &App, area: Rect) -> Vec<Line<'static>> {
    let (theme, assistant, width) = (&app.theme, &app.identity.assistant, usize::from(area.width));
    let paragraph = |words: String, style| {
        wrap(&[Span::styled(words, style)], width).into_iter().chain([Line::default()])
    };
    let mut lines: Vec<Line> =
        paragraph(assistant.introduction.get().clone(), Style::new()).collect();
    if let Some(examples) = &assistant.examples {
        lines.extend(wrap(&[Span::styled(t!("welcome.examples"), theme.dim)], width));
        lines.extend(examples.get().iter().flat_map(|example| {
            hang(Span::styled("❯ ", theme.contrast), &[Span::raw(example)], width)
        }));
        lines.push(Line::default());
    }
    if assistant.is_folder {
        lines.extend(paragraph(t!("welcome.folder"), Style::new()));
    }
    let engine = match &app.engine {
        Engine::Builtin => t!("welcome.builtin"),
        Engine::Model(model) => t!("welcome.model", model = model),
    };
    lines.extend(paragraph(engine, theme.dim));
    if lines.len() + LOGO.len() <= area.height.into() {
        let logo = LOGO
            .into_iter()
            .zip([theme.accent, theme.accent, theme.contrast])
            .map(|(row, style)| Line::styled(row, style));
        lines.splice(..0, logo.chain([Line::default()]));
    }
    lines
}
