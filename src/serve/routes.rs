//! Which function serves which path.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};

use super::guard::Guard;
use super::refusal::Refusal;
use super::state::Shared;
use super::{body, chat, completions, health, openapi};

const PAGE_POLICY: &str = "default-src 'none'; connect-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub fn router(shared: Arc<Shared>, guard: Guard) -> Router {
    let (document, cors) = (openapi::document(guard.has_token()), guard.cors());
    let page = || async {
        ([(header::CONTENT_SECURITY_POLICY, PAGE_POLICY)], Html(include_str!("page.html")))
    };
    let no_route = |status| move || async move { Refusal::new(status, t!("serve.no_route")) };
    let router = Router::new()
        .route("/chat", post(chat::chat))
        .route("/debug/{user_id}", get(chat::debug))
        .route("/v1/chat/completions", post(completions::complete))
        .route("/v1/models", get(completions::models))
        .route("/health", get(health::health))
        .route("/openapi.json", get(|| async { Json(document) }))
        .route("/", get(page))
        .route("/docs", get(page))
        .fallback(no_route(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(no_route(StatusCode::METHOD_NOT_ALLOWED))
        .layer(DefaultBodyLimit::max(body::MAX_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(guard), Guard::admit))
        .with_state(shared);
    cors.into_iter().fold(router, Router::layer)
}
