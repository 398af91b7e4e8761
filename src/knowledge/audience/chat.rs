//! A chat log as what it teaches staff: each customer's question, with the answer that it got.

use std::ops::Range;

use super::speakers::{Opening, is_dialogue, openings_in};
use super::words::Words;
use crate::knowledge::document::Block;
use crate::knowledge::entry::Entry;
use crate::knowledge::ground::Ground;
use crate::passage::Place;
use crate::text;

pub struct Message {
    pub speaker: String,
    pub place: Place,
    pub text: String,
}

/// The messages that one side sent in a row.
pub struct Turn<'a> {
    pub is_agent: bool,
    pub messages: &'a [Message],
}

/// Takes a dialogue out of the blocks, and returns its exchanges without names or times. One that is
/// mixed with headings or tables is left where it is.
pub fn take_exchanges(blocks: &mut Vec<Block>, words: &Words) -> Vec<Entry> {
    let Some((range, messages)) = dialogue_in(blocks, words) else { return Vec::new() };
    let turns = turns(&messages, words);
    let said = |turn: &Turn, gap| {
        turn.messages.iter().map(|message| message.text.trim()).collect::<Vec<_>>().join(gap)
    };
    let asked = turns.iter().enumerate().filter(|(_, turn)| !turn.is_agent);
    let exchanges = asked.map(|(at, turn)| {
        let answer = turns.get(at + 1).filter(|next| next.is_agent).map(|next| said(next, "\n"));
        let mut entry =
            Entry::taught(&text::one_line(&said(turn, " ")), &answer.unwrap_or_default());
        entry.passage.place = turn.messages[0].place;
        entry.restrict(Ground::ChatLog);
        entry
    });
    let entries: Vec<Entry> = exchanges.filter(|entry| !entry.parts().is_empty()).collect();
    if !entries.is_empty() {
        blocks.drain(range);
    }
    entries
}

/// The messages of a dialogue, after the blocks that hold them.
pub fn dialogue_in(blocks: &[Block], words: &Words) -> Option<(Range<usize>, Vec<Message>)> {
    let texts: Vec<String> =
        blocks.iter().map(|block| block.kind.plain_if_prose().unwrap_or_default()).collect();
    let lines: Vec<(usize, Place, &str)> = (texts.iter().enumerate())
        .flat_map(|(at, text)| {
            (0..)
                .zip(text.lines())
                .map(move |(down, line)| (at, blocks[at].place.lines_down(down), line))
        })
        .collect();
    let openings = openings_in(lines.iter().map(|(.., line)| *line), words);
    let speakers: Vec<&str> = openings.iter().map(|opening| opening.speaker.as_str()).collect();
    if !is_dialogue(&speakers, words) {
        return None;
    }
    // The last message ends with the block that has its first words.
    let last = openings.last()?;
    let last_line = last.line + usize::from(last.char_count_after == 0);
    let range =
        lines[openings.first()?.line].0..lines.get(last_line).unwrap_or(&lines[last.line]).0 + 1;
    if blocks[range.clone()].iter().any(|block| block.kind.running_text().is_none()) {
        return None;
    }
    let ends = openings.iter().skip(1).map(|next| next.line);
    let ends = ends.chain([lines.partition_point(|(block, ..)| *block < range.end)]);
    let message = |(Opening { line, speaker, char_count_after }, end): (&Opening, usize)| {
        let (_, place, first) = lines[*line];
        let skipped = text::char_count(first.trim_end()).saturating_sub(*char_count_after);
        let own: String = first.chars().skip(skipped).collect();
        let text = lines[line + 1..end].iter().fold(own, |text, (.., more)| text + "\n" + more);
        Message { speaker: speaker.clone(), place, text }
    };
    Some((range, openings.iter().zip(ends).map(message).collect()))
}

/// Where no name says who serves, it is whoever first replies.
pub fn turns<'a>(messages: &'a [Message], words: &Words) -> Vec<Turn<'a>> {
    let is_named = |message: &Message| words.agents.are_in(&message.speaker);
    let replier = messages.iter().find(|other| other.speaker != messages[0].speaker);
    let unnamed = replier.filter(|_| !messages.iter().any(is_named));
    let is_agent = |message: &Message| {
        is_named(message) || unnamed.is_some_and(|own| own.speaker == message.speaker)
    };
    let runs = messages.chunk_by(|a, b| a.speaker == b.speaker || is_agent(a) && is_agent(b));
    runs.map(|messages| Turn { is_agent: is_agent(&messages[0]), messages }).collect()
}
