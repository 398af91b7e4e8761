//! `POST /chat` and `GET /debug/{user_id}`.

use anyhow::Context;
use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::oneshot;

use super::body::Body;
use super::refusal::Refusal;
use super::state::State;
use crate::app::{Inspection, Task};
use crate::turn::{self, MAX_MESSAGE_CHARS, Reply};
use crate::user::UserId;

#[derive(Deserialize, JsonSchema)]
pub struct Question {
    /// Each user has a conversation of their own, which this continues.
    user_id: UserId,
    #[schemars(length(min = 1, max = MAX_MESSAGE_CHARS), pattern(r"\S"))]
    message: String,
}

pub async fn chat(
    shared: State,
    Body(Question { user_id, message }): Body<Question>,
) -> Result<Json<Reply>, Refusal> {
    turn::check_message(&message).map_err(Refusal::bad_request)?;
    let ((sender, answered), own, user) = (oneshot::channel(), shared.0.clone(), user_id.clone());
    // A client that hangs up drops this function, and with it the guard.
    let _guard = shared.turns.start(&user_id, |cancel| async move {
        let run = async {
            let open = move || own.conversation(user.clone(), Some(&user));
            let mut conversation = tokio::task::spawn_blocking(open).await??;
            anyhow::Ok(conversation.send(&Task::message(&message), &cancel, &mut |_| {}).await)
        };
        let _ = sender.send(run.await);
    })?;
    Ok(Json(answered.await.with_context(|| t!("turn.crashed"))??.into()))
}

pub async fn debug(
    shared: State,
    user: Result<Path<String>, PathRejection>,
) -> Result<Json<Inspection>, Refusal> {
    let user: UserId = user.map_err(Refusal::bad_request)?.parse().map_err(Refusal::bad_request)?;
    let inspect = move || shared.conversation(user.clone(), Some(&user))?.inspect();
    Ok(Json(tokio::task::spawn_blocking(inspect).await.with_context(|| t!("turn.crashed"))??))
}
