//! The command line: parses, runs one command, and turns its result into an exit status.

mod allocator;
mod arguments;
mod ask;
mod audit;
mod console;
mod context;
mod desks;
mod doctor;
mod documents;
mod eval;
mod init;
mod lines;
mod mcp;
mod prepare;
mod report;
mod review;
mod search;
mod serve;
mod teach;
mod users;

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use arguments::{Arguments, Command, EngineCommand};
use clap::{CommandFactory, Parser};
use context::{Context, Status};

use crate::settings::Flags;
use crate::{app, tui};

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    allocator::share_heaps();
    if let Some(served) = app::serve_if_child() {
        return if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let (parsed, dropped) = (Arguments::try_parse(), dropped_folder());
    let is_dropped = parsed.is_err() && dropped.is_some();
    let parsed = parsed.or_else(|error| Arguments::try_parse_from(dropped.ok_or(error)?));
    // A refused argument is echoed, and must come out as text.
    let Arguments { flags, command } = match parsed {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            console::tell(error.to_string().trim_end());
            return ExitCode::from(Status::Failed as u8);
        }
        Err(help) => help.exit(),
    };
    let status = dispatch(&flags, command).unwrap_or_else(|error| {
        // A reader such as `head` has all that it wanted.
        if error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
        {
            return Status::Done;
        }
        console::tell(&format!("zhisao: {error:#}"));
        // Explorer's window would close before the message could be read.
        if cfg!(windows) && is_dropped && io::stdin().is_terminal() {
            console::tell(&t!("screen.press_enter"));
            io::stdin().lines().next();
        }
        Status::Failed
    });
    ExitCode::from(status as u8)
}

/// A folder dropped on the program arrives as its only argument, and means `--docs`.
fn dropped_folder() -> Option<[OsString; 3]> {
    let [program, folder] = <[OsString; 2]>::try_from(Vec::from_iter(env::args_os())).ok()?;
    Path::new(&folder).is_dir().then(|| [program, "--docs".into(), folder])
}

fn dispatch(flags: &Flags, command: Option<Command>) -> Result<Status> {
    if let Some(language) = flags.lang {
        language.choose();
    }
    match command {
        None => Context::with(flags, |context| {
            tui::run(&context.app, &context.runtime).map(|()| Status::Done)
        }),
        Some(Command::Engine(command)) => {
            Context::with(flags, |context| run_with_engine(context, command))
        }
        Some(Command::Init { names }) => init::run(flags, &names),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "zhisao", &mut script);
            console::write(str::from_utf8(&script)?).map(|()| Status::Done)
        }
    }
}

fn run_with_engine(context: &Context, command: EngineCommand) -> Result<Status> {
    // These two are what the notices ask for.
    if !matches!(command, EngineCommand::Restore { .. } | EngineCommand::Desks { chosen: Some(_) })
    {
        context
            .app
            .notices_about(&context.app.settings.assistant)
            .iter()
            .for_each(|notice| console::tell(notice));
    }
    match command {
        EngineCommand::Ask(options) => ask::run(context, &options),
        EngineCommand::Search(options) => search::run(context, &options),
        EngineCommand::Index => documents::index(context),
        EngineCommand::Show { file } => documents::show(context, &file),
        EngineCommand::Report(options) => report::run(context, &options),
        EngineCommand::Inspect => users::inspect(context),
        EngineCommand::Profile(options) => users::correct_profile(context, &options),
        EngineCommand::Erase { yes } => users::erase(context, yes),
        EngineCommand::Gaps { json } => review::gaps(context, json),
        EngineCommand::Import { file, json } => review::import(context, &file, json),
        EngineCommand::Audit { json, accept } => audit::run(context, json, accept),
        EngineCommand::Teach(options) => teach::run(context, options),
        EngineCommand::Prepare(options) => prepare::run(context, options),
        EngineCommand::Stats { days, json } => review::stats(context, days, json),
        EngineCommand::Desks { chosen } => desks::run(context, chosen),
        EngineCommand::Backup { file } => users::backup(context, &file),
        EngineCommand::Restore { file } => users::restore(context, &file),
        EngineCommand::Eval(options) => eval::run(context, &options),
        EngineCommand::Doctor => doctor::run(context),
        EngineCommand::Serve { listen, public } => serve::run(context, &listen, public),
        EngineCommand::Mcp => mcp::run(context),
    }
}
