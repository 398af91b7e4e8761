//! The exchanges of a chat that ended well.

use std::collections::BTreeSet;

use super::anonymous;
use super::exchange::{Exchange, Solved};
use super::words::Words;
use crate::knowledge::audience::{self, chat};
use crate::text;

/// An exchange is solved unless the customer's next words say that it is not. A question that was only
/// told to wait keeps waiting for its answer.
pub fn solved_in(
    messages: &[chat::Message],
    words: &Words,
    roles: &audience::Words,
) -> Vec<Solved> {
    let names: BTreeSet<&str> =
        messages.iter().flat_map(|message| names_in(&message.speaker, roles)).collect();
    let (mut solved, mut waiting, mut is_open_to_complaint) = (Vec::<Solved>::new(), None, false);
    for turn in chat::turns(messages, roles) {
        let said = turn.messages.iter().map(|message| message.text.trim());
        if turn.is_agent {
            let answer = said.collect::<Vec<_>>().join("\n");
            let asks_back = answer.ends_with(['?', '？']) && !answer.contains(['。', '.']);
            if let Some(question) =
                waiting.take_if(|_| !anonymous::answer(&answer, &[], words).is_empty())
                && !asks_back
            {
                let spoken = text::fold(&format!("{question} {answer}"));
                let people = names
                    .iter()
                    .filter(|name| spoken.contains(**name))
                    .map(|name| name.to_string());
                solved.push(Solved {
                    people: people.collect(),
                    exchange: Exchange { question, answer },
                });
                is_open_to_complaint = true;
            }
            continue;
        }
        let asked: Vec<&str> =
            said.filter(|said| !words.courtesies.make_up(&text::fold(said))).collect();
        if std::mem::take(&mut is_open_to_complaint)
            && words.complaints.are_in(&text::fold(&asked.join(" ")))
        {
            waiting = solved.pop().map(|failed| failed.exchange.question);
        } else if !asked.is_empty() {
            waiting = Some(asked.join(" "));
        }
    }
    solved
}

/// A speaker's name without its role: 小周 of 客服小周.
fn names_in<'a>(speaker: &'a str, roles: &audience::Words) -> Vec<&'a str> {
    let role = roles.agents.find(speaker).or_else(|| roles.customers.find(speaker));
    let pieces = role.map_or([speaker, ""], |role| [&speaker[..role.start], &speaker[role.end..]]);
    let names = pieces.into_iter().map(|piece| piece.trim_matches(|c: char| !c.is_alphabetic()));
    names.filter(|name| !name.is_empty()).collect()
}
