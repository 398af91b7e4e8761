//! One row of a board: what it says, and what each key does to it.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use crossterm::event::KeyCode;

use super::request::{Partial, Request};

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub label: String,
    pub note: String,
    pub detail: Vec<Detail>,
    pub moves: Vec<Move>,
    /// What is still to be found for it once it is selected.
    pub partial: Option<Partial>,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Text(String),
    /// A text after its name.
    Named(String, String),
    /// One line with its key, and one of its text.
    Keyed(char, String, String),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub key: KeyCode,
    /// A move without one is left out of the footer.
    pub label: Option<String>,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Request(Request),
    Form(Form),
}

/// Makes a request of a form's texts, or says what is wrong with them.
type Submit = Arc<dyn Fn(&[String]) -> Result<Request> + Send + Sync>;

#[derive(Clone)]
pub struct Form {
    /// Each label with the text that it starts with. Typing begins in the last.
    pub fields: Vec<(String, String)>,
    pub is_secret: bool,
    pub submit: Submit,
}

impl Row {
    pub fn new(label: impl Into<String>, note: impl Into<String>) -> Self {
        Self { label: label.into(), note: note.into(), ..Self::default() }
    }

    pub fn saying(mut self, text: impl Into<String>) -> Self {
        self.detail.push(Detail::Text(text.into()));
        self
    }

    /// An empty text is left out.
    pub fn naming(mut self, name: String, text: impl Into<String>) -> Self {
        let text = text.into();
        self.detail.extend((!text.is_empty()).then_some(Detail::Named(name, text)));
        self
    }

    pub fn on(
        mut self,
        key: KeyCode,
        label: impl Into<Option<String>>,
        effect: impl Into<Effect>,
    ) -> Self {
        self.moves.push(Move { key, label: label.into(), effect: effect.into() });
        self
    }

    /// Whether its label or note holds these words, in any case.
    pub fn holds(&self, typed: &str) -> bool {
        format!("{} {}", self.label, self.note).to_lowercase().contains(&typed.to_lowercase())
    }
}

impl Form {
    pub fn new(
        fields: impl Into<Vec<(String, String)>>,
        submit: impl Fn(&[String]) -> Result<Request> + Send + Sync + 'static,
    ) -> Self {
        Self { fields: fields.into(), is_secret: false, submit: Arc::new(submit) }
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fields.fmt(f)
    }
}

impl<T: Into<Request>> From<T> for Effect {
    fn from(request: T) -> Self {
        Self::Request(request.into())
    }
}

impl From<Form> for Effect {
    fn from(form: Form) -> Self {
        Self::Form(form)
    }
}
