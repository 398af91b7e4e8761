//! An assistant with its skills, and the course of each of its turns.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use futures::FutureExt;
use tokio_util::sync::CancellationToken;

use super::active::ActiveTurn;
use super::context::{GetCurrentMonth, GetUserId};
use super::react::React;
use super::reply::{self, Replied};
use super::search::{self, Search};
use super::session::{Session, Task};
use super::skill::{Installed, Job, Skill};
use super::tool::AnyTool;
use super::workspace::Workspace;
use super::{handoff, summary};
use crate::answer::{self, Draft};
use crate::dialogue::{Act, Interpretation, Proposal, Router};
use crate::index::Snapshot;
use crate::memory::{Memory, TurnId};
use crate::models;
use crate::progress::{OnProgress, Progress};
use crate::settings::Routing;
use crate::text::{day, locale};
use crate::turn::{self, Decision, Escalation, Event, Intent, Listener, Outcome, Reason, Turn};

pub struct Agent {
    pub workspace: Arc<Workspace>,
    pub router: Arc<Router>,
    /// Of two that make a proposal, the earlier has its way.
    skills: Vec<Installed>,
}

impl Agent {
    pub fn new(workspace: Workspace, skills: Vec<Installed>) -> Result<Self> {
        let (assistant, resources) = (&workspace.assistant, workspace.resources());
        check_tool_names(&assistant.tools, &skills)
            .with_context(|| resources.invalid(&assistant.file))?;
        let intents: Vec<Intent> = skills.iter().flat_map(|skill| skill.intents.clone()).collect();
        let subjects: Vec<String> =
            skills.iter().flat_map(|skill| skill.subjects.clone()).collect();
        let router = Arc::new(Router::load(resources, assistant, &intents, &subjects)?);
        Ok(Self { workspace: Arc::new(workspace), router, skills })
    }

    pub fn skill<S: Skill>(&self) -> Option<&S> {
        self.skills.iter().find_map(Installed::downcast)
    }

    pub fn can(&self, intent: &Intent) -> bool {
        self.skills.iter().any(|skill| skill.intents.contains(intent))
    }

    /// Lets the router use the embedder, once that has loaded. Until then it goes by spelling.
    pub fn train_router(&self, progress: OnProgress) {
        if let Err(error) = self.router.learn_meanings(&self.workspace.library) {
            progress(Progress::Notice(models::no_embedder(&error)));
        }
    }

    /// Runs a turn and saves it. Whatever goes wrong, the last event is one `Finished`.
    pub async fn respond(
        &self,
        session: &mut Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> (Turn, Option<TurnId>) {
        let mut turn = self.run(session, task, cancel, listener).await;
        let mut saved = None;
        // A message that was refused unread is no part of the conversation.
        if turn.intent.is_some() || !turn.reply.is_empty() || turn.outcome == Outcome::Cancelled {
            let (owner, conversation, record) =
                (session.owner.clone(), session.conversation, turn.clone());
            let save = move |memory: &Memory| {
                memory
                    .save_turn(&owner, conversation, &record)
                    .map_err(|error| memory.explain(error))
            };
            match self.workspace.services.with_memory(save).await {
                Ok((conversation, id)) => {
                    (session.conversation, saved) = (Some(conversation), Some(id));
                    if session.given_history.is_none() {
                        summary::start(&self.workspace, session, conversation);
                    }
                }
                Err(error) => {
                    let cause = format!("{error:#}");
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
        &self,
        session: &Session,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> Turn {
        let question = self.workspace.services.settings.without_keys(&task.question);

        let mut record = Turn { question, engine: session.engine(), ..Turn::default() };
        let work = async {
            let mut turn =
                ActiveTurn::begin(&self.workspace, session, &mut record, listener).await?;
            self.answer(&mut turn, task).await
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

    /// What the built-in engine concludes of a question from the documents alone. Nothing is saved.
    pub fn conclude_aside(
        &self,
        snapshot: &Snapshot,
        question: &str,
        earlier: &[Turn],
        scope: &[String],
    ) -> Result<Decision> {
        let message = self.router.read(snapshot, question, false, earlier, scope, day::today());
        let (ranker, search) =
            (&self.workspace.searcher.ranker, Proposal { intent: Intent::SEARCH, question: None });
        let interpretation = self.router.interpret(snapshot, ranker, message, Some(search));
        let draft = match interpretation.inquiry() {
            Some(inquiry) => self.workspace.decider(snapshot).choose(inquiry)?.draft,
            None => Draft::other(Reason::SmallTalk),
        };
        Ok(answer::conclude(&interpretation, draft, earlier))
    }

    /// The five steps. Find and Rank run within the reply to a question, once for each of its readings.
    async fn answer(&self, turn: &mut ActiveTurn<'_>, task: &Task) -> Result<()> {
        let (interpretation, job) = match task.intent.clone() {
            Some(intent) => {
                (Interpretation::of_command(intent, turn.record.decision.scope.clone()), None)
            }
            None => self.interpret(turn, turn.record.question != task.question).await?,
        };
        let (intent, pending) = (interpretation.intent(), Box::new(interpretation.pending()));
        turn.emit(Event::Routed { intent: intent.clone(), pending });
        interpretation.hazard.iter().for_each(|hazard| turn.say(&hazard.advice));

        let draft = match job {
            Some(job) if interpretation.hazard.is_none() => job.perform(turn, &intent).await?,
            _ => self.draft(turn, &interpretation).await?,
        };
        let decision = answer::conclude(&interpretation, draft, &turn.history.turns);
        // One who goes on asking has been told where to turn.
        let was_told = turn.history.turns.iter().any(|old| old.decision.escalation.is_some());
        let is_news = |escalation: &Escalation| *escalation != Escalation::Failures || !was_told;
        if let Some(escalation) = decision.escalation.filter(is_news) {
            let contact = match escalation {
                Escalation::Danger => turn.snapshot.emergency_contact(&decision.scope),
                _ => turn.snapshot.contact(&decision.scope),
            };
            turn.say(&answer::escalation_notice(escalation, contact.as_deref()));
        }
        turn.record.decision = decision;
        Ok(())
    }

    /// With the job of the skill whose proposal was taken, if it made a plan.
    async fn interpret(
        &self,
        turn: &mut ActiveTurn<'_>,
        held_key: bool,
    ) -> Result<(Interpretation, Option<Box<dyn Job + '_>>)> {
        turn::check_message(&turn.record.question)?;
        if held_key {
            turn.say(&t!("turn.key_removed"));
        }
        let (router, record, earlier, today) =
            (self.router.clone(), turn.record.clone(), turn.history.turns.clone(), turn.today);
        let message = turn
            .blocking(move |_, snapshot| {
                Ok(router.read(
                    snapshot,
                    &record.question,
                    held_key,
                    &earlier,
                    &record.decision.scope,
                    today,
                ))
            })
            .await?;
        let mut first = None;
        for Installed { skill, .. } in &self.skills {
            first = first.or(skill.proposed(turn, &message).await?);
        }
        let (router, proposal) =
            (self.router.clone(), first.as_ref().map(|first| first.proposal.clone()));
        let interpretation = turn
            .blocking(move |workspace, snapshot| {
                Ok(router.interpret(snapshot, &workspace.searcher.ranker, message, proposal))
            })
            .await?;
        let taken = first.filter(|first| first.proposal.intent == interpretation.intent());
        Ok((interpretation, taken.and_then(|taken| taken.plan)))
    }

    async fn draft(
        &self,
        turn: &mut ActiveTurn<'_>,
        interpretation: &Interpretation,
    ) -> Result<Draft> {
        let replied = match &interpretation.act {
            Act::Perform(intent) => return self.perform(turn, intent).await,
            Act::Ask(inquiry) => {
                let react = self.react(turn).await;
                reply::to_question(turn, inquiry, interpretation.compares, react).await?
            }
            Act::Chat(kind) => {
                let react = self.react(turn).await;
                reply::to_small_talk(turn, *kind, react).await?
            }
        };
        match replied {
            Replied::Said(draft) => Ok(*draft),
            Replied::WantsReport => self.perform(turn, &Intent::REPORT).await,
        }
    }

    async fn perform(&self, turn: &mut ActiveTurn<'_>, intent: &Intent) -> Result<Draft> {
        if *intent == Intent::HANDOFF {
            return handoff::write(turn).await.map(|()| Draft::other(Reason::Skill));
        }
        let able = self.skills.iter().find(|skill| skill.intents.contains(intent));
        able.with_context(|| t!("turn.unable", intent = intent.label()))?
            .skill
            .unplanned()
            .perform(turn, intent)
            .await
    }

    /// The chat model, with the tools that the assistant lists, in that order, and then any remote ones.
    async fn react<'t>(&self, turn: &mut ActiveTurn<'t>) -> Option<React<'t>> {
        let (chat, assistant) = (turn.chat()?, &self.workspace.assistant);
        if assistant.routing == Routing::Intent {
            return Some(React { chat, tools: Vec::new() });
        }
        let mut tools = own_tools();
        for Installed { skill, .. } in &self.skills {
            tools.extend(skill.brought_tools(turn).await);
        }
        let place =
            |tool: &dyn AnyTool| assistant.tools.iter().position(|name| name == tool.listed_name());
        tools.retain(|tool| place(tool.as_ref()).is_some() || tool.own_description().is_some());
        tools.sort_by_key(|tool| place(tool.as_ref()).unwrap_or(usize::MAX));
        Some(React { chat, tools })
    }
}

fn own_tools() -> Vec<Box<dyn AnyTool>> {
    vec![Box::new(Search), Box::new(GetUserId), Box::new(GetCurrentMonth)]
}

fn check_tool_names(listed: &[String], skills: &[Installed]) -> Result<()> {
    let own = own_tools().into_iter().map(|tool| tool.listed_name().to_owned());
    let known: Vec<String> =
        own.chain(skills.iter().flat_map(|skill| skill.tools.clone())).collect();
    for name in listed {
        ensure!(
            known.contains(name),
            t!("config.unknown_tool", name = name, known = locale::list(&known))
        );
    }
    ensure!(listed.iter().any(|name| name == search::NAME), t!("config.needs_search"));
    Ok(())
}
