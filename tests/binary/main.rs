//! The real binary, in a scratch folder, with providers and weather on loopback.
#![cfg(test)]

mod commands;
mod documents;
mod folder;
#[cfg(unix)]
mod packaged;
mod prepare;
mod processes;
mod promises;
mod recovery;
#[cfg(unix)]
mod remote;
mod reports;
#[cfg(unix)]
mod serve;
mod server;
mod teaching;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod visitors;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use server::Server;
use tempfile::TempDir;

/// A working directory that holds a home with a short manual, searched by keyword.
struct Scratch {
    folder: TempDir,
    weather: Server,
}

struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new() -> Self {
        let scratch = Self { folder: TempDir::new().unwrap(), weather: Server::weather() };
        scratch.write("home/corpus/support/手册.md", include_str!("../manual.md"));
        scratch.write(
            "home/config/retrieval.yaml",
            "{embedding: {provider: none}, reranking: {provider: none}}",
        );
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// `arguments` are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_zhisao")), arguments)
    }

    fn command_of(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        for (name, _) in std::env::vars().filter(|(name, _)| name.ends_with("_API_KEY")) {
            command.env_remove(name);
        }
        command.env("ZHISAO_HOME", self.path("home")).env("ZHISAO_WEATHER_URL", &self.weather.url);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, input: &str) -> Output {
        finish(self.command(arguments).spawn().unwrap(), input)
    }
}

fn finish(mut child: Child, input: &str) -> Output {
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), stdout, stderr }
}

impl Output {
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}
