//! What recent turns concluded, for clients that send back only their words.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use crate::app::{ConversationId, Desk, Snapshot};
use crate::text::first_chars;
use crate::turn::Turn;
use crate::user::UserId;

const REMEMBERED_TURNS: usize = 2000;
/// Of a longer history, the start is left unread.
const MAX_EXCHANGES: usize = 50;
/// Of an earlier question, this much is read for its topic and scope.
const READ_CHARS: usize = 2000;

/// Stands for every word of a history up to some point, and for whose it is.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Mark(blake3::Hash);

impl Mark {
    fn start(user: Option<&UserId>) -> Self {
        Self(blake3::hash(user.map_or("", UserId::as_str).as_bytes()))
    }

    fn after(self, question: &str, reply: &str) -> Self {
        let words = format!("{}\0{}", question.trim(), reply.trim());
        Self(blake3::keyed_hash(self.0.as_bytes(), words.as_bytes()))
    }
}

pub struct History {
    pub turns: Vec<Turn>,
    /// Where the last of them was saved, if this server gave it to a user with a name.
    pub saved_in: Option<ConversationId>,
    mark: Mark,
}

type Remembered = IndexMap<Mark, (Turn, Option<ConversationId>)>;

#[derive(Default)]
pub struct Histories(Mutex<Remembered>);

impl Histories {
    /// An exchange that is not remembered still gives its topic and scope.
    pub fn recall(
        &self,
        desk: &Desk,
        snapshot: &Snapshot,
        user: Option<&UserId>,
        exchanges: &[(String, String)],
    ) -> History {
        let mut history = History { turns: Vec::new(), saved_in: None, mark: Mark::start(user) };
        for (at, (question, reply)) in exchanges.iter().enumerate() {
            history.mark = history.mark.after(question, reply);
            if at + MAX_EXCHANGES < exchanges.len() {
                continue;
            }
            let scope = history.turns.last().map_or(&[][..], |last| &last.decision.scope);
            let known = self.remembered().get(&history.mark).cloned();
            let (turn, saved_in) = match known {
                Some(known) => known,
                None => (
                    desk.turn_from(snapshot, first_chars(question, READ_CHARS), reply, scope),
                    None,
                ),
            };
            history.turns.push(turn);
            history.saved_in = saved_in;
        }
        history
    }

    /// `content` is the reply as the client will send it back.
    pub fn remember(
        &self,
        before: &History,
        turn: &Turn,
        content: &str,
        saved_in: Option<ConversationId>,
    ) {
        let mut remembered = self.remembered();
        let mut kept = Turn { document: None, ..turn.clone() };
        // A follow-up reads the arguments of earlier calls, and never their bulky results.
        for outcome in kept.tool_calls.iter_mut().filter_map(|call| call.outcome.as_mut()) {
            outcome.result = String::new();
        }
        remembered.insert(before.mark.after(&turn.question, content), (kept, saved_in));
        if remembered.len() > REMEMBERED_TURNS {
            remembered.shift_remove_index(0);
        }
    }

    fn remembered(&self) -> MutexGuard<'_, Remembered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
