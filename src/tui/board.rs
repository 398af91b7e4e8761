//! A screen of upkeep: rows to walk, the selected one in detail, and a form for what must be typed.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent};

use super::editor::{Editor, edit_line};
use super::request::{Partial, Request, View};
use super::row::{Effect, Form, Row};
use crate::progress::Progress;
use crate::text;

/// Longer than any path or question that is typed in one line.
const MAX_TYPED_CHARS: usize = 500;

pub struct Board {
    pub view: View,
    /// Its search line.
    pub typed: String,
    /// `None` until the first have come.
    pub rows: Option<Vec<Row>>,
    pub selected: usize,
    pub detail_scroll: usize,
    pub filling: Option<Filling>,
    /// Whether the rows in view are about to change, so that no key may act on them.
    pub is_waiting: bool,
    pub progress: Option<Progress>,
    /// The board that it was opened from, to which Esc returns.
    pub parent: Option<Box<Board>>,
}

/// A form that is being filled in.
pub struct Filling {
    pub form: Form,
    pub editors: Vec<Editor>,
    pub focus: usize,
}

impl Board {
    pub fn new(view: View, typed: String) -> Self {
        Self {
            view,
            typed,
            rows: None,
            selected: 0,
            detail_scroll: 0,
            filling: None,
            is_waiting: true,
            progress: None,
            parent: None,
        }
    }

    pub fn current(&self) -> Option<&Row> {
        self.rows.as_ref()?.get(self.selected)
    }

    /// Asks for its rows again.
    pub fn reload(&mut self) -> Request {
        (self.is_waiting, self.filling) = (true, None);
        Request::Show(self.view.clone(), self.typed.clone())
    }

    /// The selection stays with its label, if that is still there.
    pub fn fill(&mut self, rows: Vec<Row>) -> Option<Request> {
        let label = self.current().filter(|_| self.selected > 0).map(|row| &row.label);
        let kept = rows.iter().position(|row| Some(&row.label) == label);
        (self.rows, self.is_waiting, self.progress) = (Some(rows), false, None);
        self.select(kept.unwrap_or(self.selected))
    }

    /// Adds to the rows that lack this.
    pub fn complete(&mut self, partial: &Partial, rest: &Row) {
        let rows = self.rows.iter_mut().flatten();
        for row in rows.filter(|row| row.partial.as_ref() == Some(partial)) {
            row.detail.splice(..0, rest.detail.clone());
            row.moves.splice(..0, rest.moves.clone());
            row.partial = None;
        }
    }

    /// Takes away the row that was acted on.
    pub fn drop_current(&mut self) -> Option<Request> {
        let rows = self.rows.as_mut().filter(|rows| self.selected < rows.len())?;
        rows.remove(self.selected);
        (self.is_waiting, self.filling) = (false, None);
        self.select(self.selected)
    }

    pub fn step(&mut self, rows: isize) -> Option<Request> {
        let is_free = !self.is_waiting && self.filling.is_none();
        is_free.then(|| self.select(self.selected.saturating_add_signed(rows)))?
    }

    fn select(&mut self, position: usize) -> Option<Request> {
        let last = self.rows.as_ref()?.len().saturating_sub(1);
        (self.selected, self.detail_scroll) = (position.min(last), 0);
        self.current()?.partial.clone().map(Request::Complete)
    }

    /// Fails if a form's texts are refused. The form then stays as it is.
    pub fn press(&mut self, key: KeyEvent) -> Result<Option<Request>> {
        if let Some(filling) = self.filling.as_mut().filter(|_| !self.is_waiting) {
            let request = filling.press(key)?;
            self.is_waiting = request.is_some();
            return Ok(request);
        }
        let is_searched = self.filling.is_none() && self.view.search_hint().is_some();
        Ok(match key.code {
            KeyCode::Up => self.step(-1),
            KeyCode::Down => self.step(1),
            KeyCode::Home => self.step(isize::MIN),
            KeyCode::End => self.step(isize::MAX),
            _ if is_searched && edit_line(&mut self.typed, key) => Some(self.search()),
            code => self.make_move(code),
        })
    }

    pub fn paste(&mut self, pasted: &str) -> Option<Request> {
        if self.filling.is_none() && self.view.search_hint().is_some() {
            self.typed += text::first_chars(text::printable(pasted).trim(), MAX_TYPED_CHARS);
            return Some(self.search());
        }
        // Text is for the form that Enter would open.
        let opens_form = |effect| matches!(effect, &Effect::Form(_));
        if self.filling.is_none() && self.effect_of(KeyCode::Enter).is_some_and(opens_form) {
            self.make_move(KeyCode::Enter);
        }
        let filling = self.filling.as_mut().filter(|_| !self.is_waiting)?;
        filling.editors[filling.focus].insert(pasted);
        None
    }

    fn search(&mut self) -> Request {
        self.selected = 0;
        self.reload()
    }

    fn effect_of(&self, key: KeyCode) -> Option<&Effect> {
        let found = self.current()?.moves.iter().find(|each| each.key == key);
        found.filter(|_| !self.is_waiting).map(|each| &each.effect)
    }

    fn make_move(&mut self, key: KeyCode) -> Option<Request> {
        match self.effect_of(key)?.clone() {
            Effect::Request(request) => {
                self.is_waiting = true;
                return Some(request);
            }
            Effect::Form(form) => self.filling = Some(Filling::of(form)),
        }
        None
    }
}

impl Filling {
    fn of(form: Form) -> Self {
        let editor = |(_, text): &(String, String)| {
            let mut editor = if form.is_secret { Editor::masked() } else { Editor::new() };
            editor.insert(text);
            editor
        };
        Self {
            editors: form.fields.iter().map(editor).collect(),
            focus: form.fields.len() - 1,
            form,
        }
    }

    fn press(&mut self, key: KeyEvent) -> Result<Option<Request>> {
        let (count, is_enter) = (self.editors.len(), key == KeyCode::Enter.into());
        if is_enter && self.focus + 1 == count {
            let texts: Vec<String> =
                self.editors.iter().map(|each| each.text().trim().to_owned()).collect();
            anyhow::ensure!(texts.iter().all(|text| !text.is_empty()), t!("board.unfilled"));
            return (self.form.submit)(&texts).map(Some);
        }
        if is_enter || matches!(key.code, KeyCode::Tab | KeyCode::BackTab) {
            self.focus = (self.focus + 1) % count;
        } else {
            self.editors[self.focus].press(key);
        }
        Ok(None)
    }
}
