//! async-openai with our own HTTP layer beneath it.
//!
//! The stock layer retries by its own rules and drops the status of any error body it cannot
//! parse. This one makes a single attempt and keeps status, headers and body.

use std::sync::Arc;

use anyhow::Result;
use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use futures::{StreamExt, stream};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE};
use reqwest::{Body, Request, Response, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::failure::{Failure, Fault};
use crate::net::http::{self, Http, Network};

#[derive(Clone)]
pub struct Connection {
    pub endpoint: Arc<Endpoint>,
    pub network: Network,
    client: reqwest::Client,
}

impl Connection {
    pub fn open(endpoint: Endpoint, http: &Http) -> Result<Self> {
        let client = http.client_for(&endpoint.base_url)?;
        Ok(Self { endpoint: Arc::new(endpoint), network: http.network, client })
    }

    pub fn openai(&self) -> Client<OpenAIConfig> {
        // Left unset, these would be read from OpenAI's variables and sent to any server.
        let config = OpenAIConfig::new()
            .with_api_base(self.endpoint.base_url.as_str().trim_end_matches('/'))
            .with_api_key("")
            .with_org_id("")
            .with_project_id("");
        let connection = self.clone();
        let service = tower::service_fn(move |factory: HttpRequestFactory| {
            let connection = connection.clone();
            async move {
                let response = connection.send(factory.build().await?).await;
                response
                    .map(with_plain_events)
                    .map_err(|failure| OpenAIError::Boxed(failure.into()))
            }
        });
        Client::build(self.client.clone(), config).with_http_service(service)
    }

    /// A request to a route that async-openai does not have.
    pub async fn post<T: DeserializeOwned>(&self, url: Url, body: &Value) -> Result<T, Failure> {
        let broken = |error| Failure::from_transport(&self.endpoint, error);
        let request = self.client.post(url).json(body).build().map_err(broken)?;
        let text = self.send(request).await?.text().await.map_err(broken)?;
        serde_json::from_str(&text).map_err(|_| Failure::from_body(&self.endpoint, None, &text))
    }

    async fn send(&self, mut request: Request) -> Result<Response, Failure> {
        request.headers_mut().remove(AUTHORIZATION);
        let mut request = reqwest::RequestBuilder::from_parts(self.client.clone(), request);
        if let Some(key) = &self.endpoint.key {
            request = request.bearer_auth(key.reveal());
        }
        let response =
            request.send().await.map_err(|e| Failure::from_transport(&self.endpoint, e))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after = http::retry_after(response.headers());
        let body = response.text().await.unwrap_or_default();
        let mut failure = Failure::from_body(&self.endpoint, Some(status.as_u16()), &body);
        failure.retry_after = retry_after;
        Err(failure)
    }

    pub fn failure(&self, fault: Fault) -> Failure {
        Failure::new(&self.endpoint, fault, "")
    }

    pub fn explain(&self, error: OpenAIError) -> Failure {
        match error {
            OpenAIError::Boxed(inner) => match inner.downcast::<Failure>() {
                Ok(failure) => *failure,
                Err(other) => Failure::new(&self.endpoint, Fault::Rejected, &other.to_string()),
            },
            OpenAIError::Reqwest(error) => Failure::from_transport(&self.endpoint, error),
            OpenAIError::JSONDeserialize(_, body) => {
                Failure::from_body(&self.endpoint, None, &body)
            }
            OpenAIError::StreamError(_) => self.failure(Fault::Unreachable),
            other => Failure::new(&self.endpoint, Fault::Rejected, &other.to_string()),
        }
    }
}

/// Mends two things that a standard event parser would drop in silence: llama.cpp's `error:`
/// lines, which become `data:` lines, and a last event that lacks its blank line.
fn with_plain_events(response: Response) -> Response {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    if !kind.is_some_and(|kind| kind.starts_with("text/event-stream")) {
        return response;
    }
    let chunks = response.bytes_stream().map(|chunk| chunk.map(Vec::from));
    let mut pending = Vec::new();
    let mended = chunks.chain(stream::iter([Ok(b"\n\n".to_vec())])).map(move |chunk| {
        let chunk = chunk?;
        let complete =
            chunk.iter().rposition(|byte| *byte == b'\n').map(|at| pending.len() + at + 1);
        pending.extend(chunk);
        let lines: Vec<u8> = pending.drain(..complete.unwrap_or(0)).collect();
        let mend = |line: &[u8]| match line.strip_prefix(b"error:") {
            Some(error) => [br#"data: {"error":"#, error.trim_ascii(), b"}\n"].concat(),
            None => line.to_vec(),
        };
        reqwest::Result::Ok(
            lines.split_inclusive(|byte| *byte == b'\n').flat_map(mend).collect::<Vec<u8>>(),
        )
    });
    ::http::Response::new(Body::wrap_stream(mended)).into()
}
