//! Asks past questions again, each after the turns that came before it.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::agent::Agent;
use crate::audience::Restriction;
use crate::index::{InForce, Snapshot};
use crate::memory::{ConversationId, PastTurn, TurnId};
use crate::passage::TextHash;
use crate::progress::{OnProgress, Stage};
use crate::text;
use crate::turn::{Engine, Intent, Outcome, Reason, Turn};
use crate::user::UserId;

const MAX_TURNS: u32 = 5000;
/// How many of the latest a quick audit asks again, whatever they cited.
const QUICK_TURNS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Whole,
    /// The latest questions, and those whose source has been edited.
    Quick,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Changed {
    pub question: String,
    /// `None` is no answer.
    pub before: Option<String>,
    pub after: Option<String>,
    #[serde(skip)]
    pub asker: UserId,
    #[serde(skip)]
    turns: Vec<TurnId>,
}

impl Changed {
    pub(super) fn answers(&self) -> impl Iterator<Item = (TurnId, Option<&str>)> {
        self.turns.iter().map(|turn| (*turn, self.after.as_deref()))
    }
}

/// A past question as it is to be asked again.
struct Replay<'a> {
    past: &'a PastTurn,
    question: &'a str,
    earlier: Vec<Turn>,
}

/// The latest first.
pub fn find(
    agent: &Agent,
    staff: &Snapshot,
    entries: &[InForce],
    reach: Reach,
    cancel: &CancellationToken,
    progress: OnProgress,
) -> Result<Vec<Changed>> {
    let workspace = &agent.workspace;
    let past = workspace.services.memory.past_turns(&workspace.assistant.desk, MAX_TURNS)?;
    let public = staff.public();
    let in_force: HashSet<TextHash> =
        entries.iter().map(|found| found.entry.passage.text_hash()).collect();
    let replays = replays(agent, &past, &in_force, reach)?;

    let (started, mut answers) = (Instant::now(), HashMap::new());
    let mut changes: IndexMap<_, Changed> = IndexMap::new();
    for (done, Replay { past, question, earlier }) in replays.iter().enumerate() {
        if cancel.is_cancelled() {
            break;
        }
        progress(Stage::AskingAgain.after(started.elapsed(), done, replays.len()));
        let (turn, previous) = (&past.turn, earlier.last());
        let scope = &previous.unwrap_or(turn).decision.scope;
        let context: Vec<_> = earlier.iter().map(|old| (&old.question, &old.reply)).collect();
        let asked = (*question, scope, turn.restriction, context);
        if !answers.contains_key(&asked) {
            let snapshot = if turn.is_staff_only() { staff } else { &public };
            let decision = agent.conclude_aside(snapshot, question, earlier, scope)?;
            answers.insert(asked.clone(), decision.answer().map(str::to_owned));
        }
        let given = turn.decision.answer().map(str::to_owned);
        let before = past.accepted.as_ref().map_or(given, |(accepted, _)| accepted.clone());
        let (after, question) = (answers[&asked].clone(), turn.topic().to_owned());
        let [old, new] = [&before, &after].map(|answer| answer.as_deref().map(text::squeeze));
        if old != new {
            let (key, asker) = ((text::identity(&question), old, new), past.user.clone());
            let change = Changed { question, before, after, asker, turns: Vec::new() };
            changes.entry(key).or_insert(change).turns.push(past.id);
        }
    }
    Ok(changes.into_values().collect())
}

fn replays<'a>(
    agent: &Agent,
    past: &'a [PastTurn],
    in_force: &HashSet<TextHash>,
    reach: Reach,
) -> Result<Vec<Replay<'a>>> {
    let (services, desk) = (&agent.workspace.services, &agent.workspace.assistant.desk);
    let taught_at: HashMap<String, Timestamp> = (services.memory.lessons(desk)?.into_iter())
        .map(|lesson| (text::identity(&lesson.question), lesson.taught_at))
        .collect();
    let remembered = services.settings.general.memory.summarize_after_messages / 2;
    let (mut conversations, mut replays) =
        (HashMap::<ConversationId, Vec<&Turn>>::new(), Vec::new());
    for (at, each) in past.iter().enumerate() {
        let (turn, before) = (&each.turn, conversations.entry(each.conversation).or_default());
        let latest = &before[before.len().saturating_sub(remembered)..];
        let is_visible = |old: &&&Turn| turn.is_staff_only() || !old.is_staff_only();
        let earlier: Vec<Turn> = latest.iter().filter(is_visible).copied().cloned().collect();
        before.extend((!turn.is(&Intent::HANDOFF) && !turn.reply.is_empty()).then_some(turn));

        // Staff know of what they have put right themselves.
        let taught = taught_at.get(&text::identity(turn.topic()));
        let is_put_right = taught.is_some_and(|at| *at > each.id.saved_at);
        let is_edited = turn.decision.given().any(|source| !in_force.contains(&source.text_hash()));
        let is_within_reach = reach == Reach::Whole || is_edited || at + QUICK_TURNS >= past.len();
        // A model's wording, a pick and a history that a client kept cannot be had again. Such a
        // turn is asked by its topic, and only once its source has changed.
        let is_repeatable = turn.engine == Engine::Builtin
            && turn.check.is_none()
            && turn.decision.reason != Reason::Picked
            && (!earlier.is_empty() || turn.topic() == turn.question);
        match () {
            _ if !is_from_documents(turn) || !is_within_reach || is_put_right && !is_edited => {}
            _ if is_repeatable => {
                replays.push(Replay { past: each, question: &turn.question, earlier })
            }
            _ if is_edited => {
                replays.push(Replay { past: each, question: turn.topic(), earlier: Vec::new() })
            }
            _ => {}
        }
    }
    replays.reverse();
    Ok(replays)
}

/// A row about a person changes daily, and is no one else's to read.
fn is_from_documents(turn: &Turn) -> bool {
    turn.is(&Intent::SEARCH)
        && turn.outcome == Outcome::Ok
        && turn.decision.confidence().is_some()
        && !turn.restriction.is_some_and(Restriction::is_about_a_person)
}
