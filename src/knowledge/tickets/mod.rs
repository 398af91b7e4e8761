//! Solved tickets and chats, read as questions with their answers and without the people in them.

mod anonymous;
mod chats;
mod exchange;
mod sheet;
mod words;

use std::path::Path;

pub use anonymous::REMOVED;
use anyhow::{Result, ensure};
pub use exchange::Exchange;
use exchange::Solved;
pub use words::Words;

use super::audience::chat;
use super::document::{Document, Kind};
use super::formats::Format;
use super::reader::{MAX_FILE_MEGABYTES, Reader};
use crate::files;

/// Fails if the file is neither a table of tickets nor a chat log.
pub fn read(path: &Path, reader: &Reader, words: &Words) -> Result<Vec<Exchange>> {
    let (bytes, format) = (files::read_at_most(path, MAX_FILE_MEGABYTES)?, Format::of(path));
    let Document { mut blocks, .. } =
        reader.document(path, format.or(Some(Format::Text)), bytes)?;
    blocks.iter_mut().try_for_each(|block| block.kind.admit())?;
    let tables = blocks.iter().filter_map(|block| match &block.kind {
        Kind::Table(table) => sheet::solved_in(table, words, &reader.audience),
        _ => None,
    });
    let typed = chat::dialogue_in(&blocks, &reader.audience)
        .map(|(_, messages)| chats::solved_in(&messages, words, &reader.audience));
    let found: Vec<Vec<Solved>> = tables.chain(typed).collect();
    ensure!(!found.is_empty(), t!("import.no_columns", path = path.display()));
    let cleaned = found.into_iter().flatten().map(|Solved { exchange, people }| Exchange {
        question: anonymous::question(&exchange.question, &people),
        answer: anonymous::answer(&reader.without_remarks(&exchange.answer), &people, words),
    });
    let says_something = |text: &str| text.replace(REMOVED, "").contains(char::is_alphanumeric);
    Ok(cleaned
        .filter(|each| says_something(&each.question) && says_something(&each.answer))
        .collect())
}

#[cfg(test)]
mod tests;
