//! `zhisao serve`.

use anyhow::Result;

use super::console;
use super::context::{Context, Status};
use crate::app::{Indexer, News};
use crate::progress::Progress;
use crate::serve::Server;

pub fn run(context: &Context, address: &str) -> Result<Status> {
    let (app, runtime) = (&context.app, &context.runtime);
    let (desk, chat) = (app.desk()?, app.chosen_chat()?);
    let server = runtime.block_on(Server::bind(address, &app.settings))?;
    // No customer gets a lesser answer for having come while the models loaded.
    console::with_progress(|progress| desk.warm_up(progress))?;
    let indexer = Indexer::start(desk, |news| match news {
        News::Progress(_, Progress::Notice(notice)) => console::tell(&notice),
        News::Failed(error) => console::tell(&format!("zhisao: {error:#}")),
        _ => {}
    });
    runtime.block_on(async {
        let stopped = stop_signal()?;
        console::line(&format!("http://{}", server.address()?))?;
        server.run(indexer.desk, chat, stopped).await;
        app.finish().await;
        Ok(Status::Done)
    })
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c};
    let (mut interrupt, mut broken_off) = (ctrl_c()?, ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = broken_off.recv() => {}
        }
    })
}
