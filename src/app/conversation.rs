//! One user talking to one assistant.

use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::courier::Courier;
use super::profile::{Profile, Profiles};
use super::teaching::{Learned, Teacher};
use crate::agent::{Agent, Confirmation, Session, Task};
use crate::audience::Viewer;
use crate::llm::Chat;
use crate::memory::{ConversationId, Listing, Memory, Owner, SavedTurn};
use crate::skills::tutor::Tutor;
use crate::turn::{Engine, Listener, Outcome, Reason, Turn};
use crate::user::UserId;

#[derive(Clone)]
pub struct Conversation {
    agent: Arc<Agent>,
    session: Session,
    /// The turn that was shown last, if it was saved.
    last_turn: Option<SavedTurn>,
    /// What the last turn taught the desk, until a front end has taken it to show.
    learned: Option<Learned>,
    courier: Option<Arc<Courier>>,
}

/// What is stored about a user.
#[derive(JsonSchema, Serialize)]
pub struct Inspection {
    user_id: UserId,
    assistant: String,
    /// In the latest conversation.
    message_count: usize,
    summary: String,
    profile: Profile,
    conversations: Vec<Listing>,
}

#[derive(Eq, PartialEq)]
pub enum Retried {
    Replaced,
    /// A whole answer is not given up for a broken one.
    KeptBoth,
}

impl Conversation {
    pub(super) fn latest(
        agent: Arc<Agent>,
        user: UserId,
        viewer: Viewer,
        chat: Option<Arc<Chat>>,
    ) -> Result<Self> {
        let owner = Owner { user, assistant: agent.workspace.assistant.desk.clone() };
        let conversation = agent.workspace.services.memory.latest_conversation(&owner)?;
        let session = Session {
            owner,
            viewer,
            conversation,
            chat,
            replacing: None,
            given_history: None,
            confirmer: None,
        };
        Ok(Self { agent, session, last_turn: None, learned: None, courier: None })
    }

    /// Without this, a tool that needs a person's leave is refused.
    pub fn confirming_by(mut self, ask: impl Fn(Confirmation) + Send + Sync + 'static) -> Self {
        self.session.confirmer = Some(Arc::new(ask));
        self
    }

    /// A turn that needs a person is then handed off.
    pub fn handing_off_by(mut self, courier: Option<Arc<Courier>>) -> Self {
        self.courier = courier;
        self
    }

    /// For a client that keeps the history itself. New turns are still saved.
    pub fn following(mut self, id: Option<ConversationId>, earlier: Vec<Turn>) -> Self {
        (self.session.conversation, self.session.given_history) = (id, Some(earlier));
        self
    }

    /// `None` starts a new one.
    pub fn switch_to(&mut self, id: Option<ConversationId>) {
        (self.session.conversation, self.last_turn) = (id, None);
    }

    pub fn id(&self) -> Option<ConversationId> {
        self.session.conversation
    }

    pub fn user(&self) -> &UserId {
        &self.session.owner.user
    }

    pub fn engine(&self) -> Engine {
        self.session.engine()
    }

    pub fn chat(&self) -> Option<Arc<Chat>> {
        self.session.chat.clone()
    }

    pub fn set_chat(&mut self, chat: Option<Arc<Chat>>) {
        self.session.chat = chat;
    }

    /// Every turn so far, to be shown. The last of them can then be retried.
    pub fn load(&mut self) -> Result<Vec<Turn>> {
        let saved = self.visible_turns()?;
        self.last_turn = saved.last().cloned();
        Ok(saved.into_iter().map(|saved| saved.turn).collect())
    }

    /// The same, each with whether its user found it helpful.
    pub fn load_rated(&self) -> Result<Vec<(Turn, Option<bool>)>> {
        let ratings =
            self.id().map(|id| self.memory().ratings(id)).transpose()?.unwrap_or_default();
        let rated = |SavedTurn { id, turn }| (turn, ratings.get(&id).copied());
        Ok(self.visible_turns()?.into_iter().map(rated).collect())
    }

    /// Of the turn at this position among those. One that is not helpful is a gap. False if there is none.
    pub fn rate(&self, position: usize, is_helpful: bool) -> Result<bool> {
        let rate = |saved: &SavedTurn| self.memory().rate(saved.id, is_helpful);
        Ok(self.visible_turns()?.get(position).map(rate).transpose()?.is_some())
    }

    /// Takes its user off the list of those who wait for a person.
    pub fn attend(&self) -> Result<()> {
        self.memory().attend(&self.session.owner)
    }

    fn visible_turns(&self) -> Result<Vec<SavedTurn>> {
        let mut saved = self
            .id()
            .map(|id| self.memory().transcript(&self.session.owner, id))
            .transpose()?
            .unwrap_or_default();
        saved.retain(|saved| self.session.viewer.audience().may_see(saved.turn.restriction));
        for SavedTurn { turn, .. } in
            saved.iter_mut().filter(|_| self.session.viewer != Viewer::Staff)
        {
            (turn.reply, turn.check) = (turn.standing_reply(), None);
        }
        Ok(saved)
    }

    /// Runs a turn and saves it. Whatever goes wrong, the last event is one `Finished`.
    pub async fn send(
        &mut self,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> Turn {
        let (mut turn, id) = self.agent.respond(&mut self.session, task, cancel, listener).await;
        self.last_turn = id.map(|id| SavedTurn { id, turn: turn.clone() });
        if let Some(courier) = self.courier.clone().filter(|_| turn.decision.escalation.is_some()) {
            let (workspace, session, last) =
                (self.agent.workspace.clone(), self.session.clone(), turn.clone());
            let note = move |_: &Memory| courier.hand_off(&workspace, &session, &last);
            let failure = self.agent.workspace.services.with_memory(note).await.err();
            turn.notices.extend(failure.map(|error| format!("{error:#}")));
        }
        // A customer's pick is only a suggestion among the gaps.
        if self.session.viewer == Viewer::Staff && turn.decision.reason == Reason::Picked {
            match self.learn_pick(&turn).await {
                Ok(learned) => self.learned = learned,
                Err(error) => turn.notices.push(format!("{error:#}")),
            }
        }
        turn
    }

    async fn learn_pick(&self, turn: &Turn) -> Result<Option<Learned>> {
        let Some((question, hit)) = turn.decision.topic.clone().zip(turn.sources.first().cloned())
        else {
            return Ok(None);
        };
        let (workspace, user) = (self.agent.workspace.clone(), self.user().clone());
        let learn = move || Teacher::new(&workspace).learn_pick(&question, hit.passage, user);
        tokio::task::spawn_blocking(learn).await?
    }

    pub fn take_learned(&mut self) -> Option<Learned> {
        self.learned.take()
    }

    /// Runs a turn in place of the last one: a retry, or with another message an edit.
    pub async fn send_instead(
        &mut self,
        task: &Task,
        cancel: &CancellationToken,
        listener: Listener<'_>,
    ) -> Result<Retried> {
        let old = self.last_turn.take();
        let edited = old.clone().filter(|old| old.turn.question != task.question);
        let (services, owner) = (self.agent.workspace.services.clone(), self.session.owner.clone());
        let taken_back = services
            .with_memory(move |memory| {
                edited.map_or(Ok(()), |old| Tutor::take_back(memory, &owner, &old.turn))
            })
            .await;
        self.session.replacing = old.as_ref().map(|old| old.id);
        let is_whole = self.send(task, cancel, listener).await.outcome == Outcome::Ok;
        self.session.replacing = None;
        taken_back?;
        match old {
            Some(old) if old.turn.outcome == Outcome::Ok && !is_whole => {
                return Ok(Retried::KeptBoth);
            }
            Some(old) => services.with_memory(move |memory| memory.delete_turn(old.id)).await?,
            None => {}
        }
        Ok(Retried::Replaced)
    }

    /// Runs a turn that reads no earlier one, and is not saved.
    pub async fn send_aside(&self, task: &Task, cancel: &CancellationToken) -> Turn {
        let alone = Session { conversation: None, ..self.session.clone() };
        self.agent.run(&alone, task, cancel, &mut |_| {}).await
    }

    /// Makes a gap of the turn that was shown with this question and reply.
    pub fn dislike(&self, question: &str, reply: &str) -> Result<Turn> {
        let saved = self.id().map(|id| self.memory().transcript(&self.session.owner, id));
        let is_it = |turn: &Turn| turn.question == question && turn.standing_reply() == reply;
        let found = saved.transpose()?.into_iter().flatten().rfind(|saved| is_it(&saved.turn));
        let SavedTurn { id, turn } = found.with_context(|| t!("hint.no_answer"))?;
        self.memory().rate(id, false).map(|()| turn)
    }

    /// This user's conversations with this assistant in which some message holds `containing`.
    pub fn list(&self, containing: &str) -> Result<Vec<Listing>> {
        self.memory().conversations(&self.session.owner, self.session.viewer.audience(), containing)
    }

    pub fn delete(&self, id: ConversationId) -> Result<()> {
        self.memory().delete_conversation(&self.session.owner, id)
    }

    pub fn profiles(&self) -> Profiles<'_> {
        Profiles { agent: &self.agent, owner: &self.session.owner }
    }

    pub fn inspect(&self) -> Result<Inspection> {
        let conversations = self.list("")?;
        let recent =
            self.id().map(|id| self.memory().recent(&self.session.owner, id)).transpose()?;
        Ok(Inspection {
            user_id: self.user().clone(),
            assistant: self.session.owner.assistant.clone(),
            message_count: conversations.first().map_or(0, |latest| latest.message_count),
            summary: recent.unwrap_or_default().summary,
            profile: self.profiles().read()?,
            conversations,
        })
    }

    fn memory(&self) -> &Memory {
        &self.agent.workspace.services.memory
    }
}
