//! What every command runs in, and how it ends.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Runtime;

use super::console;
use crate::app::{Application, Conversation, IfBusy, Library, Method, logging};
use crate::audience::{Audience, Viewer};
use crate::passage::Confidence;
use crate::settings::{Flags, Settings};
use crate::turn::{Intent, Turn};

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Status {
    Done = 0,
    /// Nothing was found, or some files were skipped.
    Lacking = 1,
    Failed = 2,
}

pub struct Context {
    pub app: Arc<Application>,
    pub runtime: Runtime,
}

impl Context {
    pub fn with(flags: &Flags, work: impl FnOnce(&Self) -> Result<Status>) -> Result<Status> {
        let settings = Settings::load(flags)?;
        let _log = logging::start(&settings.folders.logs, settings.general.keep_log_days)?;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let app = Arc::new(Application::open(settings, runtime.handle().clone())?);
        let context = Self { app, runtime };
        let status = work(&context);
        // A cancelled search or a download need not hold up the exit.
        context.runtime.shutdown_background();
        status
    }

    /// The documents, synced, with the models that `method` needs.
    pub fn library_for(&self, method: Method) -> Result<Arc<Library>> {
        let library = self.app.library()?;
        console::with_progress(|progress| library.make_ready(method, IfBusy::Proceed, progress))?;
        Ok(library)
    }

    /// For a command that staff run.
    pub fn viewer(&self) -> Viewer {
        self.app.settings.viewer(Audience::Staff, None)
    }

    pub fn check_output(&self, path: &Path) -> Result<()> {
        self.app.settings.check_output(path, &self.app.settings.assistant)
    }

    /// The user's latest conversation, to be looked at.
    pub fn conversation(&self) -> Result<Conversation> {
        self.app.desk()?.conversation(self.app.settings.user.clone(), self.viewer(), None)
    }
}

/// Tells what the reply itself does not, and gives the turn's exit status.
pub fn conclude(turn: &Turn) -> Status {
    if turn.is_staff_only() {
        console::tell(&t!("turn.staff_only"));
    }
    turn.notices.iter().for_each(|notice| console::tell(notice));
    if let Some(problem) = turn.problem() {
        console::tell(&format!("zhisao: {problem}"));
        return Status::Failed;
    }
    if turn.is(&Intent::SEARCH) && turn.decision.confidence() == Some(Confidence::None) {
        Status::Lacking
    } else {
        Status::Done
    }
}
