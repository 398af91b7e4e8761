//! What a layout depends on.

use crate::tui::theme::Theme;

/// Everything besides the text that decides how it is laid out.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub theme: Theme,
    pub columns: usize,
    pub shows_reasoning: bool,
}
