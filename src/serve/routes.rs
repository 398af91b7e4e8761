//! Which function serves which path.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};

use super::guard::{Guard, MESSAGES_PATH, PAGE_PATH};
use super::refusal::Refusal;
use super::state::Shared;
use super::{body, chat, completions, health, openapi, visitors};

const CONSOLE_POLICY: &str = "default-src 'none'; connect-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub fn router(shared: Arc<Shared>, guard: Guard) -> Router {
    let (document, cors) = (openapi::document(guard.has_token()), guard.cors());
    let console = || async {
        ([(header::CONTENT_SECURITY_POLICY, CONSOLE_POLICY)], Html(include_str!("console.html")))
    };
    let no_route = |status| move || async move { Refusal::new(status, t!("serve.no_route")) };
    let router = Router::new()
        .route("/chat", post(chat::chat))
        .route("/debug/{user_id}", get(chat::debug))
        .route("/v1/chat/completions", post(completions::complete))
        .route("/v1/models", get(completions::models))
        .route("/v1/models/{model}", get(completions::model))
        .route("/health", get(health::health))
        .route("/openapi.json", get(|| async { Json(document) }))
        .route("/docs", get(console))
        .route(PAGE_PATH, get(visitors::page))
        .route(MESSAGES_PATH, get(visitors::list).post(visitors::post))
        .fallback(no_route(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(no_route(StatusCode::METHOD_NOT_ALLOWED))
        .layer(DefaultBodyLimit::max(body::MAX_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(guard), Guard::admit))
        .layer(middleware::map_response(keep_private))
        .with_state(shared);
    cors.into_iter().fold(router, Router::layer)
}

/// A cache that kept a reply, or a cookie, would give it to the next caller.
async fn keep_private(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
