//! Hands a conversation to a person: notes it for the interface, and gets its note to the webhook.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use tokio::sync::{Mutex, Notify};
use tokio::time;

use super::webhook::{self, Note, Webhook};
use crate::agent::{Services, Session, Workspace};
use crate::export;
use crate::net::http;
use crate::text::{self, day, markdown};
use crate::turn::{Escalation, Turn};

const NOTED_TURNS: usize = 8;
const HEADLINE_CHARS: usize = 200;
const PATIENCE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_secs(2);
/// The wait after a failure doubles up to this.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// WeCom and DingTalk take twenty messages a minute.
const ROBOT_PAUSE: Duration = Duration::from_millis(3100);

pub struct Courier {
    services: Arc<Services>,
    webhook: Option<Webhook>,
    has_work: Notify,
    /// Held while a note is on its way.
    sending: Mutex<()>,
}

impl Courier {
    /// It first tries whatever an earlier run could not deliver. `tell` is told of each failure.
    pub(super) fn start(
        services: Arc<Services>,
        tell: impl Fn(String) + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let address = services.settings.general.escalation_webhook.as_deref();
        let webhook = address.map(http::parse_url).transpose()?.map(Webhook::at);
        let courier =
            Arc::new(Self { services, webhook, has_work: Notify::new(), sending: Mutex::new(()) });
        if courier.webhook.is_some() {
            courier.services.memory.make_notes_due()?;
            let own = courier.clone();
            courier.services.http.spawn(async move {
                loop {
                    let failure = own.deliver().await.err();
                    failure.inspect(|error| tell(format!("{error:#}")));
                    let _ = time::timeout(POLL, own.has_work.notified()).await;
                }
            });
        }
        Ok(courier)
    }

    /// For a turn that has been saved.
    pub(super) fn hand_off(
        &self,
        workspace: &Workspace,
        session: &Session,
        last: &Turn,
    ) -> Result<()> {
        let Some((reason, conversation)) = last.decision.escalation.zip(session.conversation)
        else {
            return Ok(());
        };
        let memory = &self.services.memory;
        let turns: Vec<Turn> = match &session.given_history {
            // A guest's every turn is saved as a conversation of its own.
            Some(given) if given.iter().any(|old| old.decision.escalation == Some(reason)) => {
                return Ok(());
            }
            Some(given) => given.iter().chain([last]).cloned().collect(),
            None => memory
                .transcript(&session.owner, conversation)?
                .into_iter()
                .map(|saved| saved.turn)
                .collect(),
        };
        let note = self.webhook.as_ref().map(|_| note(workspace, session, reason, &turns));
        let json = note.transpose()?.map(|note| serde_json::to_string(&note)).transpose()?;
        memory.hand_off(conversation, reason, json.as_deref())?;
        self.has_work.notify_one();
        Ok(())
    }

    /// Before an exit: gives the notes that are due one short chance. The rest wait for the next start.
    pub async fn finish(&self) {
        let _ = time::timeout(POLL * 2, self.deliver()).await;
    }

    /// Sends the notes that are due, up to the first failure.
    async fn deliver(&self) -> Result<()> {
        let (Some(webhook), services) = (&self.webhook, &self.services) else { return Ok(()) };
        loop {
            let (sending, now) = (self.sending.lock().await, Timestamp::now());
            let taken =
                services.with_memory(move |memory| memory.take_due_note(now, now + 2 * PATIENCE));
            let Some(due) = taken.await? else { return Ok(()) };
            let note = serde_json::from_str(&due.json)?;
            let posted = time::timeout(PATIENCE, webhook.post(&services.http, &note)).await;
            let posted = posted.map_err(anyhow::Error::from).flatten();
            let wait = LONGEST_WAIT.min(POLL * (1 << due.failure_count.min(10)));
            let again = posted.is_err().then(|| Timestamp::now() + wait);
            services.with_memory(move |memory| memory.settle_note(due.id, again)).await?;
            drop(sending);
            if webhook.is_robot() {
                time::sleep(ROBOT_PAUSE).await;
            }
            posted.with_context(|| t!("webhook.failed", seconds = wait.as_secs()))?;
        }
    }
}

fn note(
    workspace: &Workspace,
    session: &Session,
    reason: Escalation,
    turns: &[Turn],
) -> Result<Note> {
    let (user, desk) = (&session.owner.user, workspace.assistant.title.get());
    // The receiver is outside the desk, so it is told what was asked and no restricted answer.
    let public = |turn: &Turn| match turn.restriction {
        None => turn.clone(),
        Some(_) => {
            let mut bare = Turn { sources: Vec::new(), ..turn.clone() };
            bare.decision.verdict = Default::default();
            bare
        }
    };
    let latest: Vec<Turn> =
        turns[turns.len().saturating_sub(NOTED_TURNS)..].iter().map(public).collect();
    let written = export::handoff(workspace.resources(), user, &latest, day::today())?.markdown;
    let message = latest.last().map(|last| text::excerpt(&last.question, HEADLINE_CHARS));
    // A robot's text may be cut, so what matters most stands first. Its name is a keyword to admit it by.
    let text = format!(
        "zhisao · {desk} · {}\n{user}: {}\n\n{}",
        reason.label(),
        message.unwrap_or_default(),
        markdown::to_plain(&written)
    );
    Ok(Note {
        desk: desk.clone(),
        user_id: user.clone(),
        reason,
        at: Timestamp::now(),
        text: webhook::inert(&text),
    })
}
