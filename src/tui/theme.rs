//! Every colour of the interface. They come from the 256-colour palette, which all terminals have.

use ratatui::style::{Color, Style};

use crate::settings::ThemeName;
use crate::turn::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    /// `None` when colour is off.
    pub name: Option<ThemeName>,
    pub base: Style,
    pub dim: Style,
    pub border: Style,
    /// The assistant, headings and keys.
    pub accent: Style,
    /// The user, and report mode.
    pub contrast: Style,
    pub good: Style,
    pub warning: Style,
    pub bad: Style,
}

impl Theme {
    pub fn new(name: Option<ThemeName>) -> Self {
        let [background, text, dim, border, accent, contrast, good, warning, bad] = match name {
            Some(ThemeName::Dark) => [233, 253, 246, 60, 51, 213, 84, 221, 203].map(Color::Indexed),
            Some(ThemeName::Light) => {
                [231, 235, 242, 249, 25, 126, 28, 130, 160].map(Color::Indexed)
            }
            None => [Color::Reset; 9],
        };
        let ink = |color| Style::new().fg(color);
        Self {
            name,
            base: ink(text).bg(background),
            dim: if name.is_some() { ink(dim) } else { Style::new().dim() },
            border: ink(border),
            accent: ink(accent),
            contrast: ink(contrast),
            good: ink(good),
            warning: ink(warning),
            bad: ink(bad),
        }
    }

    pub fn of_mode(&self, mode: Mode) -> Style {
        match mode {
            Mode::Service => self.accent,
            Mode::Report => self.contrast,
        }
    }

    pub fn selected(&self) -> Style {
        self.accent.reversed()
    }
}
