//! How often a visitor, an address and newcomers as a whole may call.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;

use super::refusal::Refusal;
use crate::settings::VisitorLimits;
use crate::user::UserId;

const MINUTE: Duration = Duration::from_secs(60);
/// Past this many callers in one window, a new one waits for the next. It keeps memory level.
const MAX_CALLERS: usize = 100_000;

pub struct Limits {
    messages: Window<UserId>,
    requests: Window<IpAddr>,
    newcomers: Window<IpAddr>,
    all_newcomers: Window<()>,
    proxy_count: usize,
}

impl Limits {
    pub fn new(limits: VisitorLimits) -> Self {
        Self {
            messages: Window::new(limits.messages_per_minute, MINUTE),
            requests: Window::new(limits.requests_per_address_per_minute, MINUTE),
            newcomers: Window::new(limits.new_per_address_per_hour, 60 * MINUTE),
            all_newcomers: Window::new(limits.new_per_day, 24 * 60 * MINUTE),
            proxy_count: limits.proxy_count,
        }
    }

    /// Returns the address that it was counted for.
    pub fn admit_request(&self, peer: SocketAddr, headers: &HeaderMap) -> Result<IpAddr, Refusal> {
        let address = address_of(peer.ip(), headers, self.proxy_count);
        self.requests.admit(address, Instant::now()).map_err(Refusal::too_often)?;
        Ok(address)
    }

    pub fn admit_message(&self, visitor: &UserId) -> Result<(), Refusal> {
        self.messages.admit(visitor.clone(), Instant::now()).map_err(Refusal::too_often)
    }

    pub fn admit_newcomer(&self, address: IpAddr) -> Result<(), Refusal> {
        let now = Instant::now();
        let admitted =
            self.newcomers.admit(address, now).and_then(|()| self.all_newcomers.admit((), now));
        admitted.map_err(Refusal::too_often)
    }
}

/// Each proxy adds its caller at the end of `X-Forwarded-For`, so all before those is the caller's own
/// claim. One household has a whole IPv6 network of 64 bits.
fn address_of(peer: IpAddr, headers: &HeaderMap, proxy_count: usize) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
    let listed: Vec<&str> = lines.flat_map(|line| line.split(',')).map(str::trim).collect();
    let added = listed.len().checked_sub(proxy_count).and_then(|at| listed.get(at));
    let parse = |written: &&str| {
        written.parse().or(written.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
    };
    match added.and_then(parse).unwrap_or(peer).to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Counts calls by their caller, and starts afresh after each period.
struct Window<Caller> {
    limit: u32,
    period: Duration,
    counts: Mutex<(Instant, HashMap<Caller, u32>)>,
}

impl<Caller: Eq + Hash> Window<Caller> {
    fn new(limit: u32, period: Duration) -> Self {
        Self { limit, period, counts: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// Fails with the time until the next period.
    fn admit(&self, caller: Caller, now: Instant) -> Result<(), Duration> {
        let (began, counts) = &mut *self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        if now >= *began + self.period {
            (*began, *counts) = (now, HashMap::new());
        }
        let has_room =
            counts.get(&caller).map_or(counts.len() < MAX_CALLERS, |count| *count < self.limit);
        if !has_room {
            return Err(*began + self.period - now);
        }
        *counts.entry(caller).or_default() += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_caller_has_a_limit_of_their_own_in_each_period() {
        let (window, start) = (Window::new(2, MINUTE), Instant::now());
        let calls = [('a', 0), ('a', 1), ('b', 2), ('a', 59), ('a', 61)];
        let admitted =
            calls.map(|(caller, at)| window.admit(caller, start + Duration::from_secs(at)).is_ok());
        assert_eq!(admitted, [true, true, true, false, true]);
    }

    #[test]
    fn only_what_the_desks_own_proxies_added_is_believed() {
        for (header, proxy_count, expected) in [
            ("192.0.2.1", 0, "127.0.0.1"),
            ("192.0.2.1, 192.0.2.2", 1, "192.0.2.2"),
            ("192.0.2.1, 192.0.2.2:4711, 10.0.0.1", 2, "192.0.2.2"),
            ("2001:db8::1:2", 1, "2001:db8::"),
            ("unknown", 1, "127.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", header.parse().unwrap());
            assert_eq!(
                address_of([127, 0, 0, 1].into(), &headers, proxy_count).to_string(),
                expected
            );
        }
    }
}
