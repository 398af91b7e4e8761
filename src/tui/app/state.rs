//! The state of the interface, and how news changes it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Date;
use tokio::sync::oneshot;

use crate::app::{Confirmation, Listing, Profile, Task, Worker};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::text::day;
use crate::tui::editor::Editor;
use crate::tui::gaps::Gaps;
use crate::tui::message::{Action, Identity, Request, Update};
use crate::tui::overlay::{Body, Choice, Overlay, Page};
use crate::tui::render::{Entry, Look};
use crate::tui::theme::Theme;
use crate::tui::transcript::Transcript;
use crate::turn::{Engine, Event, Turn};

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
    /// Where to put a key, for the welcome screen.
    pub key_file: PathBuf,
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
        let model_of = |provider: &str| {
            settings
                .providers
                .chat_model(provider, None)
                .map(|model| model.map_or(Engine::Builtin, |model| Engine::Model(model.name)))
        };
        Self {
            identity: Identity {
                assistant: settings.assistant.clone(),
                user: settings.user.clone(),
                corpus: PathBuf::new(),
                has_sample_corpus: false,
                writes_reports: settings.assistant.tools.len() > 1
                    || settings.assistant.curriculum.is_some(),
            },
            engine: model_of(&settings.providers.chosen).unwrap_or_default(),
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
            key_file: settings.resources.root.join(".env"),
            providers: settings
                .providers
                .names()
                .map(|name| {
                    (
                        name.to_owned(),
                        model_of(name).map_or_else(|why| why.to_string(), |engine| engine.label()),
                    )
                })
                .collect(),
            assistants: settings.assistant_names(),
            last_task: None,
            confirming: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.transcript.is_live()
    }

    pub(super) fn take_in(&mut self, update: Update) {
        match update {
            Update::Opened { identity, turns } => {
                self.editor
                    .replace_history(turns.iter().map(|turn| turn.question.clone()).collect());
                self.transcript.load(turns);
                (self.identity, self.focus, self.is_editing_last) =
                    (*identity, Focus::Input, false);
                self.last_task.take_if(|_| !self.transcript.is_live());
            }
            Update::Engine(engine) => self.engine = engine,
            Update::Profile(profile) => self.profile = profile,
            Update::Turn(event) => self.follow_turn(&event),
            Update::Progress(_, Progress::Notice(notice)) => {
                self.transcript.push(Entry::Notice(notice))
            }
            Update::Progress(worker, working) => drop(self.background.insert(worker, working)),
            Update::Idle(worker) => drop(self.background.remove(&worker)),
            Update::Conversations(conversations) => self.list(conversations),
            Update::Source(excerpt) => {
                let title = format!("[{}] {}", excerpt.number, excerpt.passage.citation());
                self.overlay = Some(Overlay::Page(Page::new(title, Body::Source(excerpt))));
            }
            Update::Gaps(groups) => {
                (self.overlay, self.flash) = (Some(Overlay::Gaps(Gaps::new(groups))), None)
            }
            Update::Closest(question, closest) => {
                if let Some(Overlay::Gaps(gaps)) = &mut self.overlay {
                    gaps.show_closest(&question, closest);
                }
            }
            Update::Stats(stats) => {
                self.overlay = Some(Overlay::Page(Page::new(
                    t!("command.stats"),
                    Body::Sections(stats.sections()),
                )))
            }
            Update::Confirm(Confirmation { tool, arguments, verdict }) => {
                let body = Body::Sections(vec![(t!("page.arguments"), format!("{arguments:#}"))]);
                self.overlay =
                    Some(Overlay::Page(Page::new(t!("confirm.title", tool = tool), body)));
                self.confirming = Some(verdict);
            }
            Update::Notice(notice) => self.announce(Entry::Notice(notice)),
            Update::Failed(failure) => self.announce(Entry::Failure(failure)),
            Update::Flash(flash) => self.flash = Some(flash),
        }
    }

    /// A reader who has scrolled up keeps their place, and sees it in the status line.
    fn announce(&mut self, entry: Entry) {
        if let Entry::Notice(words) | Entry::Failure(words) = &entry {
            self.flash = Some(words.clone())
                .filter(|_| !self.transcript.is_following() || self.overlay.is_some());
        }
        self.transcript.push(entry);
    }

    fn follow_turn(&mut self, event: &Event) {
        self.retrying = match event {
            Event::Retrying { attempt, seconds, reason } => {
                Some(t!("turn.retrying", attempt = attempt, seconds = seconds, reason = reason))
            }
            _ => None,
        };
        self.transcript.apply(event);
        if let Event::Finished(turn) = event {
            if self.confirming.take().is_some() {
                self.overlay = None;
            }
            if turn.engine == Engine::Builtin
                && turn.error.is_none()
                && self.transcript.is_following()
            {
                self.transcript.show_last_turn();
            }
            self.flash = turn
                .problem()
                .map(|problem| t!("hint.retry", problem = problem))
                .or_else(|| turn.document.as_ref().map(|_| t!("hint.export")))
                .or_else(|| turn.decision.choices().first().map(|_| t!("hint.choose")))
                .or_else(|| turn.decision.escalation.map(|_| t!("hint.escalated")));
        }
    }

    fn list(&mut self, conversations: Vec<Listing>) {
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        let choice = |conversation: Listing| {
            let when = day::local_time(conversation.updated_at);
            Choice {
                detail: t!(
                    "picker.conversation",
                    when = when.strftime("%m-%d %H:%M"),
                    count = conversation.message_count
                ),
                delete: Some(Request::Delete(conversation.id).into()),
                ..Choice::new(conversation.title, Request::Resume(conversation.id))
            }
        };
        if picker.lists_conversations {
            picker.selected = picker.selected.min(conversations.len().saturating_sub(1));
            picker.choices = conversations.into_iter().map(choice).collect();
        }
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
            Some(Overlay::Gaps(_)) => {}
            None => self.transcript.scroll(lines),
        }
    }
}
