//! `zhisao serve`.

use anyhow::{Result, ensure};

use super::console;
use super::context::{Context, Status};
use crate::app::{Indexer, News};
use crate::audience::{Audience, Viewer};
use crate::progress::Progress;
use crate::serve::Server;

pub fn run(context: &Context, address: &str, is_public: bool) -> Result<Status> {
    let (app, runtime) = (&context.app, &context.runtime);
    let is_for_staff = app.settings.viewer(Audience::Customer, None) == Viewer::Staff;
    ensure!(!(is_public && is_for_staff), t!("serve.public_staff"));
    let (desk, courier) = (app.desk()?, app.courier(|failure| console::tell(&failure))?);
    let server = runtime.block_on(Server::bind(address, &app.settings, is_public))?;
    let shared = server.prepare(app, desk.clone(), courier.clone())?;
    // No customer gets a lesser answer for having come while the models loaded.
    console::with_progress(|progress| desk.warm_up(progress))?;
    Indexer::start(desk, |news| match news {
        News::Progress(_, Progress::Notice(notice)) => console::tell(&notice),
        News::Failed(error) => console::tell(&format!("zhisao: {error:#}")),
        _ => {}
    });
    runtime.block_on(async {
        let stopped = stop_signal()?;
        console::line(&format!("http://{}", server.address()?))?;
        server.run(shared, stopped).await;
        courier.finish().await;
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
