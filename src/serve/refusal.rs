//! A request that is not served, as JSON in the shape that OpenAI's clients read.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(JsonSchema, Serialize)]
pub struct Refusal {
    error: Detail,
    #[serde(skip)]
    wait: Duration,
}

#[derive(JsonSchema, Serialize)]
struct Detail {
    message: String,
    /// The HTTP status.
    code: u16,
}

impl Refusal {
    pub fn new(status: StatusCode, message: String) -> Self {
        Self { error: Detail { message, code: status.as_u16() }, wait: Duration::ZERO }
    }

    pub fn too_often(wait: Duration) -> Self {
        let message = t!("serve.too_often", minutes = wait.as_secs() / 60 + 1);
        Self { wait, ..Self::new(StatusCode::TOO_MANY_REQUESTS, message) }
    }

    /// For a caller who has shown no token. The cause goes to the log.
    pub fn without_cause(error: anyhow::Error) -> Self {
        tracing::error!("a visitor's request failed: {error:#}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, t!("serve.failed"))
    }

    pub fn bad_request(cause: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, crate::text::excerpt(&format!("{cause:#}"), 300))
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status =
            StatusCode::from_u16(self.error.code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let seconds = self.wait.as_secs() + 1;
        let mut response = (status, Json(self)).into_response();
        response.headers_mut().extend(match status {
            StatusCode::UNAUTHORIZED => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, seconds.into())),
            _ => None,
        });
        response
    }
}
