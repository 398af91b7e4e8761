//! A run of text as its style makes it look: struck out, raised, lowered or in a font of symbols.

use office_oxide::ir::VerticalAlign;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Script {
    #[default]
    Baseline,
    Raised,
    Lowered,
}

impl Script {
    pub fn of(align: Option<&VerticalAlign>) -> Self {
        match align {
            Some(VerticalAlign::Superscript) => Self::Raised,
            Some(VerticalAlign::Subscript) => Self::Lowered,
            _ => Self::Baseline,
        }
    }

    /// On the baseline, the 5 of 10⁵ would make it 105. Letters lose nothing there, and stay.
    pub fn apply(self, text: &str) -> String {
        let forms = match self {
            Self::Baseline => return text.to_owned(),
            Self::Raised => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻",
            Self::Lowered => "₀₁₂₃₄₅₆₇₈₉₊₋",
        };
        let form = |c| "0123456789+-".find(c).and_then(|at| forms.chars().nth(at)).unwrap_or(c);
        text.replace('−', "-").chars().map(form).collect()
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub is_struck: bool,
    pub script: Script,
    pub font: String,
}

impl Style {
    /// Struck-out text has been withdrawn, and would read as if it held.
    pub fn show(&self, text: &str) -> String {
        if self.is_struck {
            return String::new();
        }
        let mut shown = self.script.apply(text);
        if self.font.ends_with("dings") || self.font.contains("dings ") {
            shown = shown.chars().map(|c| tick_in(&self.font, c).unwrap_or(c)).collect();
        }
        // Few terminals or phones can draw these.
        shown.replace(['🗴', '🗶'], "✗").replace('🗸', "✓").replace('🗹', "☑").replace(['🗵', '🗷'], "☒")
    }
}

/// The tick, cross or box that a font of symbols draws for a letter.
fn tick_in(font: &str, letter: char) -> Option<char> {
    let (letters, drawn) = match font {
        "Wingdings" => ("üûþýx¨oq", "✓✗☑☒☒☐☐☐"),
        "Wingdings 2" => ("PORQST£", "✓✗☑☒☒☒☐"),
        "Webdings" => ("arc", "✓✗☐"),
        _ => return None,
    };
    // Office may store the letter in the private range from U+F000.
    let letter = char::from_u32(u32::from(letter).checked_sub(0xf000).unwrap_or(letter.into()))?;
    letters.chars().zip(drawn.chars()).find(|(own, _)| *own == letter).map(|(_, drawn)| drawn)
}
