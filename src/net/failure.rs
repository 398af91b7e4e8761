//! Why a provider did not answer, and what the user can do about it.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::endpoint::Endpoint;
use crate::net::http;
use crate::text;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Fault {
    BadKey,
    NoBalance,
    Region,
    UnknownModel,
    WrongAddress,
    Moderation,
    ContextOverflow,
    NoToolSupport,
    WrittenCall,
    Throttled,
    Overloaded,
    Unreachable,
    Stalled,
    EmptyReply,
    Rejected,
}

impl Fault {
    /// Whether the same request may succeed a moment later.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Throttled | Self::Overloaded | Self::Unreachable)
    }

    /// Providers disagree on statuses and error codes, so the words of the body count too.
    /// `status` is `None` for an error that arrived inside a stream.
    fn classify(status: Option<u16>, body: &str) -> Self {
        let body = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        // DashScope labels its per-minute token limit `insufficient_quota`.
        let throttled = says(&["token-limit", "rate limit", "rate_limit", "tpm limit"]);
        if says(&["inspection", "content exists risk", "content_filter", "inappropriate content"]) {
            Self::Moderation
        } else if says(&[
            "context length",
            "context_length",
            "context size",
            "context_size",
            "max_seq_len",
            "range of input length",
            "maximum model length",
            "max_model_len",
            "prompt is too long",
        ]) {
            Self::ContextOverflow
        } else if status == Some(402)
            || !throttled
                && says(&[
                    "insufficient_quota",
                    "balance",
                    "arrearage",
                    "freetieronly",
                    "free tier",
                ])
                && !says(&["balancer"])
        {
            Self::NoBalance
        } else if says(&["unsupported_country", "country, region", "not available in your region"])
        {
            Self::Region
        } else if says(&["does not support tools", "enable-auto-tool-choice", "requires --jinja"]) {
            Self::NoToolSupport
        } else if status != Some(401)
            && says(&["model"])
            && says(&[
                "not found",
                "not_found",
                "not exist",
                "unknown model",
                "invalid model",
                "supported api model",
            ])
        {
            Self::UnknownModel
        } else {
            match status {
                Some(403) if says(&["quota"]) => Self::NoBalance,
                Some(401 | 403) => Self::BadKey,
                Some(404 | 405) => Self::WrongAddress,
                Some(429) => Self::Throttled,
                Some(408 | 500..) => Self::Overloaded,
                None if throttled => Self::Throttled,
                None if says(&["overloaded", "insufficient_system_resource", "server_error"]) => {
                    Self::Overloaded
                }
                _ => Self::Rejected,
            }
        }
    }
}

/// A fault with the message to show for it, which never holds the key.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub retry_after: Option<Duration>,
    message: String,
}

impl Failure {
    pub fn new(endpoint: &Endpoint, fault: Fault, detail: &str) -> Self {
        let remedy = match fault {
            Fault::BadKey => "fault.bad_key",
            Fault::NoBalance => "fault.no_balance",
            Fault::Region => "fault.region",
            Fault::UnknownModel => "fault.unknown_model",
            Fault::WrongAddress => "fault.wrong_address",
            Fault::Moderation => "fault.moderation",
            Fault::ContextOverflow => "fault.context_overflow",
            Fault::NoToolSupport => "fault.no_tool_support",
            Fault::WrittenCall => "fault.written_call",
            Fault::Throttled => "fault.throttled",
            Fault::Overloaded => "fault.overloaded",
            Fault::Unreachable => "fault.unreachable",
            Fault::Stalled => "fault.stalled",
            Fault::EmptyReply => "fault.empty_reply",
            Fault::Rejected => "fault.rejected",
        };
        let mut message = t!(
            remedy,
            provider = endpoint.provider,
            server = http::origin(&endpoint.base_url),
            variable = endpoint.key_variable,
        );
        if !detail.is_empty() {
            let detail = endpoint.key.as_ref().map_or(detail.to_owned(), |key| key.hide_in(detail));
            message += &t!("fault.detail", detail = text::excerpt(&detail, 300));
        }
        Self { fault, retry_after: None, message }
    }

    /// Reads an error body, whether wrapped in `error`, flat, or not JSON at all.
    pub fn from_body(endpoint: &Endpoint, status: Option<u16>, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let places = ["/error/message", "/message", "/error", "/detail"];
        let said = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
        let detail = status.map_or(said.to_owned(), |status| format!("HTTP {status} {said}"));
        Self::new(endpoint, Fault::classify(status, body), &detail)
    }

    pub fn from_transport(endpoint: &Endpoint, error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() {
            return Self::new(endpoint, Fault::Stalled, "");
        }
        Self::new(endpoint, Fault::Unreachable, &http::cause(error))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_providers_way_of_failing_is_recognised() {
        let cases = [
            (401, r#"{"error":{"message":"Incorrect API key"}}"#, Fault::BadKey),
            (402, "", Fault::NoBalance),
            (429, r#"{"error":{"type":"insufficient_quota"}}"#, Fault::NoBalance),
            (
                429,
                r#"{"error":{"code":"insufficient_quota","message":"see #token-limit"}}"#,
                Fault::Throttled,
            ),
            (
                403,
                r#"{"code":30001,"message":"account balance is insufficient"}"#,
                Fault::NoBalance,
            ),
            (404, r#"{"error":{"message":"model \"x\" not found"}}"#, Fault::UnknownModel),
            (400, r#"{"error":{"message":"Model Not Exist"}}"#, Fault::UnknownModel),
            (404, "", Fault::WrongAddress),
            (400, r#"{"error":{"code":"DataInspectionFailed"}}"#, Fault::Moderation),
            (400, r#"{"error":{"message":"Content Exists Risk"}}"#, Fault::Moderation),
            (400, r#"{"code":20015,"message":"over max_seq_len"}"#, Fault::ContextOverflow),
            (500, r#"{"error":{"type":"exceed_context_size_error"}}"#, Fault::ContextOverflow),
            (400, r#"{"error":{"message":"gemma does not support tools"}}"#, Fault::NoToolSupport),
            (502, "<html>load balancer</html>", Fault::Overloaded),
            (422, "bad parameter", Fault::Rejected),
            (403, r#"{"error":{"code":"AllocationQuota.FreeTierOnly"}}"#, Fault::NoBalance),
            (403, r#"{"error":{"code":"unsupported_country_region_territory"}}"#, Fault::Region),
            (
                400,
                r#"{"message":"The prompt is longer than the maximum model length of 4096"}"#,
                Fault::ContextOverflow,
            ),
        ];
        for (status, body, fault) in cases {
            assert_eq!(Fault::classify(Some(status), body), fault, "{status} {body}");
        }
    }
}
