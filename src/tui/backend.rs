//! Owns the session, and carries out the app's requests one at a time.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio_util::sync::CancellationToken;

use super::indexer::Indexer;
use super::message::{Identity, Request, Update};
use crate::agent::{Agent, Services, Session, Task};
use crate::mastery::Change;
use crate::memory::SavedTurn;
use crate::settings::Settings;
use crate::turn::{Event, Outcome, Turn};
use crate::user::UserId;

pub struct Backend {
    current: Indexer,
    /// Assistants that were used earlier, which stay indexed.
    others: HashMap<String, Indexer>,
    session: Session,
    /// The turn that is last on the screen, if it was saved.
    last_turn: Option<SavedTurn>,
    updates: UnboundedSender<Update>,
}

impl Backend {
    /// Runs until the interface has gone. If opening fails, each request tries it again.
    pub async fn serve(
        settings: Arc<Settings>,
        mut requests: UnboundedReceiver<(Request, CancellationToken)>,
        updates: UnboundedSender<Update>,
    ) {
        let fail = |error: &anyhow::Error| drop(updates.send(Update::Failed(format!("{error:#}"))));
        let mut opened = Self::open(&settings, &updates).inspect_err(fail);
        while let Some((request, cancel)) = requests.recv().await {
            opened = opened.or_else(|_| Self::open(&settings, &updates));
            match (&mut opened, request) {
                (Ok(backend), request) => {
                    drop(backend.handle(request, &cancel).await.inspect_err(fail))
                }
                (Err(error), Request::Run { task, .. }) => {
                    let turn = Turn {
                        question: task.question(),
                        outcome: Outcome::Error,
                        error: Some(format!("{error:#}")),
                        ..Turn::default()
                    };
                    let _ = updates.send(Update::Turn(Event::Finished(Box::new(turn))));
                }
                (Err(error), _) => fail(error),
            }
        }
    }

    fn open(settings: &Arc<Settings>, updates: &UnboundedSender<Update>) -> Result<Self> {
        let services = Services::open(settings.clone(), Handle::current())?;
        let agent = Arc::new(Agent::open(services.clone(), settings.assistant.clone())?);
        let (chat, failure) =
            services.chosen_chat().map_or_else(|error| (None, Some(error)), |chat| (chat, None));
        let session = agent.session(settings.user.clone(), chat)?;
        let mut backend = Self {
            current: Indexer::start(agent, updates),
            others: HashMap::new(),
            session,
            last_turn: None,
            updates: updates.clone(),
        };
        backend.show_conversation()?;
        settings.notices.iter().for_each(|notice| backend.send(Update::Notice(notice.clone())));
        failure.inspect(|error| backend.send(Update::Failed(format!("{error:#}"))));
        Ok(backend)
    }

    async fn handle(&mut self, request: Request, cancel: &CancellationToken) -> Result<()> {
        let agent = self.current.agent.clone();
        let (memory, owner) = (&agent.services.memory, self.session.owner.clone());
        match request {
            Request::Run { task, replaces_last } => self.run(&task, replaces_last, cancel).await?,
            Request::Dislike => {
                memory
                    .dislike(self.last_turn.as_ref().with_context(|| t!("hint.no_answer"))?.id)?;
                self.send(Update::Flash(t!("hint.disliked")));
            }
            Request::ListConversations { containing } => {
                self.send(Update::Conversations(memory.conversations(&owner, &containing)?))
            }
            Request::NewConversation => {
                self.show(Session { conversation: None, ..self.session.clone() })?
            }
            Request::Resume(id) => {
                self.show(Session { conversation: Some(id), ..self.session.clone() })?
            }
            Request::Delete(id) => {
                memory.delete_conversation(id)?;
                if self.session.conversation == Some(id) {
                    self.show(Session { conversation: None, ..self.session.clone() })?;
                }
                self.send(Update::Conversations(memory.conversations(&owner, "")?));
            }
            Request::SwitchUser(user) => self.resume_latest(user)?,
            Request::SwitchAssistant(name) => {
                self.others.insert(owner.assistant, self.current.clone());
                self.current = match self.others.get(&name) {
                    Some(known) => known.clone(),
                    None => Indexer::start(
                        Arc::new(Agent::open(
                            agent.services.clone(),
                            agent.services.settings.assistant_named(&name)?,
                        )?),
                        &self.updates,
                    ),
                };
                self.resume_latest(owner.user)?;
            }
            Request::SwitchModel { provider, model } => {
                self.session.chat = agent.services.chat(&provider, model.as_deref())?;
                self.send(Update::Engine(self.session.engine().to_owned()));
            }
            Request::SetCity(city) => {
                memory.set_city(&owner, &city)?;
                self.send(Update::Flash(t!("hint.saved")));
            }
            Request::SetProgress(topic, mastery) => {
                self.show_changes(&agent.set_progress(&owner, &topic, mastery)?)
            }
            Request::UndoProgress => self.show_changes(&memory.undo_progress(&owner)?),
            Request::Erase => {
                memory.erase(&owner.user)?;
                self.resume_latest(owner.user.clone())?;
                self.send(Update::Notice(t!("erase.done", user = owner.user)));
            }
        }
        self.send(Update::Profile(self.current.agent.profile(&self.session.owner)?));
        Ok(())
    }

    async fn run(
        &mut self,
        task: &Task,
        replaces_last: bool,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let (agent, updates) = (&self.current.agent, &self.updates);
        let old = self.last_turn.take().filter(|_| replaces_last);
        let edited = old.as_ref().filter(|old| old.turn.question != task.question());
        let taken_back = edited.map(|old| agent.take_back(&self.session.owner, &old.turn.changes));
        cancel.run_until_cancelled(self.current.ready()).await;
        let mut relay = |event: &Event| drop(updates.send(Update::Turn(event.clone())));
        self.session.replacing = old.as_ref().map(|old| old.id);
        let (turn, id) = agent.respond(&mut self.session, task, cancel, &mut relay).await;
        let is_whole = turn.outcome == Outcome::Ok;
        (self.session.replacing, self.last_turn) = (None, id.map(|id| SavedTurn { id, turn }));
        match old {
            // A whole answer is not given up for a broken one, so both are shown.
            Some(old) if old.turn.outcome == Outcome::Ok && !is_whole => {
                self.show_conversation()?
            }
            Some(old) => agent.services.memory.delete_turn(old.id)?,
            None => {}
        }
        taken_back.unwrap_or(Ok(()))
    }

    fn resume_latest(&mut self, user: UserId) -> Result<()> {
        self.show(self.current.agent.session(user, self.session.chat.clone())?)
    }

    fn show(&mut self, session: Session) -> Result<()> {
        self.session = session;
        self.show_conversation()
    }

    fn show_conversation(&mut self) -> Result<()> {
        let agent = &self.current.agent;
        let saved = self
            .session
            .conversation
            .map(|id| agent.services.memory.transcript(id))
            .transpose()?
            .unwrap_or_default();
        self.last_turn = saved.last().cloned();
        let identity = Identity {
            assistant: agent.assistant.clone(),
            user: self.session.owner.user.clone(),
            corpus: agent.library.corpus.clone(),
            has_sample_corpus: !agent.services.settings.resources.has_own(&agent.assistant.corpus),
        };
        self.send(Update::Opened {
            identity: Box::new(identity),
            turns: saved.into_iter().map(|saved| saved.turn).collect(),
        });
        self.send(Update::Engine(self.session.engine().to_owned()));
        self.send(Update::Profile(agent.profile(&self.session.owner)?));
        Ok(())
    }

    fn show_changes(&self, changes: &[Change]) {
        self.send(match changes {
            [] => Update::Flash(t!("hint.no_change")),
            _ => Update::Notice(crate::text::locale::list(changes.iter().map(Change::describe))),
        });
    }

    /// Fails only once the interface has gone.
    fn send(&self, update: Update) {
        let _ = self.updates.send(update);
    }
}
