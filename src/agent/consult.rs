//! Asks the advisor about a question, and tells the user what it decided.

use anyhow::Result;

use super::active::ActiveTurn;
use super::route::Route;
use super::search::{self, Searched};

use crate::answer::{Advice, Decision, Link, Statement};
use crate::knowledge::without_number;
use crate::passage::{Confidence, Passage};
use crate::text::{self, markdown};
use crate::turn::{Engine, Event, Intent, Outcome, Turn};

const MAX_CHOICES: usize = 20;
const TITLE_CHARS: usize = 40;

/// A decision whose search has been shown.
#[derive(Clone)]
pub struct Consulted {
    decision: Decision,
    unknown: Option<String>,
    /// What the search gave, best first.
    passages: Vec<Passage>,
    is_repeat: bool,
}

/// Leaves no trace in the turn but its scope and topic.
pub async fn silently(turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Advice> {
    let inquiry = route.inquiry.clone();
    let advice = turn
        .blocking(move |workspace, snapshot| workspace.advisor(snapshot).advise(&inquiry))
        .await?;
    if turn.record.query.as_ref() != Some(&advice.topic) {
        turn.emit(Event::Routed { intent: Intent::SEARCH, query: Some(advice.topic.clone()) });
    }
    turn.record.dialogue.topic = Some(advice.topic.clone());
    let did_not_help = matches!(route.inquiry.link, Link::DidNotHelp(_));
    let is_unanswered = matches!(advice.decision, Decision::Offer(_) | Decision::Decline);
    // "I have just bought an R5" asks nothing yet.
    let (words, message) = (&turn.workspace.words, text::fold(&turn.record.question));
    let only_tells = advice.findings.reading.names_scope
        && !words.question_words.are_in(&message)
        && !words.question_endings.are_in(&message);
    if did_not_help || is_unanswered && !only_tells {
        let before = turn.history.turns.iter().rfind(|earlier| !earlier.is(&Intent::CHAT));
        let before = before.map_or(0, |earlier| earlier.dialogue.failures);
        turn.record.dialogue.failures = before
            .saturating_add(1 + u8::from(did_not_help && advice.decision == Decision::Decline));
    }
    Ok(advice)
}

pub fn show(turn: &mut ActiveTurn, route: &Route, advice: Advice) -> (Searched, Consulted) {
    let unknown = advice.findings.unknown.clone();
    let searched = search::show(turn, &advice.topic, advice.findings);
    let is_repeat = matches!(route.inquiry.link, Link::DidNotHelp(_));
    let consulted = Consulted {
        decision: advice.decision,
        unknown,
        passages: searched.passages.clone(),
        is_repeat,
    };
    // Kept for the built-in engine, should the chat model fail.
    turn.scratch.insert(consulted.clone());
    (searched, consulted)
}

/// Whether a chat model could only do harm: by guessing a scope, by answering for another, or by being
/// sent a person's details.
pub fn is_for_code(advice: &Advice) -> bool {
    let is_personal = match &advice.decision {
        Decision::Answer(statements) => {
            statements.iter().any(|statement| statement.source.is_about_a_person())
        }
        Decision::Offer(_) => {
            advice.findings.hits.first().is_some_and(|best| best.passage.is_about_a_person())
        }
        Decision::Ask(_) | Decision::Decline => false,
    };
    is_personal || matches!(advice.decision, Decision::Ask(_)) || advice.findings.unknown.is_some()
}

/// A chat model's words are the answer if the search was sure. If not, its sources can be picked by
/// the numbers that they are cited under.
pub fn conclude_models_reply(turn: &mut ActiveTurn, route: &Route) {
    let record = &mut *turn.record;
    if record.engine == Engine::Builtin
        || record.outcome != Outcome::Ok
        || record.document.is_some()
    {
        return;
    }
    match record.confidence {
        Some(Confidence::Found) => {
            record.dialogue.answer.get_or_insert_with(|| markdown::to_plain(&record.reply));
            // The model's own search may have found what the first one missed.
            if !matches!(route.inquiry.link, Link::DidNotHelp(_)) {
                record.dialogue.failures = 0;
            }
        }
        Some(Confidence::Uncertain) => {
            turn.retrieved.clone().iter().for_each(|hit| _ = turn.add_source(&hit.passage));
            let Turn { dialogue, sources, .. } = turn.record;
            dialogue.offered = (1..=sources.len()).collect();
            dialogue.choices = sources.iter().map(|hit| title_of(&hit.passage)).collect();
        }
        _ => {}
    }
}

impl Consulted {
    /// The decision in the documents' own words.
    pub fn tell(self, turn: &mut ActiveTurn) {
        match &self.decision {
            Decision::Answer(statements) => {
                if self.is_repeat {
                    turn.say(&t!("builtin.next_steps"));
                }
                self.state(turn, statements);
                let texts: Vec<&str> =
                    statements.iter().map(|statement| statement.text.as_str()).collect();
                turn.record.dialogue.answer = Some(texts.join("\n"));
            }
            Decision::Ask(scopes) => {
                turn.record.dialogue.asks_scope = true;
                let choices = scopes.iter().take(MAX_CHOICES).map(|name| (name.clone(), None));
                offer(turn, &t!("builtin.which_scope"), choices.collect());
            }
            Decision::Offer(statements) => {
                self.state(turn, statements);
                let is_given = |passage: &&Passage| {
                    statements.iter().any(|statement| statement.source == **passage)
                };
                let others = self.passages.iter().filter(|passage| !is_given(passage));
                let choices: Vec<_> = others
                    .map(|passage| (title_of(passage), Some(turn.add_source(passage))))
                    .collect();
                match () {
                    _ if choices.is_empty() => turn.say(&t!("builtin.rest_not_covered")),
                    _ if !statements.is_empty() => {
                        offer(turn, &t!("builtin.rest_closest"), choices)
                    }
                    _ => offer(
                        turn,
                        &t!(if self.is_repeat {
                            "builtin.next_closest"
                        } else {
                            "builtin.closest"
                        }),
                        choices,
                    ),
                }
            }
            Decision::Decline => turn.say(&match &self.unknown {
                Some(name) => t!("builtin.unknown", name = markdown::escape(name)),
                None => {
                    t!(if self.is_repeat { "builtin.exhausted" } else { "builtin.not_covered" })
                }
            }),
        }
    }

    fn state(&self, turn: &mut ActiveTurn, statements: &[Statement]) {
        for statement in statements {
            if statement.is_code {
                turn.quote(&statement.source);
            } else {
                let number = turn.cite(&statement.source);
                turn.say(&format!("{} [{number}]", markdown::escape_lines(&statement.text)));
            }
            statement
                .remarks
                .iter()
                .for_each(|remark| turn.notify(t!("turn.remark", remark = remark)));
            turn.record.dialogue.told.extend(statement.parts.iter().cloned());
        }
    }
}

/// Each choice is a name, with its source's number if it is an entry.
fn offer(turn: &mut ActiveTurn, question: &str, choices: Vec<(String, Option<usize>)>) {
    let lines = (1..)
        .zip(&choices)
        .map(|(position, (name, _))| format!("\n{position}. {}", markdown::escape(name)));
    turn.say(&format!("{question}\n{}", lines.collect::<String>()));
    let dialogue = &mut turn.record.dialogue;
    dialogue.offered = choices.iter().filter_map(|(_, number)| *number).collect();
    dialogue.choices = choices.into_iter().map(|(name, _)| name).collect();
}

/// A short heading says little alone, so the start of what it says follows.
fn title_of(passage: &Passage) -> String {
    let title = without_number(passage.title());
    let opening = Some(passage.body()).filter(|body| {
        passage.text.starts_with('#') && *body != passage.text && !title.ends_with(['?', '？'])
    });
    let whole =
        opening.map_or(title.to_owned(), |body| format!("{title}：{}", markdown::to_plain(body)));
    text::excerpt(&whole, TITLE_CHARS)
}
