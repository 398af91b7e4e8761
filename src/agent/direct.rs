//! Answers whose steps code chooses. With no chat model it quotes where a model would write.

use anyhow::{Result, bail};

use super::active::ActiveTurn;
use super::consult::{self, Consulted};
use super::model::{self, Request};
use super::route::Route;
use super::skill::{Handled, Skill};
use super::{handoff, search};
use crate::answer::Decision;
use crate::text::{self, locale, markdown};
use crate::turn::{Engine, Intent};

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
    // A model that failed midway was given this decision already.
    if let Some(consulted) = turn.scratch.remove::<Consulted>() {
        consulted.tell(turn);
        return Ok(());
    }
    let mut advice = consult::silently(turn, route).await?;
    let chat = turn
        .chat()
        .filter(|_| !consult::is_for_code(&advice) && advice.decision != Decision::Decline);
    if chat.is_some() {
        search::hand_to_model(turn, &mut advice.findings);
    }
    let (searched, consulted) = consult::show(turn, route, advice);
    let Some(chat) = chat else {
        turn.record.engine = Engine::Builtin;
        consulted.tell(turn);
        return Ok(());
    };
    let prompt =
        searched.prompt(turn, &turn.workspace.assistant.prompts.rag, &turn.record.question)?;
    model::ask(turn, chat, &Request::new(turn, prompt)?).await.map(drop)
}

async fn make_small_talk(turn: &mut ActiveTurn<'_>) -> Result<()> {
    if let Some(chat) = turn.chat() {
        let request = Request::new(turn, turn.record.question.clone())?;
        return model::ask(turn, chat, &request).await.map(drop);
    }
    let (message, words) = (text::fold(&turn.record.question), &turn.workspace.words);
    let scope = markdown::escape(&locale::list(&turn.record.dialogue.scope));
    let names_scope = !scope.is_empty() && turn.snapshot.read_scope(&message, &[]).names_scope;
    turn.say(&match () {
        // The way to a person follows, and is all that there is to say.
        _ if words.asks_for_person.are_in(&message) || words.complaint.are_in(&message) => {
            return Ok(());
        }
        _ if names_scope => t!("builtin.scope_noted", scope = scope),
        _ if words.venting.are_in(&message) => t!("builtin.sorry"),
        _ if words.thanks.are_in(&message) => t!("builtin.welcome"),
        _ if words.goodbye.are_in(&message) => t!("builtin.goodbye"),
        _ if words.agreement.make_up(&message) && !words.greeting.are_in(&message) => {
            t!("builtin.go_on")
        }
        _ => turn.workspace.assistant.introduction.get().clone(),
    });
    Ok(())
}
