//! `GET` and `POST /visitor/messages`.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::cookie;
use super::shown::Shown;
use crate::app::{self, Reception, Task};
use crate::serve::body::Body;
use crate::serve::refusal::Refusal;
use crate::serve::state::{Shared, State};
use crate::user::UserId;
use crate::{text, turn};

pub(super) const MAX_MESSAGE_CHARS: usize = 2000;
const LISTED_TURNS: usize = 100;

/// Either a message, or a rating of an earlier turn.
#[derive(Deserialize, JsonSchema)]
pub struct Posted {
    #[schemars(length(min = 1, max = MAX_MESSAGE_CHARS))]
    message: Option<String>,
    turn: Option<usize>,
    helpful: Option<bool>,
}

#[derive(JsonSchema, Serialize)]
pub struct Conversation {
    /// Oldest first.
    turns: Vec<Shown>,
}

pub async fn list(
    shared: State,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
) -> Result<Json<Conversation>, Refusal> {
    shared.limits.admit_request(peer, &headers)?;
    let visitor = visitor_of(&headers)?;
    let mut turns =
        discreetly(&shared, move |shared| shown(&conversation_of(shared, visitor)?)).await?;
    Ok(Json(Conversation { turns: turns.split_off(turns.len().saturating_sub(LISTED_TURNS)) }))
}

pub async fn post(
    shared: State,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
    Body(posted): Body<Posted>,
) -> Result<Json<Shown>, Refusal> {
    let (address, visitor) = (shared.limits.admit_request(peer, &headers)?, visitor_of(&headers)?);
    if let Posted { message: None, turn: Some(position), helpful: Some(is_helpful) } = posted {
        let rate = move |shared: &Shared| {
            let conversation = conversation_of(shared, visitor)?;
            conversation.rate(position, is_helpful)?;
            Ok(shown(&conversation)?.into_iter().nth(position))
        };
        let rated = discreetly(&shared, rate).await?;
        return rated.map(Json).ok_or_else(|| Refusal::bad_request(t!("hint.no_answer")));
    }
    let message = posted.message.unwrap_or_default();
    turn::check_length(text::char_count(&message), MAX_MESSAGE_CHARS)
        .map_err(Refusal::bad_request)?;
    turn::check_message(&message).map_err(Refusal::bad_request)?;
    shared.limits.admit_message(&visitor)?;
    let asked = visitor.clone();
    if !discreetly(&shared, move |shared| shared.reception.knows(&asked)).await? {
        shared.limits.admit_newcomer(address)?;
    }
    let ((sender, answered), own, user) = (oneshot::channel(), shared.0.clone(), visitor.clone());
    let guard = shared.turns.start(&visitor, |cancel| async move {
        let _ = sender.send(answer(own, user, &message, &cancel).await);
    })?;
    // A phone that loses its connection finds the answer when it is back.
    guard.disarm();
    let answered = answered.await.with_context(|| t!("turn.crashed")).flatten();
    answered.map(Json).map_err(Refusal::without_cause)
}

async fn answer(
    shared: Arc<Shared>,
    visitor: UserId,
    message: &str,
    cancel: &CancellationToken,
) -> Result<Shown> {
    let own = shared.clone();
    let open =
        move || anyhow::Ok((own.reception.admit(&visitor)?, conversation_of(&own, visitor)?));
    let (allowance, mut conversation) = spawn_blocking(open).await??;
    conversation.set_chat(allowance.chat.clone());
    let turn = conversation.send(&Task::message(message), cancel, &mut |_| {}).await;
    spawn_blocking(move || {
        shared.reception.count_requests()?;
        drop(allowance);
        let saved = conversation.load_rated()?;
        let is_saved = saved
            .last()
            .is_some_and(|(last, _)| last.question == turn.question && last.error == turn.error);
        anyhow::ensure!(is_saved, turn.problem().unwrap_or_default());
        Ok(Shown::of(saved.len() - 1, &turn, None))
    })
    .await?
}

fn visitor_of(headers: &HeaderMap) -> Result<UserId, Refusal> {
    let unknown = || Refusal::new(StatusCode::FORBIDDEN, t!("chat.no_cookie"));
    Ok(Reception::visitor_with(cookie::secret_in(headers).ok_or_else(unknown)?)?)
}

/// A visitor's id is not a named one, so it owns no row and no records.
fn conversation_of(shared: &Shared, visitor: UserId) -> Result<app::Conversation> {
    shared.conversation(visitor, None)
}

fn shown(conversation: &app::Conversation) -> Result<Vec<Shown>> {
    let turns = conversation.load_rated()?.into_iter().enumerate();
    Ok(turns.map(|(position, (turn, helpful))| Shown::of(position, &turn, helpful)).collect())
}

/// Work that may wait for a disk, and whose failure may name a path.
pub(super) async fn discreetly<T: Send + 'static>(
    shared: &State,
    work: impl FnOnce(&Shared) -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let shared = shared.0.clone();
    let done = spawn_blocking(move || work(&shared)).await.map_err(anyhow::Error::from);
    done.flatten().map_err(Refusal::without_cause)
}
