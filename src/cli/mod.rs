//! The command line: parses, runs one command, and turns its result into an exit status.

mod arguments;
mod ask;
mod console;
mod doctor;
mod eval;
mod init;
mod lines;
mod mcp;
mod report;
mod search;
mod users;

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use arguments::{Arguments, Command, EngineCommand};
use clap::{CommandFactory, Parser};
use tokio::runtime::Runtime;

use crate::agent::{Agent, Services};
use crate::app::logging;
use crate::models::Models;
use crate::net::http::Http;
use crate::passage::Confidence;
use crate::search::{IfBusy, Library, Method};
use crate::settings::{Flags, Settings};
use crate::turn::{Intent, Turn};
use crate::{knowledge, tui};

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Status {
    Done = 0,
    /// Nothing was found, or some files were skipped.
    Lacking = 1,
    Failed = 2,
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Arguments { flags, command } = Arguments::parse();
    let status = dispatch(&flags, command).unwrap_or_else(|error| {
        // A reader such as `head` has all that it wanted.
        if error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
        {
            return Status::Done;
        }
        console::tell(&format!("zhisao: {error:#}"));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn dispatch(flags: &Flags, command: Option<Command>) -> Result<Status> {
    if let Some(language) = flags.lang {
        language.choose();
    }
    match command {
        None => with_context(flags, |context| {
            tui::run(&context.settings, &context.runtime).map(|()| Status::Done)
        }),
        Some(Command::Engine(command)) => with_context(flags, |context| context.run(command)),
        Some(Command::Init) => init::run(flags),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "zhisao", &mut script);
            console::write(str::from_utf8(&script)?).map(|()| Status::Done)
        }
        Some(Command::ExtractDocument { format }) => {
            knowledge::serve_extraction(format).map(|()| Status::Done)
        }
    }
}

struct Context {
    settings: Arc<Settings>,
    runtime: Runtime,
}

fn with_context(flags: &Flags, work: impl FnOnce(&Context) -> Result<Status>) -> Result<Status> {
    let settings = Arc::new(Settings::load(flags)?);
    let _log = logging::start(&settings.folders.logs, settings.general.keep_log_days)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let context = Context { settings, runtime };
    let status = work(&context);
    // A cancelled search or a download need not hold up the exit.
    context.runtime.shutdown_background();
    status
}

impl Context {
    fn run(&self, command: EngineCommand) -> Result<Status> {
        self.settings.notices.iter().for_each(|notice| console::tell(notice));
        match command {
            EngineCommand::Ask(options) => ask::run(self, &options),
            EngineCommand::Search(options) => search::run(self, &options),
            EngineCommand::Index => search::index(self),
            EngineCommand::Report(options) => report::run(self, &options),
            EngineCommand::Inspect => users::inspect(self),
            EngineCommand::Profile(options) => users::correct_profile(self, &options),
            EngineCommand::Erase { yes } => users::erase(self, yes),
            EngineCommand::Gaps { json } => users::gaps(self, json),
            EngineCommand::Eval(options) => eval::run(self, &options),
            EngineCommand::Doctor => doctor::run(self),
            EngineCommand::Mcp => mcp::run(self),
        }
    }

    fn services(&self) -> Result<Arc<Services>> {
        Services::open(self.settings.clone(), self.runtime.handle().clone())
    }

    fn agent(&self) -> Result<Agent> {
        Agent::open(self.services()?, self.settings.assistant.clone())
    }

    /// For commands that have no business with the users' database.
    fn library(&self) -> Result<Library> {
        let http = Http::new(self.settings.general.network, self.runtime.handle().clone());
        Library::open(
            &self.settings,
            &self.settings.assistant,
            Arc::new(Models::new(self.settings.clone(), http)),
        )
    }
}

/// Syncs the corpus and loads the models that a command is about to need.
fn prepare(library: &Library, method: Method) -> Result<()> {
    let inventory =
        console::with_progress(|progress| library.prepare(method, IfBusy::Proceed, progress))?;
    inventory.and_then(|inventory| inventory.warning()).inspect(|warning| console::tell(warning));
    Ok(())
}

/// Tells what the reply itself does not, and gives the turn's exit status.
fn conclude(turn: &Turn) -> Status {
    turn.notices.iter().for_each(|notice| console::tell(notice));
    if let Some(problem) = turn.problem() {
        console::tell(&format!("zhisao: {problem}"));
        return Status::Failed;
    }
    if turn.intent == Some(Intent::Search) && turn.confidence == Some(Confidence::None) {
        Status::Lacking
    } else {
        Status::Done
    }
}
