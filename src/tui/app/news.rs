//! How news from outside changes the interface.

use super::state::{App, Focus};
use crate::app::{Confirmation, Listing};
use crate::progress::Progress;
use crate::text::day;
use crate::tui::message::{Action, Update};
use crate::tui::overlay::{Body, Choice, Overlay, Page, Picker};
use crate::tui::render::Entry;
use crate::tui::request::Request;
use crate::turn::{Engine, Event};

impl App {
    pub(super) fn take_in(&mut self, update: Update) -> Option<Action> {
        match update {
            Update::Opened { identity, turns } => {
                self.editor
                    .replace_history(turns.iter().map(|turn| turn.question.clone()).collect());
                self.transcript.load(turns);
                // A board that was opened since is waiting for its rows.
                self.overlay
                    .take_if(|open| matches!(open, Overlay::Board(board) if board.rows.is_some()));
                (self.identity, self.focus, self.is_editing_last) =
                    (*identity, Focus::Input, false);
                self.last_task.take_if(|_| !self.transcript.is_live());
            }
            Update::Engine(engine) => self.engine = engine,
            Update::Providers(providers) => self.providers = providers,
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
            Update::Desks(desks, are_offered) => {
                self.start = (are_offered && !self.is_touched)
                    .then(|| Picker::of_desks(&desks, &self.identity.assistant.name));
                self.desks = desks;
            }
            Update::Rows(view, typed, rows) => {
                let board =
                    self.board().filter(|board| (&board.view, &board.typed) == (&view, &typed))?;
                return board.fill(rows).map(Action::from);
            }
            Update::Rest(partial, rest) => self.board()?.complete(&partial, &rest),
            Update::Working(progress) => self.board()?.progress = Some(progress),
            Update::Open(view) => return Some(self.begin(Request::Show(view, String::new()))),
            Update::Changed(summary) => {
                let next = self.move_on();
                self.announce(Entry::Notice(summary));
                return next;
            }
            Update::Relisted(summary) => {
                self.announce(Entry::Notice(summary));
                return Some(self.board()?.reload().into());
            }
            Update::Waiting(desk, count) => drop(self.waiting.insert(desk, count)),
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
            Update::Refused(why) => {
                self.stop_waiting();
                self.flash = Some(why);
            }
            Update::Failed(failure) => {
                self.stop_waiting();
                self.announce(Entry::Failure(failure))
            }
            Update::Flash(flash) => self.flash = Some(flash),
        }
        None
    }

    fn stop_waiting(&mut self) {
        if let Some(board) = self.board() {
            (board.is_waiting, board.progress) = (false, None);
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
}
