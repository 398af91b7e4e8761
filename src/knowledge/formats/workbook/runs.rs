//! The differently styled pieces of one string in an XLSX file.

use crate::knowledge::formats::styled::{Script, Style};
use crate::knowledge::formats::xml::{Node, attribute};

#[derive(Default)]
pub struct Run {
    pub text: String,
    /// `None` if it has the cell's.
    pub style: Option<Style>,
}

/// Gathers the runs of one string at a time.
#[derive(Default)]
pub struct Runs {
    runs: Vec<Run>,
    is_in_run: bool,
    is_in_text: bool,
}

impl Runs {
    /// Returns a string's runs at its end. A plain string has none.
    pub fn take_in(&mut self, node: &Node) -> Option<Vec<Run>> {
        match (node, self.runs.last_mut().filter(|_| self.is_in_run)) {
            (Node::Close("si" | "is"), _) => return Some(std::mem::take(&mut self.runs)),
            (Node::Open("r", _), _) => {
                self.is_in_run = true;
                self.runs.push(Run::default());
            }
            (Node::Close("r"), _) => self.is_in_run = false,
            (Node::Open("t", _), _) => self.is_in_text = true,
            (Node::Close("t"), _) => self.is_in_text = false,
            (Node::Text(text), Some(run)) if self.is_in_text => run.text += text,
            (Node::Open(name, element), Some(run)) => {
                let (style, value) = (run.style.get_or_insert_default(), attribute(element, "val"));
                match (*name, value.as_deref()) {
                    ("strike", None | Some("1" | "true")) => style.is_struck = true,
                    ("vertAlign", Some("superscript")) => style.script = Script::Raised,
                    ("vertAlign", Some("subscript")) => style.script = Script::Lowered,
                    ("rFont", Some(font)) => style.font = font.to_owned(),
                    _ => {}
                }
            }
            _ => {}
        }
        None
    }
}
