//! `GET /`: one document, with its style and script inside it.

use std::net::SocketAddr;

use anyhow::Result;
use axum::Extension;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, Value, context};

use super::cookie;
use super::messages::{MAX_MESSAGE_CHARS, discreetly};
use crate::audience::Viewer;
use crate::serve::refusal::Refusal;
use crate::serve::state::{Shared, State};
use crate::text::locale::Language;

const TEXTS: [&str; 16] = [
    "chat.examples",
    "chat.conversation",
    "chat.placeholder",
    "chat.send",
    "chat.person",
    "chat.person_message",
    "chat.you",
    "chat.waiting",
    "chat.source",
    "chat.helpful",
    "chat.not_helpful",
    "chat.thanks",
    "chat.not_sent",
    "chat.retry",
    "chat.offline",
    "chat.needs_script",
];

pub async fn page(
    shared: State,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    shared.limits.admit_request(peer, &headers)?;
    let secret =
        cookie::secret_in(&headers).map_or_else(cookie::new_secret, |own| Ok(own.to_owned()))?;
    let nonce = cookie::new_secret()?;
    let framers =
        if shared.origins.is_empty() { "'none'".to_owned() } else { shared.origins.join(" ") };
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; frame-ancestors {framers}"
    );
    let fields = [
        (header::SET_COOKIE, cookie::setting(&secret, &headers, &shared.settings.general)),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "same-origin".to_owned()),
    ];
    Ok((fields, Html(discreetly(&shared, move |shared| render(shared, &nonce)).await?))
        .into_response())
}

fn render(shared: &Shared, nonce: &str) -> Result<String> {
    let (assistant, days) = (shared.desk.assistant(), shared.settings.general.visitors.keep_days);
    let texts =
        Value::from_pairs(TEXTS.into_iter().map(|key| (key.trim_start_matches("chat."), t!(key))));
    let values = context! {
        nonce,
        texts,
        language => Language::current().code(),
        title => assistant.title.get(),
        introduction => assistant.introduction.get(),
        examples => shared.desk.example_questions()?,
        contact => shared.desk.library().snapshot(Viewer::Customer(None))?.contact(&[]),
        keeping => t!("chat.keeping", days = days),
        max_chars => MAX_MESSAGE_CHARS,
        style => Value::from_safe_string(include_str!("page.css").to_owned()),
        script => Value::from_safe_string(include_str!("page.js").to_owned()),
    };
    // The name's ending turns on escaping.
    Ok(Environment::new().render_named_str("page.html", include_str!("page.html"), values)?)
}
