//! The input box: a text area that moves by grapheme and by Chinese word, and remembers.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use ratatui_textarea::{CursorMove, DataCursor, TextArea, WrapMode};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::{self, words};

pub struct Editor {
    area: TextArea<'static>,
    /// Oldest first.
    sent: Vec<String>,
    /// While browsing `sent`: the place in it, and the draft that was set aside.
    browsing: Option<(usize, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Grapheme,
    Word,
}

impl Editor {
    pub fn new() -> Self {
        Self { area: text_area(""), sent: Vec::new(), browsing: None }
    }

    /// For a key, which must not be read off the screen.
    pub fn masked() -> Self {
        let mut editor = Self::new();
        editor.area.set_mask_char('•');
        editor
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }

    pub fn set(&mut self, draft: &str) {
        self.area = text_area(draft);
    }

    pub fn replace_history(&mut self, sent: Vec<String>) {
        (self.sent, self.browsing) = (sent, None);
    }

    /// Empties the box. The draft can be had back with Up.
    pub fn take(&mut self) -> String {
        let draft = self.text();
        if !draft.trim().is_empty() && self.sent.last() != Some(&draft) {
            self.sent.push(draft.clone());
        }
        self.browsing = None;
        self.set("");
        draft
    }

    pub fn insert(&mut self, pasted: &str) {
        self.area.insert_str(text::printable(&text::unix_newlines(pasted)));
    }

    pub fn press(&mut self, key: KeyEvent) {
        use KeyCode::{Backspace, Char, Delete, Down, End, Enter, Home, Left, Right, Up};
        const NONE: KeyModifiers = KeyModifiers::NONE;
        const CONTROL: KeyModifiers = KeyModifiers::CONTROL;
        const ALT: KeyModifiers = KeyModifiers::ALT;
        match (key.modifiers - KeyModifiers::SHIFT, key.code) {
            (_, Enter) | (CONTROL, Char('j')) => self.area.insert_newline(),
            (NONE, Left) => self.shift(CursorMove::Back, self.reach_back(Step::Grapheme)),
            (NONE, Right) | (CONTROL, Char('f')) => {
                self.shift(CursorMove::Forward, self.reach_forward(Step::Grapheme))
            }
            (_, Left) | (ALT, Char('b')) => {
                self.shift(CursorMove::Back, self.reach_back(Step::Word))
            }
            (_, Right) | (ALT, Char('f')) => {
                self.shift(CursorMove::Forward, self.reach_forward(Step::Word))
            }
            (NONE, Backspace) | (CONTROL, Char('h')) => self.delete_back(Step::Grapheme),
            (_, Backspace) | (CONTROL, Char('w')) => self.delete_back(Step::Word),
            (NONE, Delete) | (CONTROL, Char('d')) => self.delete_forward(Step::Grapheme),
            (_, Delete) | (ALT, Char('d')) => self.delete_forward(Step::Word),
            (_, Home) | (CONTROL, Char('a')) => self.area.move_cursor(CursorMove::Head),
            (_, End) | (ALT, Char('e')) => self.area.move_cursor(CursorMove::End),
            (_, Up) | (CONTROL, Char('p')) => self.move_or_browse(CursorMove::Up),
            (_, Down) | (CONTROL, Char('n')) => self.move_or_browse(CursorMove::Down),
            (CONTROL, Char('k')) => _ = self.area.delete_line_by_end(),
            (CONTROL, Char('u')) => _ = self.area.delete_line_by_head(),
            (CONTROL, Char('y')) => _ = self.area.paste(),
            // Terminals send Ctrl+_ as Ctrl+7.
            (CONTROL, Char('_' | '7')) => _ = self.area.undo(),
            // AltGr arrives as both modifiers.
            (modifiers, Char(c)) if modifiers == NONE || modifiers == CONTROL | ALT => {
                self.insert(c.encode_utf8(&mut [0; 4]))
            }
            _ => {}
        }
    }

    /// The caret's line, cut at the caret.
    fn around_caret(&self) -> (&str, &str) {
        let DataCursor(row, column) = self.area.cursor();
        let line = &self.area.lines()[row];
        line.split_at(text::first_chars(line, column).len())
    }

    /// How many characters one step passes. At a line's end it passes the line break.
    fn reach_back(&self, step: Step) -> usize {
        let (before, _) = self.around_caret();
        let kept = match step {
            Step::Grapheme => before.grapheme_indices(true).next_back().map_or(0, |(at, _)| at),
            Step::Word => word_ends(before)
                .into_iter()
                .rfind(|end| *end < before.trim_end().len())
                .unwrap_or(0),
        };
        text::char_count(&before[kept..]).max(1)
    }

    fn reach_forward(&self, step: Step) -> usize {
        let (_, after) = self.around_caret();
        let passed = match step {
            Step::Grapheme => after.graphemes(true).next().map_or(0, str::len),
            Step::Word => word_ends(after)
                .into_iter()
                .find(|end| !after[..*end].trim().is_empty())
                .unwrap_or(after.len()),
        };
        text::char_count(&after[..passed]).max(1)
    }

    fn shift(&mut self, direction: CursorMove, char_count: usize) {
        let DataCursor(row, column) = self.area.cursor();
        let (before, after) = self.around_caret();
        match direction {
            CursorMove::Back if !before.is_empty() => {
                self.area.move_cursor(CursorMove::Jump(row as u16, (column - char_count) as u16))
            }
            CursorMove::Forward if !after.is_empty() => {
                self.area.move_cursor(CursorMove::Jump(row as u16, (column + char_count) as u16))
            }
            _ => self.area.move_cursor(direction),
        }
    }

    fn delete_back(&mut self, step: Step) {
        let (caret, char_count) = (self.area.cursor(), self.reach_back(step));
        self.shift(CursorMove::Back, char_count);
        if self.area.cursor() != caret {
            self.delete(step, char_count);
        }
    }

    fn delete_forward(&mut self, step: Step) {
        self.delete(step, self.reach_forward(step));
    }

    /// Only whole words are kept for Ctrl+Y.
    fn delete(&mut self, step: Step, char_count: usize) {
        let yanked = self.area.yank_text();
        self.area.delete_str(char_count);
        if step == Step::Grapheme {
            self.area.set_yank_text(yanked);
        }
    }

    fn move_or_browse(&mut self, direction: CursorMove) {
        let caret = self.area.cursor();
        self.area.move_cursor(direction);
        if self.area.cursor() != caret || self.sent.is_empty() {
            return;
        }
        let (at, draft) = self.browsing.take().unwrap_or_else(|| (self.sent.len(), self.text()));
        let at = if direction == CursorMove::Up { at.saturating_sub(1) } else { at + 1 };
        self.area = text_area(self.sent.get(at).unwrap_or(&draft));
        self.browsing = (at < self.sent.len()).then_some((at, draft));
    }

    /// The rows that the draft needs at this width.
    pub fn height(&self, columns: u16) -> usize {
        // The text area learns its width only by being drawn.
        let mut trial = text_area(&self.text());
        let strip = Rect::new(0, 0, columns, 1);
        trial.render(strip, &mut Buffer::empty(strip));
        trial.move_cursor(CursorMove::End);
        trial.screen_cursor().row + 1
    }

    /// Draws the draft, and returns the caret's cell, where an IME opens its window.
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) -> Position {
        if self.area.scroll_offset() != (0, 0) && self.height(area.width) <= area.height.into() {
            let DataCursor(row, column) = self.area.cursor();
            self.area.scroll((-i16::MAX, -i16::MAX));
            self.area.move_cursor(CursorMove::Jump(row as u16, column as u16));
        }
        self.area.render(area, buffer);
        let (caret, (top, left)) = (self.area.screen_cursor(), self.area.scroll_offset());
        Position::new(
            area.x + (caret.col as u16).saturating_sub(left).min(area.width),
            area.y + (caret.row as u16).saturating_sub(top),
        )
    }
}

/// Returns whether the key changed the line.
pub fn edit_line(line: &mut String, key: KeyEvent) -> bool {
    match key.code {
        KeyCode::Char(c) if (key.modifiers - KeyModifiers::SHIFT).is_empty() => {
            line.push(c);
            true
        }
        KeyCode::Backspace => line.pop().is_some(),
        _ => false,
    }
}

fn text_area(draft: &str) -> TextArea<'static> {
    let mut area = TextArea::default();
    area.set_wrap_mode(WrapMode::WordOrGlyph);
    // The terminal's own cursor marks the caret.
    area.set_cursor_style(Style::new());
    area.set_cursor_line_style(Style::new());
    area.insert_str(text::printable(draft));
    area
}

/// Where each word ends, never inside a grapheme.
fn word_ends(text: &str) -> Vec<usize> {
    let starts: Vec<usize> =
        text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
    words::words(text)
        .iter()
        .map(|word| word.byte_end)
        .filter(|end| starts.binary_search(end).is_ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(draft: &str, keys: &[(KeyModifiers, KeyCode)]) -> String {
        let mut editor = Editor::new();
        editor.replace_history(vec!["旧问题".to_owned()]);
        editor.insert(draft);
        keys.iter().for_each(|(modifiers, code)| editor.press(KeyEvent::new(*code, *modifiers)));
        editor.text()
    }

    #[test]
    fn editing_goes_by_grapheme_and_by_word() {
        let plain = |code| (KeyModifiers::NONE, code);
        assert_eq!(
            after("a👨‍👩‍👧e\u{301}", &[plain(KeyCode::Left), plain(KeyCode::Backspace)]),
            "ae\u{301}"
        );
        assert_eq!(
            after(
                "a\u{202f}b",
                &[plain(KeyCode::Left), plain(KeyCode::Left), plain(KeyCode::Char('字'))]
            ),
            "a字\u{202f}b"
        );
        assert_eq!(
            after("主刷被头发缠住", &[(KeyModifiers::CONTROL, KeyCode::Char('w'))]),
            "主刷被头发"
        );
        assert_eq!(after("一\r\n二", &[plain(KeyCode::Home), plain(KeyCode::Backspace)]), "一二");
        assert_eq!(after("一", &[plain(KeyCode::Home), plain(KeyCode::Backspace)]), "一");
    }

    #[test]
    fn browsing_history_keeps_the_draft() {
        let [up, down] = [KeyCode::Up, KeyCode::Down].map(|code| (KeyModifiers::NONE, code));
        assert_eq!(after("草稿", &[up, up]), "旧问题");
        assert_eq!(after("草稿", &[up, down]), "草稿");
    }

    #[test]
    fn the_caret_stays_in_the_box_whatever_is_typed() {
        let mut random = fastrand::Rng::with_seed(9);
        let codes = [
            KeyCode::Left,
            KeyCode::Right,
            KeyCode::Up,
            KeyCode::Down,
            KeyCode::Backspace,
            KeyCode::Delete,
            KeyCode::Enter,
            KeyCode::Char('w'),
        ];
        let (mut editor, area) = (Editor::new(), Rect::new(2, 1, 11, 3));
        for _ in 0..3000 {
            match random.u8(..4) {
                0 => {
                    editor.insert(["扫地机器人", "ab ", "👍🏽", "e\u{301}", "\t"][random.usize(..5)])
                }
                _ => editor.press(KeyEvent::new(
                    codes[random.usize(..codes.len())],
                    [KeyModifiers::NONE, KeyModifiers::CONTROL][random.usize(..2)],
                )),
            }
            let caret = editor.draw(area, &mut Buffer::empty(Rect::new(0, 0, 20, 5)));
            assert!((2..=13).contains(&caret.x) && (1..4).contains(&caret.y), "{caret:?}");
        }
    }
}
