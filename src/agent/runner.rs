//! An assistant with its skills, and the course of each of its turns.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use futures::FutureExt;
use tokio_util::sync::CancellationToken;

use super::active::ActiveTurn;
use super::context::{GetCurrentMonth, GetUserId};
use super::react::React;
use super::route::Route;
use super::routing::Router;
use super::search::{self, Search};
use super::session::{Session, Task};
use super::skill::Skill;
use super::tool::AnyTool;
use super::workspace::Workspace;
use super::{consult, direct, escalation, safety, summary};
use crate::audience::Restriction;
use crate::memory::TurnId;
use crate::models;
use crate::net::Failure;
use crate::progress::{OnProgress, Progress};
use crate::search::Snapshot;
use crate::settings::Routing;
use crate::text::{self, locale, markdown};
use crate::turn::{self, Engine, Event, Intent, Listener, Outcome, Turn};

pub struct Agent {
    pub workspace: Arc<Workspace>,
    pub skills: Vec<Box<dyn Skill>>,
    /// In the order of the assistant's list.
    tools: Vec<Box<dyn AnyTool>>,
    router: Router,
}

impl Agent {
    pub fn new(workspace: Workspace, skills: Vec<Box<dyn Skill>>) -> Result<Self> {
        let tools = listed_tools(&workspace.assistant.tools, &skills)
            .with_context(|| workspace.resources().invalid(&workspace.assistant.file))?;
        let router = Router::load(&workspace, &skills)?;
        Ok(Self { workspace: Arc::new(workspace), skills, tools, router })
    }

    pub fn skill<S: Skill>(&self) -> Option<&S> {
        self.skills.iter().find_map(|skill| (skill.as_ref() as &dyn Any).downcast_ref())
    }

    pub fn can(&self, intent: &Intent) -> bool {
        self.skills.iter().any(|skill| skill.intents().contains(intent))
    }

    /// Lets the router use the embedder, once that has loaded. Until then it goes by spelling.
    pub fn train_router(&self, progress: OnProgress) {
        if let Err(error) = self.router.learn_meanings(&self.workspace.library) {
            progress(Progress::Notice(models::no_embedder(&error)));
        }
    }

    /// Runs a turn and saves it. Whatever goes wrong, the last event is one `Finished`.
    pub async fn respond(
        self: &Arc<Self>,
        session: &mut Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> (Turn, Option<TurnId>) {
        let mut turn = self.run(session, task, cancel, listener).await;
        let mut saved = None;
        // A message that was refused unread is no part of the conversation.
        if turn.intent.is_some() || !turn.reply.is_empty() || turn.outcome == Outcome::Cancelled {
            let memory = &self.workspace.services.memory;
            match memory.save_turn(&session.owner, session.conversation, &turn) {
                Ok((conversation, id)) => {
                    (session.conversation, saved) = (Some(conversation), Some(id));
                    if session.given_history.is_none() {
                        summary::start(&self.workspace, session, conversation);
                    }
                }
                Err(error) => {
                    let cause = format!("{:#}", memory.explain(error));
                    (turn.outcome, turn.error) =
                        (Outcome::Error, Some(t!("turn.not_saved", cause = cause)));
                }
            }
        }
        listener(&Event::Finished(Box::new(turn.clone())));
        (turn, saved)
    }

    /// Runs a turn without saving it.
    pub async fn run(
        self: &Arc<Self>,
        session: &Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> Turn {
        let question = self.workspace.services.settings.without_keys(&task.question);
        let held_key = question != task.question;
        let mut record = Turn { question, engine: session.engine(), ..Turn::default() };
        let work = async {
            let mut turn =
                ActiveTurn::begin(&self.workspace, session, &mut record, listener).await?;
            match task.intent.clone() {
                Some(intent) => self.obey(&mut turn, intent).await,
                None if held_key => self.answer_beside_key(&mut turn).await,
                None => self.answer(&mut turn).await,
            }
        };
        // Cancelling drops the work wherever it waits, which closes any open request.
        match cancel.run_until_cancelled(AssertUnwindSafe(work).catch_unwind()).await {
            None => record.outcome = Outcome::Cancelled,
            Some(result) => {
                if let Err(error) = result.unwrap_or_else(|_| Err(anyhow!(t!("turn.crashed")))) {
                    (record.outcome, record.error) = (Outcome::Error, Some(format!("{error:#}")));
                }
            }
        }
        tracing::info!(outcome = ?record.outcome, intent = ?record.intent, tools = record.tool_calls.len(), "turn finished");
        record
    }

    async fn obey(&self, turn: &mut ActiveTurn<'_>, intent: Intent) -> Result<()> {
        turn.emit(Event::Routed { intent: intent.clone(), query: None });
        direct::answer(turn, &Route::to(intent), &self.skills).await
    }

    /// For a message whose key has been masked. It may still ask something.
    async fn answer_beside_key(self: &Arc<Self>, turn: &mut ActiveTurn<'_>) -> Result<()> {
        turn.say(&t!("turn.key_removed"));
        if turn.workspace.words.question_words.are_in(&text::fold(&turn.record.question)) {
            return self.answer(turn).await;
        }
        turn.record.engine = Engine::Builtin;
        turn.emit(Event::Routed { intent: Intent::CHAT, query: None });
        Ok(())
    }

    async fn answer(self: &Arc<Self>, turn: &mut ActiveTurn<'_>) -> Result<()> {
        turn::check_message(&turn.record.question)?;
        let hazard = safety::hazard_in(&self.workspace, &turn.record.question);
        if let Some(hazard) = &hazard {
            turn.record.dialogue.hazard = Some(hazard.sign.to_owned());
            turn.say(hazard.advice);
        }
        let route = self.route(turn).await?;
        self.reply(turn, &route).await?;
        if let Some((hazard, answer)) = hazard.zip(turn.record.dialogue.answer.as_mut()) {
            *answer = format!("{}\n{answer}", markdown::to_plain(hazard.advice));
        }
        consult::conclude_models_reply(turn, &route);
        // A scope may be known from internal entries alone, and be named without any of them being cited.
        let (all, public) = (turn.snapshot.catalog(), turn.snapshot.public().catalog());
        let is_internal = |name: &String| public.scopes.iter().all(|scope| scope.name != *name);
        if all
            .names(&all.spellings.named_in(&turn.record.reply))
            .iter()
            .any(|name| is_internal(name) && !turn.record.dialogue.choices.is_empty())
        {
            turn.restrict(Some(Restriction::Internal));
        }
        escalation::conclude(turn)
    }

    async fn reply(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<()> {
        let is_for_code = self.skills.iter().any(|skill| skill.needs_no_tools_for(&route.intent));
        let answered = match (self.workspace.assistant.routing, turn.chat()) {
            (Routing::React, Some(chat)) if !is_for_code => {
                let mut remote_tools = Vec::new();
                for skill in &self.skills {
                    remote_tools.extend(skill.remote_tools(turn).await);
                }
                React { chat, tools: &self.tools, remote_tools, skills: &self.skills }
                    .answer(turn, route)
                    .await
            }
            _ => direct::answer(turn, route, &self.skills).await,
        };
        let Err(error) = answered else { return Ok(()) };
        turn.switch_to_builtin(&error.downcast::<Failure>()?);
        // The provider's failure stays the turn's error.
        if let Err(error) = direct::answer(turn, route, &self.skills).await {
            turn.say(&format!("{error:#}"));
        }
        Ok(())
    }

    async fn route(self: &Arc<Self>, turn: &mut ActiveTurn<'_>) -> Result<Route> {
        let (agent, record, earlier, today) =
            (self.clone(), turn.record.clone(), turn.history.turns.clone(), turn.today);
        let read = move |workspace: &Workspace, snapshot: &Snapshot| {
            agent.router.route(workspace, snapshot, &agent.skills, &record, &earlier, today)
        };
        let mut route = turn.blocking(read).await?;
        for skill in &self.skills {
            skill.listen(turn, &mut route).await?;
        }
        let (snapshot, request) = (&turn.snapshot, &route.inquiry.request);
        turn.record.dialogue.scope = snapshot
            .catalog()
            .names(&snapshot.read_scope(&request.question, &request.scope).scopes);
        turn.record.dialogue.is_pick = route.inquiry.is_pick;
        let query = (route.intent == Intent::SEARCH).then(|| route.query());
        turn.record.dialogue.topic.clone_from(&query);
        turn.emit(Event::Routed { intent: route.intent.clone(), query });
        Ok(route)
    }
}

fn listed_tools(names: &[String], skills: &[Box<dyn Skill>]) -> Result<Vec<Box<dyn AnyTool>>> {
    let mut tools: Vec<Box<dyn AnyTool>> =
        vec![Box::new(Search), Box::new(GetUserId), Box::new(GetCurrentMonth)];
    tools.extend(skills.iter().flat_map(|skill| skill.tools()));
    for name in names {
        let known = || tools.iter().map(|tool| tool.listed_name());
        ensure!(
            known().any(|known| known == name),
            t!("config.unknown_tool", name = name, known = locale::list(known()))
        );
    }
    ensure!(names.iter().any(|name| name == search::NAME), t!("config.needs_search"));
    let place = |tool: &dyn AnyTool| names.iter().position(|name| name == tool.listed_name());
    tools.retain(|tool| place(tool.as_ref()).is_some());
    tools.sort_by_key(|tool| place(tool.as_ref()));
    Ok(tools)
}
