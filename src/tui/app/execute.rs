//! What each command does.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::state::{App, Focus};
use crate::app::{self, Mastery, Task};
use crate::passage::Passage;
use crate::settings::{Settings, ThemeName};
use crate::text::month::Month;
use crate::text::{self, markdown};
use crate::tui::commands::Command;
use crate::tui::message::Action;
use crate::tui::overlay::{Body, Choice, Overlay, Page, Picker};
use crate::tui::render::Entry;
use crate::tui::request::{Request, View};
use crate::tui::theme::Theme;
use crate::turn::Turn;

impl App {
    /// A command that cannot run says why in the status line.
    pub(super) fn execute(&mut self, command: Command, arguments: &str) -> Option<Action> {
        self.try_execute(command, arguments).unwrap_or_else(|why| {
            self.flash = Some(format!("{why:#}"));
            None
        })
    }

    fn try_execute(&mut self, command: Command, arguments: &str) -> Result<Option<Action>> {
        ensure!(!(command.must_wait_for_reply() && self.is_busy()), t!("hint.busy"));
        let path = || (!arguments.is_empty()).then(|| app::typed_path(arguments));
        Ok(Some(match command {
            Command::Report => {
                ensure!(self.identity.writes_reports, t!("report.unavailable"));
                let month = Month::typed(arguments, Month::of(self.today))?;
                self.start(app::report_task(month), false)
            }
            Command::Quiz => self.start(app::quiz_task(arguments), false),
            Command::Handoff => self.start(Task::handoff(), false),
            Command::Retry => {
                let asked = Task::of(self.last_turn()?);
                self.start(self.last_task.clone().unwrap_or(asked), true)
            }
            Command::Export => {
                let latest = self.transcript.turns().rev().find_map(|turn| turn.document.clone());
                Action::Export {
                    document: latest.with_context(|| t!("hint.no_report"))?,
                    path: path(),
                }
            }
            Command::Save => {
                self.last_turn()?;
                let turns: Vec<Turn> = self.transcript.turns().cloned().collect();
                let document = app::transcript(
                    self.identity.assistant.title.get(),
                    &self.identity.user,
                    &turns,
                    self.today,
                );
                Action::Export { document, path: path() }
            }
            Command::Source => {
                let (number, passage) = self.source(arguments)?;
                Action::ShowSource {
                    assistant: self.identity.assistant.name.clone(),
                    number,
                    passage,
                }
            }
            Command::Open => {
                let (_, passage) = self.source(arguments)?;
                if self.identity.has_sample_corpus {
                    self.transcript.push(Entry::Notice(t!("hint.sample_file")));
                }
                Action::Edit {
                    file: self.identity.corpus.join(passage.file),
                    line: passage.place.line,
                }
            }
            Command::Copy => return Ok(self.copy_if_public(copy(&self.answer()?))),
            Command::Plain => {
                let answer = self
                    .transcript
                    .current()
                    .and_then(|turn| turn.decision.answer().map(str::to_owned));
                let plain = answer
                    .map_or_else(|| self.answer().map(|text| markdown::to_plain(&text)), Ok)?;
                return Ok(self.copy_if_public(copy(&plain)));
            }
            Command::Stop if self.is_busy() => Action::Cancel,
            Command::Dislike | Command::Wrong => {
                let turn = self.transcript.current().with_context(|| t!("hint.no_answer"))?;
                let (question, reply) = (turn.question.clone(), turn.standing_reply());
                Request::Dislike { question, reply, corrects: command == Command::Wrong }.into()
            }
            Command::Gaps => self.show(View::Gaps, ""),
            Command::Understood => self.show(View::Understood, ""),
            Command::Browse => self.show(View::Entries(None), arguments),
            Command::Lessons => self.show(View::Lessons, ""),
            Command::Audit => self.show(View::Audit, ""),
            Command::Key => self.show(View::Keys, ""),
            Command::User if arguments.is_empty() => self.show(View::Customers, ""),
            Command::Desks if !arguments.is_empty() => {
                Request::SwitchDesk(Settings::folder_name(&app::typed_path(arguments))).into()
            }
            Command::Import => {
                ensure!(!arguments.is_empty(), t!("import.which_file"));
                self.flash = Some(t!("progress.reading"));
                Request::Import(app::typed_path(arguments)).into()
            }
            Command::Stats => Request::Stats.into(),
            Command::New => Request::NewConversation.into(),
            Command::User => Request::SwitchUser(arguments.parse()?).into(),
            Command::Assistant if !arguments.is_empty() => {
                Request::SwitchDesk(arguments.to_owned()).into()
            }
            Command::Model if !arguments.is_empty() => {
                let (provider, model) =
                    arguments.split_once(' ').map_or((arguments, None), |(provider, model)| {
                        (provider, Some(model.trim().to_owned()))
                    });
                Request::SwitchModel { provider: provider.to_lowercase(), model }.into()
            }
            Command::City => Request::SetCity(arguments.to_owned()).into(),
            Command::Undo => Request::Undo.into(),
            Command::History => {
                let picker = Picker {
                    filter: arguments.to_owned(),
                    lists_conversations: true,
                    ..Picker::new(t!("picker.history"), Vec::new())
                };
                self.overlay = Some(Overlay::Picker(picker));
                Request::ListConversations { containing: arguments.to_owned() }.into()
            }
            Command::Code => return self.copy_code(arguments),
            Command::Quit => Action::Quit,
            _ => return self.change_screen(command, arguments).map(|()| None),
        }))
    }

    /// The commands that need nothing from outside.
    fn change_screen(&mut self, command: Command, arguments: &str) -> Result<()> {
        match command {
            Command::Help => {
                self.overlay = Some(Overlay::Page(Page::new(t!("command.help_short"), Body::Help)))
            }
            Command::Profile => {
                self.overlay =
                    Some(Overlay::Page(Page::of_profile(&self.identity.user, &self.profile)))
            }
            Command::Panel => {
                (self.wants_panel, self.focus) = (Some(!self.shows_panel), Focus::Input)
            }
            Command::Thinking => self.shows_reasoning = !self.shows_reasoning,
            Command::Find => self.find(arguments.to_owned()),
            Command::Stop => {
                self.is_editing_last = false;
                self.transcript.follow();
            }
            Command::Edit => {
                let question = self.last_turn()?.question.clone();
                self.editor.take();
                self.editor.set(&question);
                (self.is_editing_last, self.focus) = (true, Focus::Input);
            }
            Command::Theme => {
                self.theme = Theme::new(self.theme.name.map(|name| {
                    if name == ThemeName::Dark { ThemeName::Light } else { ThemeName::Dark }
                }));
            }
            Command::Assistant => {
                let choices = self
                    .assistants
                    .iter()
                    .map(|name| Choice::new(name, Request::SwitchDesk(name.clone())));
                self.pick(t!("picker.assistant"), choices.collect());
            }
            Command::Desks => {
                let current = &self.identity.assistant.name;
                // The one before this comes first, so that Enter goes back and forth.
                let mut desks = self.desks.clone();
                desks.sort_by_key(|desk| desk.name == *current);
                self.overlay = Some(Overlay::Picker(Picker::of_desks(&desks, current)));
            }
            Command::Model => {
                let choices = self.providers.iter().map(|(name, model)| Choice {
                    detail: model.clone(),
                    ..Choice::new(
                        name,
                        Request::SwitchModel { provider: name.clone(), model: None },
                    )
                });
                let enter_key =
                    Choice::new(t!("key.enter"), Request::Show(View::Keys, String::new()));
                self.pick(t!("picker.model"), choices.chain([enter_key]).collect());
            }
            Command::Progress => {
                ensure!(!arguments.is_empty(), t!("hint.which_topic"));
                let states = Mastery::value_variants().iter().map(|mastery| {
                    Choice::new(
                        mastery.label(),
                        Request::SetProgress(arguments.to_owned(), *mastery),
                    )
                });
                self.pick(arguments.to_owned(), states.collect());
            }
            Command::Erase => {
                let keep = Choice {
                    label: t!("picker.keep"),
                    detail: String::new(),
                    action: None,
                    delete: None,
                };
                self.pick(
                    t!("picker.erase_title", user = self.identity.user),
                    vec![keep, Choice::new(t!("picker.erase"), Request::Erase)],
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn show(&mut self, view: View, typed: &str) -> Action {
        self.begin(Request::Show(view, typed.to_owned()))
    }

    fn pick(&mut self, title: String, choices: Vec<Choice>) {
        self.overlay = Some(Overlay::Picker(Picker::new(title, choices)));
    }

    fn copy_code(&mut self, arguments: &str) -> Result<Option<Action>> {
        let blocks = markdown::code_blocks(&self.answer()?);
        if arguments.is_empty() && blocks.len() > 1 {
            self.pick(
                t!("command.code"),
                blocks
                    .iter()
                    .map(|block| Choice::new(text::excerpt(block, 80), copy(block)))
                    .collect(),
            );
            return Ok(None);
        }
        let (_, block) = numbered(&blocks, arguments).with_context(|| t!("hint.no_code"))?;
        Ok(self.copy_if_public(copy(block)))
    }

    /// What is copied usually goes to a customer, so a reply that is for staff takes a second key.
    fn copy_if_public(&mut self, copying: Action) -> Option<Action> {
        if !self.transcript.current().is_some_and(Turn::is_staff_only) {
            return Some(copying);
        }
        self.pick(t!("turn.staff_only"), vec![Choice::new(t!("picker.copy_anyway"), copying)]);
        None
    }

    fn last_turn(&self) -> Result<&Turn> {
        self.transcript.turns().next_back().with_context(|| t!("hint.no_answer"))
    }

    fn answer(&self) -> Result<String> {
        self.transcript
            .current()
            .map(Turn::standing_text)
            .filter(|text| !text.is_empty())
            .with_context(|| t!("hint.no_answer"))
    }

    fn source(&self, arguments: &str) -> Result<(usize, Passage)> {
        let found = self.transcript.current().and_then(|turn| numbered(&turn.sources, arguments));
        found
            .map(|(number, hit)| (number, hit.passage.clone()))
            .with_context(|| t!("hint.no_source"))
    }
}

/// The item with this number, counting from 1; the first, if none is given.
fn numbered<'a, T>(items: &'a [T], written: &str) -> Option<(usize, &'a T)> {
    let number: usize = if written.is_empty() { 1 } else { written.parse().ok()? };
    Some((number, items.get(number.checked_sub(1)?)?))
}

/// What is copied may be pasted into a terminal.
fn copy(text: &str) -> Action {
    Action::Copy(text::printable(text).into_owned())
}
