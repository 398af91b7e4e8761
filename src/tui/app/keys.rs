//! What a key does, by what has the focus.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::state::{App, Focus};
use crate::app::Task;
use crate::tui::commands::{self, Command, TABLE};
use crate::tui::editor::edit_line;
use crate::tui::message::Action;
use crate::tui::overlay::{Body, Choice, Overlay, Page, Picker};
use crate::tui::request::Request;
use crate::{text, turn};

impl App {
    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Action> {
        (self.flash, self.is_touched) = (None, true);
        if self.confirming.is_some() {
            self.press_on_confirmation(key);
            return None;
        }
        if let Some(action) = self.press_on_start(key) {
            return action;
        }
        match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('z')) => return Some(Action::Suspend),
            (KeyModifiers::CONTROL, KeyCode::Char('c')) => return self.clear_or_quit(),
            (_, KeyCode::Esc) if self.board().is_some() => return self.press_on_board(key),
            (_, KeyCode::Esc) if self.overlay.is_some() || self.focus != Focus::Input => {
                (self.overlay, self.focus) = (None, self.focus_after_closing())
            }
            (_, KeyCode::PageUp) => self.scroll(-self.transcript.page()),
            (_, KeyCode::PageDown) => self.scroll(self.transcript.page()),
            (KeyModifiers::ALT, KeyCode::Char(digit @ '1'..='9')) => {
                return self.execute(Command::Source, &digit.to_string());
            }
            _ => {
                return match (&mut self.overlay, self.focus.clone()) {
                    (Some(Overlay::Board(_)), _) => self.press_on_board(key),
                    (Some(Overlay::Page(_)), _) => self.press_on_page(key),
                    (Some(Overlay::Picker(_)), _) => self.press_on_picker(key),
                    (None, Focus::Find(wanted)) => self.press_on_find(key, wanted),
                    (None, Focus::Panel(selected)) => self.press_on_panel(key, selected),
                    (None, Focus::Input) => self.press_on_input(key),
                };
            }
        }
        None
    }

    /// No plain key allows a call, since the user may have been typing when it was asked for.
    fn press_on_confirmation(&mut self, key: KeyEvent) {
        let is_allowed = match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('y')) => true,
            (KeyModifiers::CONTROL, KeyCode::Char('c')) | (_, KeyCode::Esc) => false,
            (_, KeyCode::Up) => return self.scroll(-1),
            (_, KeyCode::Down) => return self.scroll(1),
            _ => return,
        };
        self.overlay = None;
        let _ = self.confirming.take().map(|verdict| verdict.send(is_allowed));
    }

    pub(super) fn paste(&mut self, pasted: &str) -> Option<Action> {
        if self.confirming.is_some() {
            return None;
        }
        (self.start, self.is_touched) = (None, true);
        let count = text::char_count(pasted) + text::char_count(&self.editor.text());
        if let Err(too_long) = turn::check_length(count, turn::MAX_MESSAGE_CHARS) {
            self.flash = Some(too_long.to_string());
            return None;
        }
        match (&mut self.overlay, &self.focus) {
            (Some(Overlay::Picker(picker)), _) => {
                picker.filter += &text::excerpt(pasted, 100);
                return self.filter_changed();
            }
            (Some(Overlay::Board(board)), _) => return board.paste(pasted).map(Action::from),
            (None, Focus::Find(wanted)) => {
                self.find(format!("{wanted}{}", text::excerpt(pasted, 100)))
            }
            _ => {
                (self.overlay, self.focus) = (None, Focus::Input);
                self.editor.insert(pasted);
            }
        }
        None
    }

    /// A page that was opened from the panel returns to it.
    fn focus_after_closing(&self) -> Focus {
        if self.overlay.is_some() { self.focus.clone() } else { Focus::Input }
    }

    fn clear_or_quit(&mut self) -> Option<Action> {
        if self.overlay.is_some() || self.focus != Focus::Input {
            let had_board = self.board().is_some();
            (self.overlay, self.focus) = (None, Focus::Input);
            return had_board.then_some(Action::Cancel);
        } else if !self.editor.is_empty() {
            self.editor.take();
            self.is_editing_last = false;
        } else {
            return Some(if self.is_busy() { Action::Cancel } else { Action::Quit });
        }
        None
    }

    fn press_on_input(&mut self, key: KeyEvent) -> Option<Action> {
        if let Some(command) = Command::for_key(key) {
            return self.execute(command, "");
        }
        let completions = commands::completions(&self.editor.text());
        let chosen = completions.get(self.completion);
        match (key.modifiers, key.code, chosen) {
            (KeyModifiers::NONE, KeyCode::Enter, _) => {
                return self.send(chosen.map(|spec| spec.command));
            }
            (KeyModifiers::NONE, KeyCode::Up, Some(_)) if completions.len() > 1 => {
                self.completion = (self.completion + completions.len() - 1) % completions.len()
            }
            (KeyModifiers::NONE, KeyCode::Down, Some(_)) if completions.len() > 1 => {
                self.completion = (self.completion + 1) % completions.len()
            }
            (_, KeyCode::Tab, Some(spec)) => self.editor.set(&format!("/{} ", spec.name)),
            (_, KeyCode::Tab, None) => self.tab(),
            (KeyModifiers::SHIFT | KeyModifiers::CONTROL, KeyCode::Up, _) => self.scroll(-1),
            (KeyModifiers::SHIFT | KeyModifiers::CONTROL, KeyCode::Down, _) => self.scroll(1),
            (modifiers, KeyCode::Home, _)
                if modifiers == KeyModifiers::CONTROL || self.editor.is_empty() =>
            {
                self.transcript.show_start()
            }
            (modifiers, KeyCode::End, _)
                if modifiers == KeyModifiers::CONTROL || self.editor.is_empty() =>
            {
                self.transcript.follow()
            }
            _ => {
                self.editor.press(key);
                self.completion = 0;
            }
        }
        None
    }

    /// On the welcome screen it offers the examples in turn. Later it lists any choices that the
    /// last reply gave, and otherwise moves to the panel.
    fn tab(&mut self) {
        let last = self.transcript.turns().next_back().filter(|_| self.transcript.is_following());
        if let Some(turn) = last.filter(|turn| !turn.decision.choices().is_empty()) {
            let choices = turn.decision.choices().into_iter().map(|name| {
                Choice::new(
                    &name,
                    Request::Run { task: Task::message(&name), replaces_last: false },
                )
            });
            self.overlay =
                Some(Overlay::Picker(Picker::new(t!("picker.choose"), choices.collect())));
        } else if self.transcript.current().is_some() {
            self.focus = Focus::Panel(0);
        } else if let Some(examples) =
            self.identity.assistant.examples.as_ref().map(|examples| examples.get())
        {
            let next = examples
                .iter()
                .position(|example| *example == self.editor.text())
                .map(|at| (at + 1) % examples.len());
            if let Some(example) =
                next.or(self.editor.is_empty().then_some(0)).and_then(|at| examples.get(at))
            {
                self.editor.set(example);
            }
        }
    }

    /// A draft that cannot be sent stays in the box.
    fn send(&mut self, completed: Option<Command>) -> Option<Action> {
        let draft = self.editor.text();
        let Some((name, arguments)) = commands::parse(&draft) else {
            if self.is_busy() {
                self.flash = Some(t!("hint.busy"));
            }
            let can_send = !self.is_busy() && !draft.trim().is_empty();
            return can_send
                .then(|| self.editor.take())
                .map(|message| self.start(Task::message(&message), self.is_editing_last));
        };
        let Some(command) = completed
            .or_else(|| TABLE.iter().find(|spec| spec.name == name).map(|spec| spec.command))
        else {
            self.flash = Some(t!("hint.unknown_command", name = name));
            return None;
        };
        self.editor.take();
        self.completion = 0;
        self.execute(command, arguments)
    }

    fn press_on_panel(&mut self, key: KeyEvent, selected: usize) -> Option<Action> {
        let (call_count, source_count) = self
            .transcript
            .current()
            .map_or((0, 0), |turn| (turn.tool_calls.len(), turn.sources.len()));
        let source = (selected.saturating_sub(call_count) + 1).to_string();
        match (Command::for_key(key), key.code) {
            (Some(command @ (Command::Source | Command::Open)), _) => {
                return self.execute(command, &source);
            }
            (Some(command), _) => return self.execute(command, ""),
            (_, KeyCode::Up) => self.focus = Focus::Panel(selected.saturating_sub(1)),
            (_, KeyCode::Down) => {
                self.focus =
                    Focus::Panel((selected + 1).min((call_count + source_count).saturating_sub(1)))
            }
            (_, KeyCode::Enter | KeyCode::Right) => {
                match self.transcript.current()?.tool_calls.get(selected) {
                    Some(call) => self.overlay = Some(Overlay::Page(Page::of_tool_call(call))),
                    None => return self.execute(Command::Source, &source),
                }
            }
            // Typing goes back to the input box, and loses no key.
            _ => {
                self.focus = Focus::Input;
                self.editor.press(key);
            }
        }
        None
    }

    fn press_on_page(&mut self, key: KeyEvent) -> Option<Action> {
        let source = match &self.overlay {
            Some(Overlay::Page(Page { body: Body::Source(excerpt), .. })) => Some(excerpt.number),
            _ => None,
        };
        let source_count = self.transcript.current().map_or(0, |turn| turn.sources.len()).max(1);
        match (Command::for_key(key), key.code, source) {
            (Some(Command::Open), _, Some(number)) => {
                return self.execute(Command::Open, &number.to_string());
            }
            (Some(Command::Source), _, Some(number)) | (_, KeyCode::Right, Some(number)) => {
                return self.execute(Command::Source, &(number % source_count + 1).to_string());
            }
            (_, KeyCode::Left, Some(number)) => {
                return self.execute(
                    Command::Source,
                    &((number + source_count - 2) % source_count + 1).to_string(),
                );
            }
            (_, KeyCode::Up, _) => self.scroll(-1),
            (_, KeyCode::Down, _) => self.scroll(1),
            (Some(Command::Help), ..) | (_, KeyCode::Enter | KeyCode::Char('q'), _) => {
                self.overlay = None
            }
            (Some(command), ..) => {
                self.overlay = None;
                return self.execute(command, "");
            }
            _ => {}
        }
        None
    }

    fn press_on_picker(&mut self, key: KeyEvent) -> Option<Action> {
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return None };
        let was_confirming = std::mem::take(&mut picker.is_confirming);
        let (action, delete) = picker
            .shown()
            .get(picker.selected)
            .map(|choice| (choice.action.clone(), choice.delete.clone()))
            .unwrap_or_default();
        match key.code {
            KeyCode::Up => self.scroll(-1),
            KeyCode::Down => self.scroll(1),
            KeyCode::Enter => {
                self.overlay = None;
                return self.choose(action);
            }
            KeyCode::Delete if was_confirming => {
                picker.filter.clear();
                return delete;
            }
            KeyCode::Delete => picker.is_confirming = delete.is_some(),
            _ if edit_line(&mut picker.filter, key) => return self.filter_changed(),
            _ => {}
        }
        None
    }

    fn filter_changed(&mut self) -> Option<Action> {
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return None };
        picker.selected = 0;
        picker
            .lists_conversations
            .then(|| Request::ListConversations { containing: picker.filter.clone() }.into())
    }

    fn press_on_find(&mut self, key: KeyEvent, mut wanted: String) -> Option<Action> {
        match key.code {
            KeyCode::Enter | KeyCode::Up | KeyCode::F(3) => self.find_next(&wanted, true),
            KeyCode::Down => self.find_next(&wanted, false),
            _ if edit_line(&mut wanted, key) => self.find(wanted),
            _ => {}
        }
        None
    }

    pub(super) fn find(&mut self, wanted: String) {
        self.transcript.restart_search();
        self.find_next(&wanted, true);
        self.focus = Focus::Find(wanted);
    }

    fn find_next(&mut self, wanted: &str, backwards: bool) {
        if !self.transcript.find(wanted, backwards) && !wanted.is_empty() {
            self.flash = Some(t!("hint.not_found"));
        }
    }
}
