//! What keys do while a board or the offer of desks is in view.

use crossterm::event::{KeyCode, KeyEvent};

use super::state::App;
use crate::tui::commands::Command;
use crate::tui::message::Action;
use crate::tui::overlay::Overlay;
use crate::tui::request::View;

impl App {
    pub(super) fn press_on_board(&mut self, key: KeyEvent) -> Option<Action> {
        let board = self.board()?;
        if key.code == KeyCode::Esc {
            return self.leave_board();
        }
        match Command::for_key(key).filter(|_| board.filling.is_none()) {
            Some(Command::Undo) => {
                board.is_waiting = true;
                self.execute(Command::Undo, "")
            }
            Some(command) => {
                self.overlay = None;
                self.execute(command, "")
            }
            None => match board.press(key) {
                Ok(request) => Some(self.begin(request?)),
                Err(refusal) => {
                    self.flash = Some(format!("{refusal:#}"));
                    None
                }
            },
        }
    }

    /// Closes its form or else itself, and stops what it was waiting for.
    fn leave_board(&mut self) -> Option<Action> {
        let board = self.board()?;
        if board.filling.take().is_none() {
            self.overlay = board.parent.take().map(Overlay::Board);
        }
        Some(Action::Cancel)
    }

    /// After the request that a board was waiting for has been carried out.
    pub(super) fn move_on(&mut self) -> Option<Action> {
        let board = self.board().filter(|board| board.is_waiting && board.rows.is_some())?;
        let request = match board.view {
            // These are slow to list, and no row bears on another.
            View::Gaps | View::Audit => board.drop_current(),
            View::Correction(_) | View::Keys => {
                self.overlay = board.parent.take().map(Overlay::Board);
                self.board()?.is_waiting = true;
                return self.move_on();
            }
            _ => Some(board.reload()),
        };
        request.map(Action::from)
    }

    pub(super) fn turn_wheel(&mut self, lines: isize) -> Option<Action> {
        match self.board() {
            Some(board) => return board.step(lines.signum()).map(Action::from),
            None => self.scroll(lines),
        }
        None
    }

    /// `None` if the key is not for the offer, which then closes.
    pub(super) fn press_on_start(&mut self, key: KeyEvent) -> Option<Option<Action>> {
        let mut offer = self.start.take()?;
        offer.selected = match key.code {
            _ if !key.modifiers.is_empty() => return None,
            KeyCode::Up => offer.selected.saturating_sub(1),
            KeyCode::Down => (offer.selected + 1).min(offer.choices.len() - 1),
            KeyCode::Enter => {
                return Some(self.choose(offer.choices.swap_remove(offer.selected).action));
            }
            _ => return None,
        };
        self.start = Some(offer);
        Some(None)
    }

    pub(super) fn choose(&mut self, action: Option<Action>) -> Option<Action> {
        Some(match action? {
            Action::Request(request) => self.begin(request),
            other => other,
        })
    }
}
