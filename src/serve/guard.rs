//! Who may call: the token's holder or, without a token, programs on this machine. `--public`
//! opens the visitors' routes to anyone.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use tower_http::cors::{AllowHeaders, CorsLayer};

use super::refusal::Refusal;
use crate::net::http;
use crate::settings::{SERVE_TOKEN, Settings};

pub const MAX_HEAD_BYTES: usize = 64 << 10;
pub const PAGE_PATH: &str = "/";
pub const MESSAGES_PATH: &str = "/visitor/messages";

pub struct Guard {
    /// Hashes are of one length, and compare in constant time.
    token: Option<blake3::Hash>,
    pub origins: Vec<String>,
    is_public: bool,
    is_behind_proxy: bool,
}

impl Guard {
    pub fn new(settings: &Settings, is_public: bool) -> Result<Self> {
        let origin = |written: &String| Ok(http::origin(&http::parse_url(written)?));
        Ok(Self {
            is_public,
            is_behind_proxy: settings.general.visitors.proxy_count > 0,
            token: settings
                .token(SERVE_TOKEN)?
                .map(|token| blake3::hash(token.reveal().as_bytes())),
            origins: settings.general.serve_origins.iter().map(origin).collect::<Result<_>>()?,
        })
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn cors(&self) -> Option<CorsLayer> {
        let origins = self.origins.iter().filter_map(|origin| HeaderValue::from_str(origin).ok());
        let layer = CorsLayer::new()
            .allow_methods([Method::GET, Method::POST])
            .allow_headers(AllowHeaders::mirror_request());
        (!self.origins.is_empty()).then(|| layer.allow_origin(Vec::from_iter(origins)))
    }

    pub async fn admit(
        State(guard): State<Arc<Self>>,
        request: Request,
        next: Next,
    ) -> Result<Response, Refusal> {
        guard.check(&request)?;
        Ok(next.run(request).await)
    }

    fn check(&self, request: &Request) -> Result<(), Refusal> {
        let value = |name: HeaderName| {
            request.headers().get(name).map(|value| value.to_str().unwrap_or("?"))
        };
        // hyper's own limit is on its buffer, which one large read can pass.
        let headers =
            request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
        if headers.sum::<usize>() + request.uri().to_string().len() > MAX_HEAD_BYTES {
            return Err(Refusal::new(
                StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
                t!("serve.large_head"),
            ));
        }
        let host = value(header::HOST).unwrap_or_default();
        let is_open =
            self.is_public && [PAGE_PATH, MESSAGES_PATH, "/health"].contains(&request.uri().path());
        // A page whose name has been pointed at this machine still sends that name.
        if !is_open
            && !self.has_token()
            && (!is_loopback(host) || self.may_be_from_network(request))
        {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                t!("serve.foreign_host", variable = SERVE_TOKEN),
            ));
        }
        let is_known = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, own)| own == host)
                || self.origins.iter().any(|listed| listed == origin)
        };
        if !value(header::ORIGIN).is_none_or(is_known) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, t!("serve.foreign_origin")));
        }
        let bearer = value(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let shown = bearer
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| blake3::hash(token.trim().as_bytes()));
        if !is_open && self.has_token() && shown != self.token && request.uri().path() != "/health"
        {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, t!("serve.needs_token")));
        }
        Ok(())
    }

    /// A proxy on this machine calls from loopback on behalf of anyone.
    fn may_be_from_network(&self, request: &Request) -> bool {
        let peer = request.extensions().get::<SocketAddr>();
        let is_relayed =
            |name: &HeaderName| regex!("forwarded|^x-real-ip$|^via$").is_match(name.as_str());
        self.is_public
            && (self.is_behind_proxy
                || request.headers().keys().any(is_relayed)
                || !peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback()))
    }
}

fn is_loopback(host: &str) -> bool {
    host.parse().is_ok_and(|authority: Authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}
