//! What goes into the app, and what it asks to have done.

use std::path::PathBuf;

use crossterm::event::KeyEvent;

use crate::app::{
    Confirmation, ConversationId, Gap, Listing, Mastery, Profile, Stats, Surroundings, Task,
    Verdict, Worker,
};
use crate::passage::Passage;
use crate::progress::Progress;
use crate::settings::Assistant;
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
    Profile(Profile),
    Turn(Event),
    Progress(Worker, Progress),
    Idle(Worker),
    Conversations(Vec<Listing>),
    Source(Box<Excerpt>),
    Gaps(Vec<Gap>),
    /// For the gap with this first wording.
    Closest(String, Vec<Passage>),
    Stats(Stats),
    Confirm(Confirmation),
    /// Stays in the transcript.
    Notice(String),
    Failed(String),
    /// Shows in the status line until the next key.
    Flash(String),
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

/// Work on the session, which the backend does in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Run {
        task: Task,
        replaces_last: bool,
    },
    Dislike,
    NewConversation,
    ListConversations {
        containing: String,
    },
    Resume(ConversationId),
    Delete(ConversationId),
    SwitchUser(UserId),
    SwitchAssistant(String),
    SwitchModel {
        provider: String,
        model: Option<String>,
    },
    SetCity(String),
    SetProgress(String, Mastery),
    UndoProgress,
    Erase,
    ListGaps,
    /// Stores a verdict, and finds the closest entries for the gap that is now in view.
    WorkOnGaps {
        settled: Option<Box<(Gap, Verdict)>>,
        next: Option<Box<Gap>>,
    },
    Stats,
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Request(request)
    }
}
