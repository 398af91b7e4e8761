//! Answers whose steps code chooses. With no chat model it quotes where a model would write.

use anyhow::{Result, bail};

use super::active::ActiveTurn;
use super::model::{self, Request};
use super::route::Route;
use super::skill::{Handled, Skill};
use super::{handoff, search};
use crate::passage::{Confidence, Passage};
use crate::text::{self, markdown};
use crate::turn::Intent;

pub async fn answer(
    turn: &mut ActiveTurn<'_>,
    route: &Route,
    skills: &[Box<dyn Skill>],
) -> Result<()> {
    for skill in skills {
        if skill.answer(turn, route).await? == Handled::Yes {
            return Ok(());
        }
    }
    match &route.intent {
        intent if *intent == Intent::SEARCH => look_up(turn, route).await,
        intent if *intent == Intent::CHAT => make_small_talk(turn).await,
        intent if *intent == Intent::HANDOFF => handoff::write(turn),
        other => bail!(t!("turn.unable", intent = other.label())),
    }
}

async fn look_up(turn: &mut ActiveTurn<'_>, route: &Route) -> Result<()> {
    // A model that failed midway may have searched already.
    if turn.record.confidence.is_none() {
        let searched = search::run(turn, route.request()).await?;
        if let Some(chat) = turn.chat().filter(|_| searched.confidence != Confidence::None) {
            let prompt = searched.prompt(
                turn,
                &turn.workspace.assistant.prompts.rag,
                &turn.record.question,
            )?;
            return model::ask(turn, chat, &Request::new(turn, prompt)?).await.map(drop);
        }
    }
    quote_sources(turn, !route.except.is_empty());
    Ok(())
}

fn quote_sources(turn: &mut ActiveTurn, is_repeat: bool) {
    let sources = turn.record.sources.iter().map(|hit| hit.passage.clone());
    let passages: Vec<(usize, Passage)> = (1..).zip(sources).collect();
    match (turn.record.confidence.unwrap_or(Confidence::None), passages.split_first()) {
        (Confidence::None, _) | (_, None) => {
            turn.say(&t!(if is_repeat { "builtin.exhausted" } else { "builtin.not_covered" }))
        }
        (Confidence::Found, Some(((number, best), others))) => {
            if is_repeat {
                turn.say(&t!("builtin.next_steps"));
            }
            turn.quote(*number, best);
            if !others.is_empty() {
                let titles = others.iter().map(|(number, passage)| {
                    format!(
                        "\n- {} [{number}]",
                        markdown::escape(&text::excerpt(passage.title(), 40))
                    )
                });
                turn.say(&(t!("builtin.related") + &titles.collect::<String>()));
                turn.record.dialogue.offered = others.iter().map(|(number, _)| *number).collect();
            }
        }
        (Confidence::Uncertain, _) => {
            turn.say(&t!(if is_repeat { "builtin.next_steps" } else { "builtin.closest" }));
            passages.iter().for_each(|(number, passage)| turn.quote(*number, passage));
        }
    }
}

async fn make_small_talk(turn: &mut ActiveTurn<'_>) -> Result<()> {
    if let Some(chat) = turn.chat() {
        let request = Request::new(turn, turn.record.question.clone())?;
        return model::ask(turn, chat, &request).await.map(drop);
    }
    let (message, words) = (text::fold(&turn.record.question), &turn.workspace.words);
    turn.say(&match () {
        _ if words.asks_for_person.are_in(&message) => t!("builtin.human"),
        _ if words.thanks.are_in(&message) => t!("builtin.welcome"),
        _ if words.goodbye.are_in(&message) => t!("builtin.goodbye"),
        _ => turn.workspace.assistant.introduction.get().clone(),
    });
    Ok(())
}
