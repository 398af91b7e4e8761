//! Runs a turn on the history in the request, and tells it whole or as a stream.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use axum::Json;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures::{StreamExt, stream};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::clients;
use super::wire::{Completion, CompletionRequest, MODEL, MODELS, Model, Models};
use crate::app::Task;
use crate::serve::body::Body;
use crate::serve::refusal::Refusal;
use crate::serve::state::{Shared, State};
use crate::text::markdown;
use crate::turn::{self, Event, Turn};
use crate::user::UserId;

enum Piece {
    Words(String),
    End(Result<Box<Turn>>),
}

struct Job {
    shared: Arc<Shared>,
    user: UserId,
    is_guest: bool,
    earlier: Vec<(String, String)>,
    question: String,
}

pub async fn models() -> Json<Models> {
    Json(MODELS)
}

/// Any name is this desk, as it is in a request.
pub async fn model() -> Json<Model> {
    Json(MODEL)
}

pub async fn complete(
    shared: State,
    Body(request): Body<CompletionRequest>,
) -> Result<Response, Refusal> {
    let (earlier, question) = request.dialogue().map_err(Refusal::bad_request)?;
    let serial = format!("{:016x}", RandomState::new().hash_one(()));
    let (sender, pieces) = mpsc::unbounded();
    let guard = if let Some(reply) = clients::reply_to_chore(&question) {
        let turn = Box::new(Turn { reply: reply.clone(), ..Turn::default() });
        let _ =
            [Piece::Words(reply), Piece::End(Ok(turn))].map(|piece| sender.unbounded_send(piece));
        drop(sender);
        None
    } else {
        turn::check_message(&question).map_err(Refusal::bad_request)?;
        // Callers with no name must not share a profile.
        let user = request.user().cloned().map_or_else(|| format!("guest-{serial}").parse(), Ok)?;
        let is_guest = request.user().is_none();
        let job = Job { shared: shared.0.clone(), user: user.clone(), is_guest, earlier, question };
        Some(shared.turns.start(&user, |cancel| async move {
            let end = job.run(&cancel, &sender).await;
            let _ = sender.unbounded_send(Piece::End(end.map(Box::new)));
        })?)
    };
    let opening = Completion::opening(&serial);
    match request.stream {
        Some(true) => Ok(streamed(opening, pieces, guard)),
        _ => Ok(Json(whole(opening, pieces).await?).into_response()),
    }
}

impl Job {
    async fn run(
        self,
        cancel: &CancellationToken,
        pieces: &UnboundedSender<Piece>,
    ) -> Result<Turn> {
        let shared = self.shared.clone();
        // Both read from SQLite, which must not hold up the threads that serve other requests.
        let open = move || {
            let Shared { desk, histories, .. } = &*shared;
            let named = Some(&self.user).filter(|_| !self.is_guest);
            let history = histories.recall(
                desk,
                &desk.library().snapshot(shared.viewer(named))?,
                named,
                &self.earlier,
            );
            let conversation = shared.conversation(self.user.clone(), named)?;
            anyhow::Ok((conversation.following(history.saved_in, history.turns.clone()), history))
        };
        let (mut conversation, history) = tokio::task::spawn_blocking(open).await??;
        let say = |words: String| _ = pieces.unbounded_send(Piece::Words(words));
        let mut relay = |event: &Event| {
            if let Event::Text(words) = event {
                say(words.clone());
            }
        };
        let turn = conversation.send(&Task::message(&self.question), cancel, &mut relay).await;
        let mut content = turn.reply.clone();
        if content.is_empty() {
            content = turn.problem().unwrap_or_default();
            // What the user asked for cannot be had, such as a report on a month with no record.
            ensure!(turn.intent.is_some(), content);
            say(content.clone());
        }
        // A chat page shows nothing but the content.
        let offered = turn.decision.verdict.offered();
        let given = turn
            .cited_sources()
            .filter(|(_, hit)| offered.iter().all(|entry| entry.passage != hit.passage));
        let cited: String = given
            .map(|(number, hit)| {
                format!("\n\n[{number}] {}", markdown::escape(&hit.passage.caption()))
            })
            .collect();
        self.shared.histories.remember(
            &history,
            &turn,
            &(content + &cited),
            conversation.id().filter(|_| !self.is_guest),
        );
        say(cited);
        Ok(turn)
    }
}

async fn whole(opening: Completion, mut pieces: UnboundedReceiver<Piece>) -> Result<Completion> {
    let mut content = String::new();
    loop {
        match pieces.next().await.ok_or_else(|| anyhow!(t!("turn.crashed")))? {
            Piece::Words(words) => content += &words,
            Piece::End(turn) => return Ok(opening.whole(content, *turn?)),
        }
    }
}

/// The stream holds the guard, so a client that hangs up cancels the turn.
fn streamed(
    opening: Completion,
    pieces: UnboundedReceiver<Piece>,
    guard: Option<DropGuard>,
) -> Response {
    let first = sse::Event::default().json_data(&opening);
    let chunks = pieces.map(move |piece| {
        let (_held, event) = (&guard, sse::Event::default());
        match piece {
            Piece::Words(words) => event.json_data(opening.saying(words)),
            Piece::End(Ok(turn)) => event.json_data(opening.closing(*turn)),
            Piece::End(Err(error)) => event.json_data(Refusal::from(error)),
        }
    });
    let done = Ok(sse::Event::default().data("[DONE]"));
    Sse::new(stream::iter([first]).chain(chunks).chain(stream::iter([done])))
        .keep_alive(KeepAlive::default())
        .into_response()
}
