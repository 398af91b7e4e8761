//! A table with a row for each ticket, or for each message of a chat.

use std::slice;

use super::chats;
use super::exchange::{Exchange, Solved};
use super::words::Words;
use crate::knowledge::audience::{self, chat::Message};
use crate::knowledge::columns::header_name;
use crate::knowledge::grid::{Row, Table};
use crate::text::{self, Phrases};

/// A title and a few lines about the export may stand above the header.
const MAX_HEADER_ROW: usize = 10;

/// `None` if no row is the header of either kind of table.
pub fn solved_in(table: &Table, words: &Words, roles: &audience::Words) -> Option<Vec<Solved>> {
    table.rows.iter().take(MAX_HEADER_ROW).enumerate().find_map(|(at, row)| {
        let name = |text: &str| regex!(r" ?\(.*").replace(&header_name(text), "").into_owned();
        let header = Header(row.cells.iter().map(|cell| name(&cell.text)).collect());
        let rows = &table.rows[at + 1..];
        tickets(&header, rows, words, roles).or_else(|| messages(&header, rows, words, roles))
    })
}

struct Header(Vec<String>);

impl Header {
    /// The columns that fit, those of an earlier group first.
    fn columns(&self, groups: &[Phrases]) -> Vec<usize> {
        let fitting =
            |group| (0..self.0.len()).filter(move |at| Phrases::are_in(group, &self.0[*at]));
        groups.iter().flat_map(fitting).collect()
    }

    fn column(&self, names: &Phrases) -> Option<usize> {
        self.columns(slice::from_ref(names)).first().copied()
    }
}

fn tickets(
    header: &Header,
    rows: &[Row],
    words: &Words,
    roles: &audience::Words,
) -> Option<Vec<Solved>> {
    let (answers, mut questions) =
        (header.columns(&words.answers), header.columns(&words.questions));
    questions.retain(|at| !answers.contains(at));
    questions.first().and(answers.first())?;
    let status = header.columns(&words.statuses).first().copied();
    let people = header.columns(slice::from_ref(&words.people));
    let is_solved = |row: &&Row| {
        status.map(|at| text::fold(row.text(at))).is_none_or(|status| {
            (words.solved.are_in(&status) || roles.yes.are_in(&status))
                && !words.unsolved.are_in(&status)
        })
    };
    let cells = |row: &Row, columns: &[usize]| -> Vec<String> {
        let texts = columns.iter().map(|at| row.text(*at).trim());
        texts.filter(|text| !text.is_empty()).map(str::to_owned).collect()
    };
    let solved = rows.iter().filter(is_solved).filter_map(|row| {
        let [question, answer] =
            [&questions, &answers].map(|columns| cells(row, columns).into_iter().next());
        let exchange = Exchange { question: question?, answer: answer? };
        Some(Solved { exchange, people: cells(row, &people) })
    });
    Some(solved.collect())
}

fn messages(
    header: &Header,
    rows: &[Row],
    words: &Words,
    roles: &audience::Words,
) -> Option<Vec<Solved>> {
    let (speaker, said) = (header.column(&roles.speakers)?, header.column(&roles.messages)?);
    let session = header.column(&words.sessions);
    let chats = rows.chunk_by(|a, b| session.is_none_or(|at| a.text(at) == b.text(at)));
    let message = |row: &Row| Message {
        speaker: text::fold(row.text(speaker)),
        place: row.place,
        text: row.text(said).to_owned(),
    };
    let solved = |chat: &[Row]| {
        let spoken = chat.iter().filter(|row| !row.text(said).is_empty());
        chats::solved_in(&spoken.map(message).collect::<Vec<_>>(), words, roles)
    };
    Some(chats.flat_map(solved).collect())
}
