//! Separates reasoning in `<think>` tags from the answer, however the tags are split.

use crate::turn::Event;

const OPEN: &str = "<think>";
pub const CLOSE: &str = "</think>";
/// DeepSeek prints this markup when it wants a tool that it was not offered.
const CALL_MARKUP: &str = "<｜DSML｜";
/// Many open models start a call so, and a server that does not parse it passes it on as text.
const WRITTEN_CALL: &str = "<tool_call>";

#[derive(Default)]
pub struct ThinkSplitter {
    state: State,
    /// Text that may turn out to be the start of a tag.
    held: String,
    /// Whether anything but white space has been sent since the last tag.
    begun: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Only here can `<think>` open. Later it is text: an answer may well discuss the tag.
    #[default]
    Start,
    Thinking,
    Answering,
    Discarding,
}

impl ThinkSplitter {
    pub fn push(&mut self, piece: &str) -> Vec<Event> {
        self.held.push_str(piece);
        let mut events = Vec::new();
        loop {
            if self.state == State::Start {
                let start = self.held.trim_start();
                // Some chat templates write the opening tag themselves, so only the closing one comes.
                let (rest, state) = match (start.strip_prefix(OPEN), start.strip_prefix(CLOSE)) {
                    (Some(rest), _) => (rest, State::Thinking),
                    (_, Some(rest)) => (rest, State::Answering),
                    _ if OPEN.starts_with(start) || CLOSE.starts_with(start) => return events,
                    _ => (start, State::Answering),
                };
                (self.held, self.state) = (rest.to_owned(), state);
            }
            if self.state == State::Answering && !self.begun {
                match self.held.trim_start() {
                    start if start.starts_with(WRITTEN_CALL) => self.state = State::Discarding,
                    start if WRITTEN_CALL.starts_with(start) => return events,
                    _ => {}
                }
            }
            let tags: &[(&str, State)] = match self.state {
                State::Thinking => &[(CLOSE, State::Answering), ("\n</think>", State::Answering)],
                State::Answering => {
                    &[(CALL_MARKUP, State::Discarding), ("\n</think>", State::Answering)]
                }
                _ => &[],
            };
            let found =
                tags.iter().filter_map(|(tag, next)| Some((self.held.find(tag)?, *tag, *next)));
            let Some((at, tag, next)) = found.min_by_key(|(at, ..)| *at) else {
                let may_start_a_tag =
                    |at: &usize| tags.iter().any(|(tag, _)| tag.starts_with(&self.held[*at..]));
                let certain = self.held.char_indices().map(|(at, _)| at).find(may_start_a_tag);
                events.extend(self.send(certain.unwrap_or(self.held.len())));
                return events;
            };
            events.extend(self.send(at));
            self.held.drain(..tag.len());
            self.begun &= self.state == next;
            self.state = next;
        }
    }

    pub fn dropped_a_call(&self) -> bool {
        self.state == State::Discarding
    }

    pub fn finish(&mut self) -> Option<Event> {
        self.send(self.held.len())
    }

    fn send(&mut self, byte_count: usize) -> Option<Event> {
        let text: String = self.held.drain(..byte_count).collect();
        let text = if self.begun { text } else { text.trim_start().to_owned() };
        self.begun |= !text.is_empty();
        match self.state {
            _ if text.is_empty() => None,
            State::Thinking => Some(Event::Reasoning(text)),
            State::Start | State::Answering => Some(Event::Text(text)),
            State::Discarding => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::turn::Turn;

    #[test]
    fn any_split_gives_the_same_reasoning_and_answer() {
        let cases = [
            ("\n<think>\na < b</think>\n\n1 <2 <thin", "a < b", "1 <2 <thin"),
            ("用 `<think>` 和 `</think>` 包住", "", "用 `<think>` 和 `</think>` 包住"),
            ("</think>\n答", "", "答"),
            ("想\n</think>\n\n答", "", "想\n\n答"),
            ("<think>没想完", "没想完", ""),
            ("好<｜DSML｜tool_calls>x", "", "好"),
            ("<think>想</think>\n<tool_call>x", "想", ""),
            ("<tool> 和 <tool_call>", "", "<tool> 和 <tool_call>"),
            ("<", "", "<"),
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for (content, reasoning, answer) in cases {
            for _ in 0..100 {
                let (mut splitter, mut turn) = (ThinkSplitter::default(), Turn::default());
                for piece in content.split_inclusive(|_| random.u8(..3) == 0) {
                    splitter.push(piece).iter().for_each(|event| turn.apply(event));
                }
                splitter.finish().iter().for_each(|event| turn.apply(event));
                assert_eq!((turn.reasoning.as_str(), turn.reply.as_str()), (reasoning, answer));
            }
        }
    }
}
