//! Owns the conversation, and carries out the app's requests one at a time.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio_util::sync::CancellationToken;

use super::message::{Identity, Request, Update};
use crate::app::{
    Application, Change, Chat, Conversation, ConversationId, Desk, Gap, Indexer, News, Retried,
    Task, Verdict,
};
use crate::audience::Audience;
use crate::text::locale;
use crate::turn::{Event, Outcome, Turn};
use crate::user::UserId;

const STATS_DAYS: u16 = 30;

pub struct Backend {
    application: Arc<Application>,
    current: Indexer,
    /// Assistants that were used earlier, which stay indexed.
    others: HashMap<String, Indexer>,
    conversation: Conversation,
    updates: UnboundedSender<Update>,
}

impl Backend {
    /// Blocks until the interface has gone. If opening fails, each request tries it again.
    pub fn serve(
        application: Arc<Application>,
        mut requests: UnboundedReceiver<(Request, CancellationToken)>,
        updates: UnboundedSender<Update>,
    ) {
        let fail = |error: &anyhow::Error| drop(updates.send(Update::Failed(format!("{error:#}"))));
        let mut opened = Self::open(&application, &updates).inspect_err(fail);
        while let Some((request, cancel)) = requests.blocking_recv() {
            opened = opened.or_else(|_| Self::open(&application, &updates));
            match (&mut opened, request) {
                (Ok(backend), request) => drop(backend.handle(request, &cancel).inspect_err(fail)),
                (Err(error), Request::Run { task, .. }) => {
                    let turn = Turn {
                        question: task.question,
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

    fn open(application: &Arc<Application>, updates: &UnboundedSender<Update>) -> Result<Self> {
        let (settings, desk) = (&application.settings, application.desk()?);
        let (chat, failure) =
            application.chosen_chat().map_or_else(|error| (None, Some(error)), |chat| (chat, None));
        let mut backend = Self {
            application: application.clone(),
            conversation: seated(&desk, settings.user.clone(), chat, updates)?,
            current: keep_indexed(desk, updates),
            others: HashMap::new(),
            updates: updates.clone(),
        };
        backend.show_conversation()?;
        application.notices().into_iter().for_each(|notice| backend.send(Update::Notice(notice)));
        failure.inspect(|error| backend.send(Update::Failed(format!("{error:#}"))));
        Ok(backend)
    }

    fn handle(&mut self, request: Request, cancel: &CancellationToken) -> Result<()> {
        let (user, profiles) = (self.conversation.user().clone(), self.conversation.profiles());
        match request {
            Request::Run { task, replaces_last } => self.run(&task, replaces_last, cancel)?,
            Request::Dislike => {
                self.conversation.dislike_last()?;
                self.send(Update::Flash(t!("hint.disliked")));
            }
            Request::ListConversations { containing } => {
                self.send(Update::Conversations(self.conversation.list(&containing)?))
            }
            Request::NewConversation => self.switch_to(None)?,
            Request::Resume(id) => self.switch_to(Some(id))?,
            Request::Delete(id) => {
                self.conversation.delete(id)?;
                if self.conversation.id() == Some(id) {
                    self.switch_to(None)?;
                }
                self.send(Update::Conversations(self.conversation.list("")?));
            }
            Request::SwitchUser(user) => self.resume_latest(user)?,
            Request::SwitchAssistant(name) => {
                self.others
                    .insert(self.current.desk.assistant().name.clone(), self.current.clone());
                self.current = match self.others.get(&name) {
                    Some(known) => known.clone(),
                    None => keep_indexed(self.application.desk_named(&name)?, &self.updates),
                };
                self.resume_latest(user)?;
            }
            Request::SwitchModel { provider, model } => {
                self.conversation.set_chat(self.application.chat(&provider, model.as_deref())?);
                self.send(Update::Engine(self.conversation.engine()));
            }
            Request::SetCity(city) => {
                profiles.set_city(&city)?;
                self.send(Update::Flash(t!("hint.saved")));
            }
            Request::SetProgress(topic, mastery) => {
                self.show_changes(&profiles.set_progress(&topic, mastery)?)
            }
            Request::UndoProgress => self.show_changes(&profiles.undo_progress()?),
            Request::ListGaps => {
                Handle::current().block_on(self.current.ready());
                let gaps = self.current.desk.teacher().gaps(&|_| {})?;
                self.send(Update::Gaps(gaps.clone()));
                self.work_on_gaps(None, gaps.first())?;
            }
            Request::WorkOnGaps { settled, next } => {
                self.work_on_gaps(settled.as_deref(), next.as_deref())?
            }
            Request::Stats => {
                self.send(Update::Stats(self.current.desk.teacher().stats(STATS_DAYS)?))
            }
            Request::Erase => {
                self.application.erase(&user)?;
                self.resume_latest(user.clone())?;
                self.send(Update::Notice(t!("erase.done", user = user)));
            }
        }
        self.send(Update::Profile(self.conversation.profiles().read()?));
        Ok(())
    }

    fn run(&mut self, task: &Task, replaces_last: bool, cancel: &CancellationToken) -> Result<()> {
        let runtime = Handle::current();
        runtime.block_on(cancel.run_until_cancelled(self.current.ready()));
        let mut relay = |event: &Event| drop(self.updates.send(Update::Turn(event.clone())));
        if !replaces_last {
            runtime.block_on(self.conversation.send(task, cancel, &mut relay));
        } else if runtime.block_on(self.conversation.send_instead(task, cancel, &mut relay))?
            == Retried::KeptBoth
        {
            self.show_conversation()?;
        }
        Ok(())
    }

    fn work_on_gaps(&self, settled: Option<&(Gap, Verdict)>, next: Option<&Gap>) -> Result<()> {
        let teacher = self.current.desk.teacher();
        settled.map(|(gap, verdict)| teacher.settle(gap, verdict)).transpose()?;
        next.iter().try_for_each(|gap| {
            teacher
                .closest(gap)
                .map(|closest| self.send(Update::Closest(gap.questions[0].clone(), closest)))
        })
    }

    fn resume_latest(&mut self, user: UserId) -> Result<()> {
        self.conversation =
            seated(&self.current.desk, user, self.conversation.chat(), &self.updates)?;
        self.show_conversation()
    }

    fn switch_to(&mut self, id: Option<ConversationId>) -> Result<()> {
        self.conversation.switch_to(id);
        self.show_conversation()
    }

    fn show_conversation(&mut self) -> Result<()> {
        let (turns, desk) = (self.conversation.load()?, &self.current.desk);
        let identity = Identity {
            assistant: desk.assistant().clone(),
            user: self.conversation.user().clone(),
            corpus: desk.library().corpus.path.clone(),
            has_sample_corpus: !self
                .application
                .settings
                .resources
                .has_own(&desk.assistant().corpus),
            writes_reports: desk.writes_reports(),
        };
        self.send(Update::Opened { identity: Box::new(identity), turns });
        self.send(Update::Engine(self.conversation.engine()));
        self.send(Update::Profile(self.conversation.profiles().read()?));
        Ok(())
    }

    fn show_changes(&self, changes: &[Change]) {
        self.send(match changes {
            [] => Update::Flash(t!("hint.no_change")),
            _ => Update::Notice(locale::list(changes.iter().map(Change::describe))),
        });
    }

    /// Fails only once the interface has gone.
    fn send(&self, update: Update) {
        let _ = self.updates.send(update);
    }
}

fn keep_indexed(desk: Desk, updates: &UnboundedSender<Update>) -> Indexer {
    let updates = updates.clone();
    Indexer::start(desk, move |news| {
        let _ = updates.send(match news {
            News::Progress(worker, progress) => Update::Progress(worker, progress),
            News::Idle(worker) => Update::Idle(worker),
            News::Failed(error) => Update::Failed(format!("{error:#}")),
        });
    })
}

fn seated(
    desk: &Desk,
    user: UserId,
    chat: Option<Arc<Chat>>,
    updates: &UnboundedSender<Update>,
) -> Result<Conversation> {
    // Staff who look at what a customer would get have that customer's id in the header.
    let (viewer, updates) = (desk.viewer(Audience::Staff, Some(&user)), updates.clone());
    Ok(desk
        .conversation(user, viewer, chat)?
        .confirming_by(move |asked| drop(updates.send(Update::Confirm(asked)))))
}
