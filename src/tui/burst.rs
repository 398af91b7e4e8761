//! Tells a paste from typing, in terminals that deliver both as key presses.

use std::io;
use std::time::Duration;

use crossterm::event::{Event, EventStream, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};
use futures::StreamExt;
use tokio::time::timeout;

use super::message::Input;

/// Nobody types this fast, and a console's paste is no slower.
const KEY_GAP: Duration = Duration::from_millis(3);
/// Enter cannot be taken back, so it waits a little longer for more.
const ENTER_GAP: Duration = Duration::from_millis(20);
const WHEEL_LINES: isize = 3;
const MAX_HELD_KEYS: usize = 256;

/// An event, with any that follow it at once.
pub async fn read(
    first: Event,
    events: &mut EventStream,
    held: &mut HeldKeys,
) -> io::Result<Vec<Input>> {
    let mut burst = Vec::from_iter(input_of(first, held));
    while let Some(last) = burst.last().and_then(character) {
        match timeout(if last == '\r' { ENTER_GAP } else { KEY_GAP }, events.next()).await {
            Ok(Some(event)) => burst.extend(input_of(event?, held)),
            _ => break,
        }
    }
    Ok(as_paste_if_it_is_one(burst))
}

/// Windows reports releases too, and a character typed by its Alt code as a release alone.
#[derive(Default)]
pub struct HeldKeys(Vec<char>);

impl HeldKeys {
    fn typed(&mut self, key: KeyEvent) -> Option<KeyEvent> {
        let KeyCode::Char(character) = key.code else { return (!key.is_release()).then_some(key) };
        // Only Windows would ever report its release.
        self.0.truncate(MAX_HELD_KEYS);
        if !key.is_release() {
            self.0.push(character);
            return Some(key);
        }
        // An IME keeps the presses of its Latin letters, and lets their releases through.
        let is_alt_code = self.0.is_empty() && !character.is_ascii();
        // A key whose Shift went up first is released under another name.
        match self.0.iter().position(|held| *held == character) {
            // A Latin key that is held down repeats its press, and is released once.
            Some(_) if character.is_ascii() => self.0.retain(|held| *held != character),
            Some(at) => _ = self.0.remove(at),
            None => self.0.clear(),
        }
        is_alt_code.then(|| key.code.into())
    }
}

fn input_of(event: Event, held: &mut HeldKeys) -> Option<Input> {
    match event {
        Event::Key(key) => held.typed(key).map(Input::Key),
        Event::Paste(text) => Some(Input::Paste(text)),
        Event::Resize(..) => Some(Input::Resize),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => {
            Some(Input::Wheel(-WHEEL_LINES))
        }
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => {
            Some(Input::Wheel(WHEEL_LINES))
        }
        _ => None,
    }
}

/// The character that a paste would have held to cause this key.
fn character(input: &Input) -> Option<char> {
    let Input::Key(KeyEvent { code, modifiers, .. }) = input else { return None };
    match (code, *modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Char(c), KeyModifiers::NONE) => Some(*c),
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
        (KeyCode::Enter, KeyModifiers::NONE) => Some('\r'),
        (KeyCode::Tab, KeyModifiers::NONE) => Some('\t'),
        _ => None,
    }
}

/// Text with Enter or Tab inside it is a paste. Words that an IME commits, then Enter, are not.
fn as_paste_if_it_is_one(mut burst: Vec<Input>) -> Vec<Input> {
    let text: String = burst.iter().map_while(character).collect();
    let inside = text.strip_suffix(['\r', '\t']).unwrap_or(&text);
    if inside.contains('\r')
        || inside.contains('\t') && !text.starts_with('/') && inside.contains(char::is_alphanumeric)
    {
        let key_count = text.chars().count();
        burst.splice(..key_count, [Input::Paste(text)]);
    }
    burst
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasted(keys: &str) -> Option<String> {
        let key = |c| match c {
            '\r' => KeyEvent::from(KeyCode::Enter),
            '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
            c => KeyEvent::from(KeyCode::Char(c)),
        };
        match as_paste_if_it_is_one(keys.chars().map(key).map(Input::Key).collect()).as_slice() {
            [Input::Paste(text)] => Some(text.clone()),
            _ => None,
        }
    }

    #[test]
    fn a_release_types_only_an_alt_code() {
        use crossterm::event::KeyEventKind::{Press, Release};
        let keys = [
            ('°', Release),
            ('n', Release),
            ('你', Press),
            ('好', Press),
            ('好', Press),
            ('你', Release),
            ('好', Release),
            ('好', Release),
            ('É', Press),
            ('é', Release),
            ('±', Release),
        ];
        let mut held = HeldKeys::default();
        let typed = keys.into_iter().filter_map(|(character, kind)| {
            held.typed(KeyEvent::new_with_kind(KeyCode::Char(character), KeyModifiers::NONE, kind))?
                .code
                .as_char()
        });
        assert_eq!(typed.collect::<String>(), "°你好好É±");
    }

    #[test]
    fn lines_in_a_burst_are_a_paste_and_an_ime_commit_is_not() {
        for paste in ["一\r\n二", "一\r二\r", "一\r\n"] {
            assert_eq!(pasted(paste).as_deref(), Some(paste));
        }
        assert_eq!(["清理滤网", "清理滤网\r", "\r"].map(pasted), [None, None, None]);
    }
}
