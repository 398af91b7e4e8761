//! The quiz: a question from the notes, the passage that answers it, and the learner's own verdict.
//!
//! Each step is kept with its turn, so a retry, an edit or an erase needs nothing undone.

use std::collections::HashSet;

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::curriculum::Curriculum;
use crate::agent::{ActiveTurn, Task, model};
use crate::index::Request;
use crate::knowledge::without_number;
use crate::memory::{Memory, Owner};
use crate::passage::{Confidence, Passage};
use crate::text::{self, Cues, markdown};
use crate::turn::{Engine, Intent, Verdict};

pub const QUIZ: Intent = Intent::named("quiz");
const KEPT: &str = "quiz";
/// A missed question comes back after this many others.
const RETURNS_AFTER: usize = 3;
const MIN_PASSAGE_CHARS: usize = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    begin: Cues,
    stop: Cues,
    missed: Cues,
    knew: Cues,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct State {
    /// Empty for all the notes.
    topic: String,
    /// The question that this turn asked, or showed the answer to.
    card: Option<Card>,
    is_shown: bool,
    /// A card's key, and whether the learner knew it.
    verdict: Option<(String, bool)>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Card {
    question: String,
    passage: Passage,
}

enum Step {
    Begin(String),
    Show(State),
    Judge(State, bool),
    Stop,
}

pub fn quiz_task(topic: &str) -> Task {
    Task { question: format!("{} {topic}", t!("task.quiz")).trim().to_owned(), intent: Some(QUIZ) }
}

pub struct Quiz<'a> {
    pub words: &'a Words,
    pub curriculum: &'a Curriculum,
}

impl Quiz<'_> {
    pub fn takes(&self, turn: &ActiveTurn) -> bool {
        self.step(turn).is_some()
    }

    pub async fn answer(&self, turn: &mut ActiveTurn<'_>) -> Result<Verdict> {
        let state = match self.step(turn).unwrap_or(Step::Begin(String::new())) {
            Step::Stop => {
                turn.record.engine = Engine::Builtin;
                turn.say(&t!("quiz.stopped"));
                return Ok(Verdict::Other);
            }
            Step::Begin(topic) => self.ask(turn, State { topic, ..State::default() }).await?,
            Step::Show(state) => show(turn, state),
            Step::Judge(state, knew) => {
                turn.say(&t!(if knew { "quiz.knew" } else { "quiz.missed" }));
                let verdict = state.card.map(|card| (key_of(&card.passage), knew));
                self.ask(turn, State { topic: state.topic, verdict, ..State::default() }).await?
            }
        };
        turn.record.kept.insert(KEPT.to_owned(), json!(state));
        let choices = vec![t!("quiz.choice_knew"), t!("quiz.choice_missed")];
        Ok(if state.is_shown { Verdict::Ask { choices } } else { Verdict::Other })
    }

    fn step(&self, turn: &ActiveTurn) -> Option<Step> {
        let message = text::fold(&turn.record.question);
        if let Some(request) = self.words.begin.find(&message) {
            let topic = message[request.end..]
                .trim_matches(|c: char| !c.is_alphanumeric() || "吧呗".contains(c));
            return Some(Step::Begin(topic.to_owned()));
        }
        let kept = turn.history.turns.last()?.kept.get(KEPT)?;
        let state = State::deserialize(kept).ok().filter(|state| state.card.is_some())?;
        match () {
            _ if self.words.stop.are_in(&message) => Some(Step::Stop),
            // A question of the learner's own leaves the quiz.
            _ if !state.is_shown => (!message.ends_with('?')).then_some(Step::Show(state)),
            _ if self.words.missed.are_in(&message) => Some(Step::Judge(state, false)),
            _ => self.words.knew.are_in(&message).then_some(Step::Judge(state, true)),
        }
    }

    async fn ask(&self, turn: &mut ActiveTurn<'_>, state: State) -> Result<State> {
        let mut verdicts = turn.with_memory(earlier_verdicts).await?;
        verdicts.extend(state.verdict.clone());
        let passages = self.passages(turn, &state.topic).await?;
        let Some(passage) = choose(passages, &verdicts) else {
            turn.say(&t!("quiz.nothing"));
            return Ok(state);
        };
        turn.restrict(passage.restriction);
        let question = match written_by_model(turn, &passage).await? {
            Some(question) => question,
            None => {
                turn.record.engine = Engine::Builtin;
                from_heading(&passage)
            }
        };
        turn.say(&t!("quiz.question", question = markdown::escape(&question)));
        Ok(State { card: Some(Card { question, passage }), ..state })
    }

    /// Those of a topic's notes, or else those that a search for it finds.
    async fn passages(&self, turn: &mut ActiveTurn<'_>, topic: &str) -> Result<Vec<Passage>> {
        let named = self.curriculum.mentions(topic).into_iter();
        let files: Vec<String> =
            named.flat_map(|(_, name)| self.curriculum.documents(name)).cloned().collect();
        let topic = topic.to_owned();
        turn.blocking(move |workspace, snapshot| {
            let passages =
                snapshot.entries_in_force()?.into_iter().map(|found| found.entry.passage);
            let is_wanted = |passage: &Passage| {
                !passage.is_about_a_person() && (topic.is_empty() || files.contains(&passage.file))
            };
            let own: Vec<Passage> = passages.filter(is_wanted).collect();
            if !own.is_empty() || topic.is_empty() {
                return Ok(own);
            }
            let findings = workspace
                .searcher
                .search(snapshot, &Request { k: Some(8), ..Request::new(&topic) })?;
            let is_covered = findings.confidence != Confidence::None;
            Ok(findings
                .hits
                .into_iter()
                .filter(|hit| is_covered && !hit.passage.is_about_a_person())
                .map(|hit| hit.passage)
                .collect())
        })
        .await
    }
}

fn show(turn: &mut ActiveTurn, state: State) -> State {
    turn.record.engine = Engine::Builtin;
    if let Some(Card { passage, .. }) = &state.card {
        turn.quote(passage);
    }
    let (knew, missed) = (t!("quiz.choice_knew"), t!("quiz.choice_missed"));
    turn.say(&t!("quiz.judge", knew = knew, missed = missed));

    State { is_shown: true, verdict: None, ..state }
}

/// One missed a while ago, or else a new one, or else the missed and then the known, oldest first.
fn choose(passages: Vec<Passage>, verdicts: &[(String, bool)]) -> Option<Passage> {
    let latest: IndexMap<&str, (usize, bool)> =
        verdicts.iter().enumerate().map(|(at, (key, knew))| (key.as_str(), (at, *knew))).collect();
    let standing = |passage: &Passage| match latest.get(key_of(passage).as_str()) {
        Some((at, false)) if verdicts.len() - at > RETURNS_AFTER => (0, *at),
        None => (1, 0),
        Some((at, knew)) => (2 + u8::from(*knew || at + 1 == verdicts.len()), *at),
    };
    let mut seen = HashSet::new();
    let says_enough = |passage: &Passage| text::char_count(passage.body()) >= MIN_PASSAGE_CHARS;
    passages
        .into_iter()
        .filter(|passage| says_enough(passage) && seen.insert(key_of(passage)))
        .min_by_key(standing)
}

/// One for each section, and the same after its text is edited.
fn key_of(passage: &Passage) -> String {
    format!("{} {}", passage.file, subject_of(passage))
}

fn subject_of(passage: &Passage) -> String {
    let is_question = passage.title().ends_with(['?', '？']);
    let path = passage.section_path();
    match path[path.len().saturating_sub(2)..]
        .iter()
        .map(|heading| without_number(heading))
        .collect::<Vec<_>>()
    {
        headings if !is_question && !headings.is_empty() => headings.join(" › "),
        _ if is_question => passage.title().to_owned(),
        _ => text::excerpt(passage.title(), 20),
    }
}

fn from_heading(passage: &Passage) -> String {
    let subject = subject_of(passage);
    if subject.ends_with(['?', '？']) { subject } else { t!("quiz.explain", subject = subject) }
}

async fn written_by_model(turn: &mut ActiveTurn<'_>, passage: &Passage) -> Result<Option<String>> {
    let Some(chat) = turn.chat() else { return Ok(None) };
    let values = [("context", passage.numbered(1)), ("language", t!("language.name"))];
    let prompt = turn.resources().prompt("prompts/quiz.txt", &values)?;
    let written = model::ask_aside(turn, chat, prompt).await.unwrap_or_default();
    Ok(written.lines().find(|line| !line.trim().is_empty()).map(|line| text::excerpt(line, 200)))
}

/// Oldest first, from all the learner's conversations.
fn earlier_verdicts(memory: &Memory, owner: &Owner) -> Result<Vec<(String, bool)>> {
    let sql = "SELECT record -> '$.quiz.verdict' FROM turns JOIN conversations ON conversation = conversations.id
               WHERE user = ? AND assistant = ? AND json_valid(record) AND json_type(record, '$.quiz.verdict') = 'array'
               ORDER BY turns.id";
    let connection = memory.connection();
    let mut select = connection.prepare(sql)?;
    let verdicts = select
        .query_and_then(owner.key(), |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?;
    verdicts.collect()
}
