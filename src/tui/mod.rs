//! The terminal interface.
//!
//! [`App`] holds the state: `update` changes it and `view` draws it, and neither does any I/O.
//! What the app wants done comes back as an [`Action`], which the loop here carries out or passes
//! to the [`backend`]. So the thread that draws never waits on disk, network or a model.

mod app;
mod backend;
mod board;
mod boards;
mod burst;
mod commands;
mod desktop;
mod editor;
mod message;
mod overlay;
mod render;
mod request;
mod row;
mod terminal;
mod theme;
mod transcript;
mod view;

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use app::App;
use backend::Backend;
use crossterm::event::EventStream;
use message::{Action, Excerpt, Input, Update};
use request::Request;
use terminal::Screen;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::{self, Instant};
use tokio_util::sync::CancellationToken;

use crate::app::Application;
use crate::text::day;

/// However fast tokens come, they are drawn at most this often.
const FRAME: Duration = Duration::from_millis(16);
const SPINNER_STEP: Duration = Duration::from_millis(120);
/// How long a stopped turn gets to save itself before the process exits.
const GRACE: Duration = Duration::from_secs(2);

pub fn run(application: &Arc<Application>, runtime: &Runtime) -> Result<()> {
    let settings = &application.settings;
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), t!("screen.no_terminal"));
    runtime.block_on(async {
        let ended = terminal::told_to_end()?;
        let mut app = App::new(settings, day::today());
        let mut screen = Screen::enter(settings.general.mouse)?;
        screen.draw(&mut app)?;

        let (updates, update_queue) = mpsc::unbounded_channel();
        let (requests, request_queue) = mpsc::unbounded_channel();
        let (own, news) = (application.clone(), updates.clone());
        let backend = tokio::task::spawn_blocking(|| Backend::serve(own, request_queue, news));
        std::thread::spawn(render::preload);
        let mut front = FrontEnd {
            application: application.clone(),
            app,
            screen,
            requests,
            updates,
            cancel: CancellationToken::new(),
        };
        let result = tokio::select! {
            result = front.run(update_queue) => result,
            () = ended => Ok(()),
        };
        front.cancel.cancel();
        drop(front);
        let _ = time::timeout(GRACE, backend).await;
        result
    })
}

struct FrontEnd {
    application: Arc<Application>,
    app: App,
    screen: Screen,
    requests: UnboundedSender<(Request, CancellationToken)>,
    updates: UnboundedSender<Update>,
    /// Stops the last request that can be stopped.
    cancel: CancellationToken,
}

impl FrontEnd {
    async fn run(&mut self, mut updates: mpsc::UnboundedReceiver<Update>) -> Result<()> {
        let (mut events, mut held) = (EventStream::new(), burst::HeldKeys::default());
        let (mut is_stale, mut next_frame) = (false, Instant::now());
        let mut spinner = time::interval(SPINNER_STEP);
        spinner.set_missed_tick_behavior(time::MissedTickBehavior::Skip);
        loop {
            let inputs = tokio::select! {
                biased;
                () = time::sleep_until(next_frame), if is_stale => {
                    (is_stale, next_frame) = (false, Instant::now() + FRAME);
                    self.screen.draw(&mut self.app)?;
                    continue;
                }
                event = futures::StreamExt::next(&mut events) => match event {
                    Some(first) => burst::read(first?, &mut events, &mut held).await?,
                    None => return Ok(()),
                },
                Some(update) = updates.recv() => vec![Input::Update(update)],
                _ = spinner.tick(), if self.app.is_busy() => vec![Input::Tick],
            };
            is_stale |= !inputs.is_empty();
            self.app.today = day::today();
            for input in inputs {
                match self.app.update(input) {
                    None => {}
                    Some(Action::Quit) => return Ok(()),
                    Some(action @ (Action::Suspend | Action::Edit { .. })) => {
                        // The stream's reader would steal the other program's keys.
                        drop(events);
                        self.perform(action)?;
                        events = EventStream::new();
                    }
                    Some(action) => self.perform(action)?,
                }
            }
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Request(request) => {
                if request.is_stoppable() {
                    std::mem::take(&mut self.cancel).cancel();
                }
                self.requests.send((request, self.cancel.clone()))?;
            }
            Action::Cancel => self.cancel.cancel(),
            Action::Export { document, path } => {
                let (application, assistant) =
                    (self.application.clone(), self.app.identity.assistant.clone());
                self.in_background(move || {
                    let path = application.export(&assistant, &document, path.as_deref())?;
                    Ok(Update::Notice(t!("export.saved", path = path.display())))
                })
            }
            Action::ShowSource { assistant, number, passage } => {
                let application = self.application.clone();
                self.in_background(move || {
                    let around = application.surroundings(&assistant, &passage)?;
                    Ok(Update::Source(Box::new(Excerpt { number, passage, around })))
                })
            }
            Action::Copy(text) => {
                self.screen.copy(&text)?;
                self.in_background(move || Ok(desktop::copy(&text)));
            }
            Action::Edit { file, line } => {
                if let Err(error) = self.screen.while_away(|| desktop::edit(&file, line))? {
                    self.app.update(Input::Update(Update::Failed(format!("{error:#}"))));
                }
            }
            Action::Suspend => self.screen.while_away(terminal::suspend)??,
            Action::Quit => {}
        }
        Ok(())
    }

    /// For work that needs nothing from the backend, and so need not wait for a reply to end.
    fn in_background(&self, work: impl FnOnce() -> Result<Update> + Send + 'static) {
        let updates = self.updates.clone();
        tokio::task::spawn_blocking(move || {
            updates
                .send(work().unwrap_or_else(|error| Update::Failed(format!("{error:#}"))))
                .is_ok()
        });
    }
}

#[cfg(any(test, fuzzing))]
pub fn rendered(markdown: &str, columns: usize) -> Vec<ratatui::text::Line<'static>> {
    let look = render::Look { theme: theme::Theme::new(None), columns, shows_reasoning: false };
    render::markdown::render(markdown, 2, &look)
}

#[cfg(test)]
mod tests;
