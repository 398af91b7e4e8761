//! Accepts connections until told to stop, and then lets the running turns finish.

use std::io::Write;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;

use super::guard::{Guard, MAX_HEAD_BYTES};
use super::histories::Histories;
use super::state::Shared;
use super::turns::Turns;
use super::{body, routes};
use crate::app::{Chat, Desk};
use crate::settings::{SERVE_TOKEN, Settings};

/// Below the usual limit on open files, so that the index and the database still get theirs.
const MAX_CONNECTIONS: usize = 768;
const TOO_MANY: &[u8] =
    b"HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    pub async fn bind(address: &str, settings: &Settings) -> Result<Self> {
        let (guard, failed) =
            (Guard::new(settings)?, || t!("serve.cannot_listen", address = address));
        let addresses: Vec<SocketAddr> =
            tokio::net::lookup_host(address).await.with_context(failed)?.collect();
        let is_local = addresses.iter().all(|address| address.ip().is_loopback());
        ensure!(
            is_local || guard.has_token(),
            t!("serve.open_address", address = address, variable = SERVE_TOKEN)
        );
        Ok(Self { listener: TcpListener::bind(&addresses[..]).await.with_context(failed)?, guard })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    pub async fn run(self, desk: Desk, chat: Option<Arc<Chat>>, stopped: impl Future<Output = ()>) {
        let shared =
            Arc::new(Shared { desk, chat, turns: Turns::new(), histories: Histories::default() });
        let service = TowerToHyperService::new(routes::router(shared.clone(), self.guard));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(body::PATIENCE)
            .max_buf_size(MAX_HEAD_BYTES);
        let (connections, places) =
            (GracefulShutdown::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        let mut stopped = pin!(stopped);
        loop {
            let accepted = tokio::select! {
                accepted = self.listener.accept() => accepted,
                () = &mut stopped => break,
            };
            let Ok((stream, _)) = accepted else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let Ok(place) = places.clone().try_acquire_owned() else {
                let _ = stream.into_std().and_then(|mut stream| stream.write_all(TOO_MANY));
                continue;
            };
            let _ = stream.set_nodelay(true);
            // A client that stops reading would keep its place for ever.
            let mut stream = TimeoutWriter::new(stream);
            stream.set_timeout(Some(body::PATIENCE));
            let stream = Box::pin(stream);
            let connection =
                connections.watch(http.serve_connection(TokioIo::new(stream), service.clone()));
            tokio::spawn(async move { (connection.await, place) });
        }
        drop(self.listener);
        // Started at once, so that a connection which is kept alive takes no further request.
        let closed = tokio::spawn(connections.shutdown());
        shared.turns.finish().await;
        // A client that does not read its reply must not hold up the exit.
        let _ = tokio::time::timeout(body::PATIENCE, closed).await;
    }
}
