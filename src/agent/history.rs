//! The part of a conversation that goes to a chat model.
//!
//! It holds questions and answers only. With no tool traffic in it, no cancelled or killed turn
//! can leave a call without its result.

use anyhow::Result;

use super::citations::without_citations;
use super::session::Session;
use crate::audience::Restriction;
use crate::index::Snapshot;
use crate::llm::Message;
use crate::memory::{Memory, Recent, SavedTurn, TurnId};
use crate::settings::MemorySettings;
use crate::settings::resources::Resources;
use crate::text;
use crate::turn::{Engine, Intent, Turn};

/// An earlier message is cut to this, so that one long paste does not weigh on every request.
const MESSAGE_CHARS: usize = 2000;

/// The earlier turns that a session's next turn may read.
pub fn visible_to(session: &Session, memory: &Memory, snapshot: &Snapshot) -> Result<Recent> {
    let stored = session.conversation.filter(|_| session.given_history.is_none());
    let mut recent =
        stored.map(|id| memory.recent(&session.owner, id)).transpose()?.unwrap_or_default();
    recent.saved.retain(|saved| Some(saved.id) != session.replacing);
    let given = session.given_history.iter().flatten().cloned();
    recent.saved.extend(given.map(|turn| SavedTurn { id: TurnId::default(), turn }));
    update_restrictions(&mut recent.saved, snapshot)?;
    recent.saved.retain(|saved| session.viewer.audience().may_see(saved.turn.restriction));
    Ok(recent)
}

/// A source may have been restricted since its turn cited it.
pub fn update_restrictions(saved: &mut [SavedTurn], snapshot: &Snapshot) -> Result<()> {
    for SavedTurn { turn, .. } in saved {
        for source in &turn.sources {
            turn.restriction = turn.restriction.max(snapshot.restriction_of(&source.passage)?);
        }
    }
    Ok(())
}

pub struct History {
    pub summary: String,
    /// Oldest first.
    pub turns: Vec<Turn>,
    summary_chars: usize,
}

impl History {
    pub fn new(recent: Recent, limits: MemorySettings) -> Self {
        let mut summary = recent.summary;
        let mut turns: Vec<Turn> = recent.saved.into_iter().map(|saved| saved.turn).collect();
        // Two refusals running suggest that moderation objects to something said earlier.
        if let Some(at) = turns.windows(2).rposition(|pair| pair.iter().all(|turn| turn.withheld)) {
            summary.clear();
            turns.drain(..at);
        }
        // A hand-off note is for a colleague, and may quote a refused message.
        turns.retain(|turn| {
            !turn.withheld && !turn.is(&Intent::HANDOFF) && !turn.reply.trim().is_empty()
        });
        let mut history = Self { summary, turns, summary_chars: limits.summary_chars };
        // Summaries may fail or lag. Requests stay bounded all the same.
        history.summarize_oldest(history.turns.len().saturating_sub(limits.backlog_turns()));
        history
    }

    pub fn forget(&mut self) {
        self.summary.clear();
        self.turns.clear();
    }

    /// Folds every turn into the summary. False if there was none to fold.
    pub fn compact(&mut self) -> bool {
        let count = self.turns.len();
        self.summarize_oldest(count);
        count > 0
    }

    /// Summarises the oldest turns by extraction: what the user said, in their own words.
    fn summarize_oldest(&mut self, turn_count: usize) {
        const SEPARATOR: &str = "；";
        if turn_count == 0 {
            return;
        }
        let said = |turn: Turn| text::excerpt(&turn.question, self.summary_chars / 5);
        let mut points: Vec<String> = self
            .summary
            .split(SEPARATOR)
            .filter(|point| !point.is_empty())
            .map(str::to_owned)
            .collect();
        let is_greeting =
            |turn: &Turn| turn.is(&Intent::CHAT) && text::char_count(&turn.question) <= 4;
        // Any later turn may read a summary, whoever it is for.
        for point in self
            .turns
            .drain(..turn_count)
            .filter(|turn| !is_greeting(turn) && turn.restriction.is_none())
            .map(said)
        {
            if !points.contains(&point) {
                points.push(point);
            }
        }
        // The opening message usually says who the user is and what they want, so it is kept.
        while points.len() > 2 && text::char_count(&points.join(SEPARATOR)) > self.summary_chars {
            points.remove(1);
        }
        self.summary = text::excerpt(&points.join(SEPARATOR), self.summary_chars);
    }

    /// The turns that a provider may be sent.
    pub fn sendable(&self) -> impl Iterator<Item = &Turn> {
        self.turns
            .iter()
            .filter(|turn| !turn.restriction.is_some_and(Restriction::is_about_a_person))
    }

    pub fn messages(
        &self,
        resources: &Resources,
        system_prompt: &str,
        engine: &Engine,
    ) -> Result<Vec<Message>> {
        let mut system = system_prompt.to_owned();
        // Many chat templates allow one system message only.
        if !self.summary.is_empty() {
            system += "\n\n";
            system +=
                &resources.prompt("prompts/earlier.txt", &[("summary", self.summary.clone())])?;
        }
        let exchanges = self.sendable().flat_map(|turn| {
            let reasoning = text::first_chars(
                &turn.reasoning,
                if turn.engine == *engine { MESSAGE_CHARS } else { 0 },
            )
            .to_owned();
            // Numbers start again in each turn, so old citations would point at the wrong passages.
            let text = without_citations(text::first_chars(&turn.standing_reply(), MESSAGE_CHARS));
            [
                Message::User(text::first_chars(&turn.question, MESSAGE_CHARS).to_owned()),
                Message::Assistant { text, reasoning, calls: Vec::new() },
            ]
        });
        Ok([Message::System(system)].into_iter().chain(exchanges).collect())
    }

    /// The turns as lines for a prompt, each reply cut to `reply_chars`.
    pub fn script(&self, reply_chars: usize) -> String {
        let line = |turn: &Turn| {
            format!(
                "user: {}\nassistant: {}\n",
                text::excerpt(&turn.question, MESSAGE_CHARS),
                text::excerpt(&turn.standing_reply(), reply_chars)
            )
        };
        self.sendable().map(line).collect()
    }
}
