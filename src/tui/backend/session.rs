//! Owns the conversation and the desk that it is held at.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio_util::sync::CancellationToken;

use super::upkeep::Upkeep;
use super::watch::keep_indexed;
use crate::app::{
    self, Application, Change, Chat, Conversation, ConversationId, Desk, Gap, Indexer, Retried,
    Task,
};
use crate::audience::Audience;
use crate::text::locale;
use crate::tui::boards;
use crate::tui::message::{self, Identity, Update};
use crate::tui::request::{Request, View};
use crate::turn::{Event, Outcome, Turn};
use crate::user::UserId;

const STATS_DAYS: u16 = 30;

pub struct Backend {
    application: Arc<Application>,
    current: Indexer,
    /// Assistants that were used earlier, which stay indexed.
    others: HashMap<String, Indexer>,
    conversation: Conversation,
    upkeep: Upkeep,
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
        let (settings, offered) = (&application.settings, application.offered_desks()?);
        let last = application.last_chosen_desk()?.filter(|_| !settings.names_desk);
        let (desk, lost) = match last.map(|name| application.desk_named(&name)).transpose() {
            Ok(desk) => (desk, None),
            Err(error) => (None, Some(t!("desks.last_lost", cause = format!("{error:#}")))),
        };
        let desk = desk.map_or_else(|| application.desk(), Ok)?;
        let notices = lost.into_iter().chain(application.notices_about(desk.assistant()));
        let (chat, failure) =
            application.chosen_chat().map_or_else(|error| (None, Some(error)), |chat| (chat, None));
        let mut backend = Self {
            application: application.clone(),
            conversation: seated(&desk, settings.user.clone(), chat, updates)?,
            current: keep_indexed(desk, updates),
            others: HashMap::new(),
            upkeep: Upkeep::default(),
            updates: updates.clone(),
        };
        backend.show_conversation()?;
        backend.send(Update::Desks(offered, !settings.names_desk));
        notices.for_each(|notice| backend.send(Update::Notice(notice)));
        failure.inspect(|error| backend.send(Update::Failed(format!("{error:#}"))));
        Ok(backend)
    }

    fn handle(&mut self, request: Request, cancel: &CancellationToken) -> Result<()> {
        let (user, profiles) = (self.conversation.user().clone(), self.conversation.profiles());
        let desk = self.current.desk.clone();
        match request {
            Request::Run { task, replaces_last } => self.run(&task, replaces_last, cancel)?,
            Request::Dislike { question, reply, corrects } => {
                let turn = self.conversation.dislike(&question, &reply)?;
                self.send(match corrects {
                    true => Update::Open(View::Correction(Box::new(Gap::of_turn(&turn, &user)))),
                    false => Update::Flash(t!("hint.disliked")),
                });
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
            Request::SwitchUser(user) => {
                self.resume_latest(user)?;
                self.conversation.attend()?;
                self.send(Update::Waiting(desk.assistant().name.clone(), desk.waiting_count()?));
            }
            Request::SwitchDesk(name) => self.switch_desk(&name)?,
            Request::SwitchModel { provider, model } => {
                self.conversation.set_chat(self.application.chat(&provider, model.as_deref())?);
                self.send(Update::Engine(self.conversation.engine()));
            }
            Request::SaveKey { provider, key } => {
                let chat = app::save_key(&self.application, &provider, &key, cancel)?;
                self.conversation.set_chat(Some(chat));
                self.send(Update::Engine(self.conversation.engine()));
                self.send(Update::Providers(message::providers(&self.application.settings)));
                let path = self.application.settings.key_file();
                self.send(Update::Changed(t!("key.saved", path = path.display())));
            }
            Request::SetCity(city) => {
                profiles.set_city(&city)?;
                self.send(Update::Flash(t!("hint.saved")));
            }
            Request::SetProgress(topic, mastery) => {
                self.show_changes(&profiles.set_progress(&topic, mastery)?);
                self.upkeep = Upkeep::default();
            }
            Request::Undo => match self.upkeep.undo(&desk)? {
                Some(undone) => self.send(undone),
                None => self.show_changes(&profiles.undo_progress()?),
            },
            Request::Stats => self.send(Update::Stats(desk.stats(STATS_DAYS)?)),
            Request::Show(..) | Request::Complete(_) if cancel.is_cancelled() => {}
            Request::Show(view, typed) => self.show_board(view, typed, cancel)?,
            Request::Complete(partial) => {
                let rest = boards::rest(&desk, &partial)?;
                self.send(Update::Rest(partial, Box::new(rest)));
            }
            Request::Instruct(instruction) => {
                let changed = self.upkeep.instruct(&desk, &instruction)?;
                self.send(changed);
            }
            Request::Accept(audit) => {
                desk.auditor().accept(&audit)?;
                let count = audit.changed.len() + audit.conflicts.len();
                let told = t!("audit.accepted", count = count);
                self.send(if count == 1 { Update::Changed(told) } else { Update::Relisted(told) });
            }
            Request::Import(path) => {
                let count = desk.backlog().import(&path)?.len();
                self.send(Update::Open(View::Gaps));
                self.send(Update::Notice(t!("import.listed", count = count)));
            }
            Request::ReadAgain => {
                let (inventory, _) = desk.library().reindex(&|_| {})?;
                self.send(Update::Changed(
                    inventory.warning().unwrap_or_else(|| t!("understood.all_read")),
                ));
            }
            Request::Erase => {
                // An undo could bring back their words.
                self.upkeep = Upkeep::default();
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
        let topics = self.conversation.profiles().read().ok().map(|profile| profile.topics);
        let mut relay = |event: &Event| drop(self.updates.send(Update::Turn(event.clone())));
        if !replaces_last {
            runtime.block_on(self.conversation.send(task, cancel, &mut relay));
        } else if runtime.block_on(self.conversation.send_instead(task, cancel, &mut relay))?
            == Retried::KeptBoth
        {
            self.show_conversation()?;
        }
        // Undo is for the latest change, which is now one of progress.
        if self.conversation.profiles().read().ok().map(|profile| profile.topics) != topics {
            self.upkeep = Upkeep::default();
        }
        let picked = self.conversation.take_learned().map(|learned| self.upkeep.note(learned));
        picked.into_iter().for_each(|changed| self.send(changed));
        Ok(())
    }

    fn show_board(&self, view: View, typed: String, cancel: &CancellationToken) -> Result<()> {
        if !matches!(view, View::Folders(_) | View::Keys) {
            Handle::current().block_on(cancel.run_until_cancelled(self.current.ready()));
        }
        let progress = |progress| drop(self.updates.send(Update::Working(progress)));
        let (settings, desk) = (&self.application.settings, &self.current.desk);
        let rows = boards::rows(&view, &typed, settings, desk, cancel, &progress)?;
        if !cancel.is_cancelled() {
            self.send(Update::Rows(view, typed, rows));
        }
        Ok(())
    }

    fn switch_desk(&mut self, name: &str) -> Result<()> {
        let (application, user) = (self.application.clone(), self.conversation.user().clone());
        // However a folder's path was spelt, it has one name.
        let assistant = application.settings.assistant_named(name)?;
        self.others.insert(self.current.desk.assistant().name.clone(), self.current.clone());
        self.current = match self.others.get(&assistant.name) {
            Some(known) => known.clone(),
            None => keep_indexed(application.desk_named(&assistant.name)?, &self.updates),
        };
        self.upkeep = Upkeep::default();
        self.resume_latest(user)?;
        application.choose_desk(&assistant)?;
        self.send(Update::Desks(application.offered_desks()?, false));
        application
            .identity_notice(&assistant)
            .into_iter()
            .for_each(|notice| self.send(Update::Notice(notice)));
        Ok(())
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
            [] => Update::Refused(t!("hint.no_change")),
            _ => Update::Notice(locale::list(changes.iter().map(Change::describe))),
        });
    }

    /// Fails only once the interface has gone.
    fn send(&self, update: Update) {
        let _ = self.updates.send(update);
    }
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
