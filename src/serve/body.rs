//! A request's JSON, within limits of size and time.

use std::time::Duration;

use axum::Json;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use super::refusal::Refusal;

pub const MAX_BYTES: usize = 1 << 20;
/// For a request's head, and again for its body.
pub const PATIENCE: Duration = Duration::from_secs(10);

pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let Ok(read) = tokio::time::timeout(
            PATIENCE,
            Json::<serde_json::Map<_, _>>::from_request(request, state),
        )
        .await
        else {
            return Err(Refusal::bad_request(t!("serve.too_slow", seconds = PATIENCE.as_secs())));
        };
        let Json(fields) = read.map_err(|rejection| match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(status, t!("serve.too_large")),
            status @ StatusCode::UNSUPPORTED_MEDIA_TYPE => {
                Refusal::new(status, t!("serve.not_json"))
            }
            _ => Refusal::bad_request(rejection.body_text()),
        })?;
        serde_path_to_error::deserialize(serde_json::Value::Object(fields))
            .map(Self)
            .map_err(Refusal::bad_request)
    }
}
