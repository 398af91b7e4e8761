//! The state of the interface, and how keys, commands and news change it.

mod boards;
mod execute;
mod keys;
mod news;
mod state;

pub use state::{App, Focus};

use super::message::{Action, Input};

impl App {
    pub fn update(&mut self, input: Input) -> Option<Action> {
        match input {
            Input::Key(key) => return self.press(key),
            Input::Paste(text) => return self.paste(&text),
            Input::Wheel(lines) => return self.turn_wheel(lines),
            Input::Tick => self.tick += 1,
            Input::Resize => {}
            Input::Update(update) => return self.take_in(update),
        }
        None
    }
}
