//! Accepts connections until told to stop, and then lets the running turns finish.

use std::io::Write;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tower::ServiceExt;

use super::guard::{Guard, MAX_HEAD_BYTES};
use super::histories::Histories;
use super::limits::Limits;
use super::state::Shared;
use super::turns::Turns;
use super::{body, routes};
use crate::app::{Application, Courier, Desk};
use crate::settings::{SERVE_TOKEN, Settings};

/// Below the usual limit on open files, so that the index and the database still get theirs.
const MAX_CONNECTIONS: usize = 768;
const TOO_MANY: &[u8] =
    b"HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How often visitors whose time is up are erased.
const SWEEP_PAUSE: Duration = Duration::from_secs(3600);

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    pub async fn bind(address: &str, settings: &Settings, is_public: bool) -> Result<Self> {
        let (guard, failed) =
            (Guard::new(settings, is_public)?, || t!("serve.cannot_listen", address = address));
        let addresses: Vec<SocketAddr> =
            tokio::net::lookup_host(address).await.with_context(failed)?.collect();
        let is_local = addresses.iter().all(|address| address.ip().is_loopback());
        ensure!(
            is_local || is_public || guard.has_token(),
            t!("serve.open_address", address = address, variable = SERVE_TOKEN)
        );
        Ok(Self { listener: TcpListener::bind(&addresses[..]).await.with_context(failed)?, guard })
    }

    /// Readies what its routes need.
    pub fn prepare(
        &self,
        application: &Application,
        desk: Desk,
        courier: Arc<Courier>,
    ) -> Result<Arc<Shared>> {
        Ok(Arc::new(Shared {
            settings: application.settings.clone(),
            desk,
            chat: application.chosen_chat()?,
            courier,
            reception: application.reception()?,
            origins: self.guard.origins.clone(),
            limits: Limits::new(application.settings.general.visitors),
            turns: Turns::new(),
            histories: Histories::default(),
        }))
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    pub async fn run(self, shared: Arc<Shared>, stopped: impl Future<Output = ()>) {
        let router = routes::router(shared.clone(), self.guard);
        let mut sweep = tokio::time::interval(SWEEP_PAUSE);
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
                _ = sweep.tick() => {
                    let own = shared.clone();
                    tokio::task::spawn_blocking(move || own.reception.forget_old_visitors());
                    continue;
                }
            };
            let Ok((stream, peer)) = accepted else {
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
            let service = TowerToHyperService::new(router.clone().map_request(
                move |mut request: Request<Incoming>| {
                    request.extensions_mut().insert(peer);
                    request
                },
            ));
            let connection =
                connections.watch(http.serve_connection(TokioIo::new(stream), service));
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
