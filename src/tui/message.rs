//! What goes into the app, and what it asks to have done.

use std::path::PathBuf;

use crossterm::event::KeyEvent;

use super::request::{Partial, Request, View};
use super::row::Row;
use crate::app::{Confirmation, Listing, Offered, Profile, Stats, Surroundings, Worker};
use crate::passage::Passage;
use crate::progress::Progress;
use crate::settings::{Assistant, Settings};
use crate::turn::{Document, Engine, Event, Turn};
use crate::user::UserId;

#[derive(Debug)]
pub enum Input {
    Key(KeyEvent),
    Paste(String),
    /// Lines; negative is up.
    Wheel(isize),
    Resize,
    Tick,
    Update(Update),
}

/// News from outside the interface.
#[derive(Debug)]
pub enum Update {
    /// Another user, assistant or conversation now fills the screen.
    Opened {
        identity: Box<Identity>,
        turns: Vec<Turn>,
    },
    Engine(Engine),
    /// Each with its model, or with why it cannot be used.
    Providers(Vec<(String, String)>),
    Profile(Profile),
    Turn(Event),
    Progress(Worker, Progress),
    Idle(Worker),
    Conversations(Vec<Listing>),
    Source(Box<Excerpt>),
    /// With whether to offer them now, as at a start that named none.
    Desks(Vec<Offered>, bool),
    /// For the board that shows this view and search line.
    Rows(View, String, Vec<Row>),
    /// The rest of the rows that lacked this.
    Rest(Partial, Box<Row>),
    /// Of the work that a board waits for.
    Working(Progress),
    /// A request has changed what the desk knows, in the way that this says.
    Changed(String),
    /// The same, where any row of a board may have changed.
    Relisted(String),
    /// A board that should open.
    Open(View),
    /// How many customers wait for a person at the desk with this name.
    Waiting(String, u32),
    Stats(Stats),
    Confirm(Confirmation),
    /// Stays in the transcript.
    Notice(String),
    Failed(String),
    /// Shows in the status line until the next key.
    Flash(String),
    /// The same, for a request that had nothing to do.
    Refused(String),
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub assistant: Assistant,
    pub user: UserId,
    pub corpus: PathBuf,
    /// Its files are unpacked again at each start, so an edit would not last.
    pub has_sample_corpus: bool,
    pub writes_reports: bool,
}

/// A cited passage among the lines around it.
#[derive(Debug)]
pub struct Excerpt {
    pub number: usize,
    pub passage: Passage,
    pub around: Surroundings,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Request(Request),
    Cancel,
    Export { document: Document, path: Option<PathBuf> },
    ShowSource { assistant: String, number: usize, passage: Passage },
    Copy(String),
    Edit { file: PathBuf, line: Option<u32> },
    Suspend,
    Quit,
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Request(request)
    }
}

pub fn engine_of(settings: &Settings, provider: &str) -> anyhow::Result<Engine> {
    let model = settings.providers.chat_model(provider, None)?;
    Ok(model.map_or(Engine::Builtin, |model| Engine::Model(model.name)))
}

/// What [`Update::Providers`] holds.
pub fn providers(settings: &Settings) -> Vec<(String, String)> {
    let describe = |name| {
        engine_of(settings, name).map_or_else(|why| why.to_string(), |engine| engine.label())
    };
    settings.providers.names().map(|name| (name.to_owned(), describe(name))).collect()
}
