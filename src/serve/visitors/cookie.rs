//! A visitor's only identity.

use anyhow::Result;
use axum::http::{HeaderMap, header};

use crate::settings::General;

const NAME: &str = "zhisao_visitor";

/// `None` if the request has none, or one too short to be unguessable.
pub fn secret_in(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    (lines.flat_map(|line| line.split(';')))
        .filter_map(|pair| pair.trim().strip_prefix(NAME)?.strip_prefix('='))
        .find(|secret| regex!("^[0-9a-f]{32}$").is_match(secret))
}

/// 128 bits from the system.
pub fn new_secret() -> Result<String> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

/// The value of `Set-Cookie`.
pub fn setting(secret: &str, headers: &HeaderMap, general: &General) -> String {
    let is_https = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let reach = match (is_https, general.serve_origins.is_empty()) {
        // Only so does a browser send it from inside another site's frame.
        (true, false) => "SameSite=None; Secure; Partitioned",
        (true, true) => "SameSite=Lax; Secure",
        (false, _) => "SameSite=Lax",
    };
    let seconds = u32::from(general.visitors.keep_days) * 86_400;
    format!("{NAME}={secret}; Path=/; Max-Age={seconds}; HttpOnly; {reach}")
}
