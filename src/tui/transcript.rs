//! The conversation on the screen, and the place in it.
//!
//! Only entries in view are laid out, and each keeps its lines until it changes. So a frame costs
//! the same in a conversation of any length.

use ratatui::text::Line;

use super::render::{Entry, Look};
use crate::turn::Turn;

/// An entry, and a line of it.
type Place = (usize, usize);

pub struct Transcript {
    entries: Vec<(Entry, Option<Vec<Line<'static>>>)>,
    /// The top line in view. `None` follows the end.
    anchor: Option<Place>,
    /// The last entry that was in view.
    bottom: usize,
    /// The line that the latest search stopped at.
    found: Option<Place>,
    look: Look,
    height: usize,
}

impl Transcript {
    pub fn new(look: Look) -> Self {
        Self { entries: Vec::new(), anchor: None, bottom: 0, found: None, look, height: 1 }
    }

    /// Replaces the conversation. A question that was sent while it loaded stays at the end.
    pub fn load(&mut self, turns: Vec<Turn>) {
        let live = self.live_index().map(|at| self.entries.swap_remove(at));
        self.entries = turns
            .into_iter()
            .map(|turn| (Entry::Turn { turn: Box::new(turn), is_live: false }, None))
            .chain(live)
            .collect();
        (self.anchor, self.found) = (None, None);
    }

    pub fn push(&mut self, entry: Entry) {
        self.entries.push((entry, None));
    }

    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.turns_up_to(self.entries.len())
    }

    fn turns_up_to(&self, end: usize) -> impl DoubleEndedIterator<Item = &Turn> {
        self.entries.iter().take(end).filter_map(|(entry, _)| match entry {
            Entry::Turn { turn, .. } => Some(&**turn),
            _ => None,
        })
    }

    /// The turn that the panel and the copy keys are about: the last one in view.
    pub fn current(&self) -> Option<&Turn> {
        self.turns_up_to(if self.anchor.is_some() { self.bottom + 1 } else { self.entries.len() })
            .next_back()
    }

    fn last_turn_index(&self) -> Option<usize> {
        self.entries.iter().rposition(|(entry, _)| matches!(entry, Entry::Turn { .. }))
    }

    fn live_index(&self) -> Option<usize> {
        self.last_turn_index()
            .filter(|at| matches!(self.entries[*at].0, Entry::Turn { is_live: true, .. }))
    }

    pub fn is_live(&self) -> bool {
        self.live_index().is_some()
    }

    pub fn apply(&mut self, event: &crate::turn::Event) {
        let Some((Entry::Turn { turn, is_live }, lines)) =
            self.live_index().map(|at| &mut self.entries[at])
        else {
            return;
        };
        turn.apply(event);
        (*is_live, *lines) = (!matches!(event, crate::turn::Event::Finished(_)), None);
    }

    pub fn remove_last_turn(&mut self) {
        if let Some(at) = self.last_turn_index() {
            self.entries.remove(at);
            (self.anchor, self.found) = (None, None);
        }
    }

    pub fn is_following(&self) -> bool {
        self.anchor.is_none()
    }

    pub fn follow(&mut self) {
        self.anchor = None;
    }

    pub fn show_start(&mut self) {
        self.set_top((0, 0));
    }

    /// An answer that arrives whole is read from its start, not from its end.
    pub fn show_last_turn(&mut self) {
        if let Some(at) = self.last_turn_index() {
            self.set_top((at, 0));
        }
    }

    pub fn page(&self) -> isize {
        self.height.saturating_sub(2).max(1) as isize
    }

    pub fn scroll(&mut self, lines: isize) {
        let top = self.top();
        let moved = self.step(top, lines);
        self.set_top(moved);
    }

    fn set_top(&mut self, top: Place) {
        self.anchor = Some(top).filter(|top| *top < self.last_top());
        self.bottom = self.step(top, self.height as isize - 1).0;
    }

    fn top(&mut self) -> Place {
        self.anchor.unwrap_or_else(|| self.last_top())
    }

    /// The top line when the end is in view.
    fn last_top(&mut self) -> Place {
        self.step((self.entries.len(), 0), -(self.height as isize))
    }

    fn step(&mut self, (mut entry, line): Place, lines: isize) -> Place {
        let mut offset = line as isize + lines;
        while offset < 0 && entry > 0 {
            entry -= 1;
            offset += self.lines(entry).len() as isize;
        }
        while entry < self.entries.len() && offset >= self.lines(entry).len() as isize {
            offset -= self.lines(entry).len() as isize;
            entry += 1;
        }
        (entry, offset.max(0) as usize)
    }

    fn lines(&mut self, at: usize) -> &[Line<'static>] {
        let (entry, lines) = &mut self.entries[at];
        lines.get_or_insert_with(|| entry.lines(&self.look))
    }

    /// The lines in view. At another width, the same part of the same entry stays on top.
    pub fn visible(&mut self, look: Look, height: usize) -> Vec<Line<'static>> {
        self.height = height;
        if look != self.look {
            let old =
                self.anchor.map(|(entry, line)| (entry, line, self.lines(entry).len().max(1)));
            self.look = look;
            self.entries.iter_mut().for_each(|(_, lines)| *lines = None);
            self.anchor = old.map(|(entry, line, line_count)| {
                (entry, line * self.lines(entry).len() / line_count)
            });
        }
        if let Some(top) = self.anchor {
            self.set_top(top);
        }
        let (first, skipped) = self.top();
        let mut visible = Vec::new();
        for at in first..self.entries.len() {
            let room = height - visible.len();
            if room == 0 {
                break;
            }
            visible.extend(
                self.lines(at)
                    .iter()
                    .skip(if at == first { skipped } else { 0 })
                    .take(room)
                    .cloned(),
            );
        }
        visible
    }

    pub fn restart_search(&mut self) {
        self.found = None;
    }

    /// Scrolls to the next line, going round, that holds the text, ignoring case, spaces and
    /// punctuation. False if none does.
    pub fn find(&mut self, wanted: &str, backwards: bool) -> bool {
        let count = self.entries.len();
        let from = self.found.unwrap_or((count.saturating_sub(1), usize::MAX));
        for distance in (0..=count).filter(|_| count > 0 && !wanted.is_empty()) {
            let at =
                (if backwards { from.0 + count - distance } else { from.0 + distance }) % count;
            let is_ahead = |line: &usize| {
                distance > 0 || if backwards { *line < from.1 } else { *line > from.1 }
            };
            let mut ahead = self.matching_lines(at, wanted).into_iter().filter(is_ahead);
            if let Some(line) = if backwards { ahead.next_back() } else { ahead.next() } {
                self.found = Some((at, line));
                let top = self.step((at, line), -(self.height as isize) / 3);
                self.set_top(top);
                return true;
            }
        }
        false
    }

    /// Lines are joined before they are searched, since Chinese wraps in the middle of words.
    fn matching_lines(&mut self, at: usize, wanted: &str) -> Vec<usize> {
        let squeezed = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = squeezed(wanted);
        let Entry::Turn { turn, .. } = &self.entries[at].0 else { return Vec::new() };
        if wanted.is_empty()
            || ![turn.question.as_str(), turn.text()]
                .iter()
                .any(|text| squeezed(text).contains(&wanted))
        {
            return Vec::new();
        }
        let (mut joined, mut ends) = (String::new(), Vec::new());
        for line in self.lines(at) {
            joined += &squeezed(&line.to_string());
            ends.push(joined.len());
        }
        joined
            .match_indices(&wanted)
            .map(|(start, _)| ends.partition_point(|end| *end <= start))
            .collect()
    }
}
