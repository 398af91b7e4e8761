//! The state of the interface.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Date;
use tokio::sync::oneshot;

use crate::app::{Offered, Profile, Task, Worker};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::tui::board::Board;
use crate::tui::editor::Editor;
use crate::tui::message::{Action, Identity, engine_of, providers};
use crate::tui::overlay::{Overlay, Picker};
use crate::tui::render::{Entry, Look};
use crate::tui::request::{Request, View};
use crate::tui::theme::Theme;
use crate::tui::transcript::Transcript;
use crate::turn::{Engine, Turn};

/// In lines. A board's detail has few more than these on a small screen.
const DETAIL_STEP: isize = 5;

pub struct App {
    pub identity: Identity,
    pub engine: Engine,
    pub today: Date,
    pub profile: Profile,
    pub transcript: Transcript,
    pub editor: Editor,
    pub focus: Focus,
    pub overlay: Option<Overlay>,
    /// `None` leaves it to the width of the screen.
    pub wants_panel: Option<bool>,
    /// As last drawn.
    pub shows_panel: bool,
    pub shows_reasoning: bool,
    pub theme: Theme,
    /// The highlighted slash command.
    pub completion: usize,
    /// Whether the draft is the last question, being edited.
    pub is_editing_last: bool,
    pub flash: Option<String>,
    pub retrying: Option<String>,
    pub background: BTreeMap<Worker, Progress>,
    pub tick: usize,
    /// By desk, how many customers wait for a person.
    pub waiting: BTreeMap<String, u32>,
    /// The desks, above the input box from a start that named none until something is typed.
    pub start: Option<Picker>,
    /// Whether any key has been pressed, after which the desks are not offered unasked.
    pub(super) is_touched: bool,
    pub(super) desks: Vec<Offered>,
    /// Each provider with its model, or with why it cannot be used.
    pub(super) providers: Vec<(String, String)>,
    pub(super) assistants: Vec<String>,
    pub(super) last_task: Option<Task>,
    /// Takes the verdict on the call that the page in view describes.
    pub(super) confirming: Option<oneshot::Sender<bool>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Focus {
    Input,
    /// On this one of the turn's tool calls, or past them, of its sources.
    Panel(usize),
    Find(String),
}

impl App {
    pub fn new(settings: &Settings, today: Date) -> Self {
        let theme = Theme::new(settings.color.then_some(settings.general.theme));
        Self {
            identity: Identity {
                assistant: settings.assistant.clone(),
                user: settings.user.clone(),
                corpus: PathBuf::new(),
                has_sample_corpus: false,
                writes_reports: settings.assistant.tools.len() > 1
                    || settings.assistant.curriculum.is_some(),
            },
            engine: engine_of(settings, &settings.providers.chosen).unwrap_or_default(),
            today,
            profile: Profile::default(),
            transcript: Transcript::new(Look { theme, columns: 80, shows_reasoning: false }),
            editor: Editor::new(),
            focus: Focus::Input,
            overlay: None,
            wants_panel: None,
            shows_panel: false,
            shows_reasoning: false,
            theme,
            completion: 0,
            is_editing_last: false,
            flash: None,
            retrying: None,
            background: BTreeMap::new(),
            tick: 0,
            waiting: BTreeMap::new(),
            start: None,
            is_touched: false,
            desks: Vec::new(),
            providers: providers(settings),
            assistants: settings.assistant_names(),
            last_task: None,
            confirming: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.transcript.is_live()
    }

    pub(super) fn board(&mut self) -> Option<&mut Board> {
        match &mut self.overlay {
            Some(Overlay::Board(board)) => Some(board),
            _ => None,
        }
    }

    /// Puts on the screen what a request needs there while it is under way.
    pub(super) fn begin(&mut self, request: Request) -> Action {
        match &request {
            Request::Run { task, replaces_last } => {
                return self.start(task.clone(), *replaces_last);
            }
            Request::Show(view, typed) if self.board().is_none_or(|open| open.view != *view) => {
                let mut board = Board::new(view.clone(), typed.clone());
                // Folders are left by `..`.
                if let Some(Overlay::Board(mut open)) = self.overlay.take()
                    && !matches!(open.view, View::Folders(_))
                {
                    open.is_waiting = false;
                    board.parent = Some(open);
                }
                self.overlay = Some(Overlay::Board(Box::new(board)));
            }
            _ => {}
        }
        request.into()
    }

    pub(super) fn start(&mut self, task: Task, replaces_last: bool) -> Action {
        if replaces_last {
            self.transcript.remove_last_turn();
        }
        let turn = Turn {
            question: task.question.clone(),
            engine: self.engine.clone(),
            ..Turn::default()
        };
        self.transcript.push(Entry::Turn { turn: Box::new(turn), is_live: true });
        self.transcript.follow();
        (self.last_task, self.is_editing_last, self.focus) =
            (Some(task.clone()), false, Focus::Input);
        Request::Run { task, replaces_last }.into()
    }

    pub(super) fn scroll(&mut self, lines: isize) {
        match &mut self.overlay {
            Some(Overlay::Page(page)) => {
                page.scroll = Some(page.scroll.unwrap_or(0).saturating_add_signed(lines))
            }
            Some(Overlay::Picker(picker)) => {
                picker.is_confirming = false;
                picker.selected = picker
                    .selected
                    .saturating_add_signed(lines)
                    .min(picker.shown().len().saturating_sub(1))
            }
            Some(Overlay::Board(board)) => {
                board.detail_scroll =
                    board.detail_scroll.saturating_add_signed(lines.signum() * DETAIL_STEP)
            }
            None => self.transcript.scroll(lines),
        }
    }
}
