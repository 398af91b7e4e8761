//! The app on a simulated screen. Snapshots hold one screen each, at three widths.

mod upkeep;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::Color;
use serde_json::json;

use super::message::Excerpt;
use super::*;
use crate::app::{Mastery, Profile, Task, Worker};
use crate::memory::{Memory, Owner};
use crate::passage::{Hit, Passage, Placing, Stages};
use crate::progress::Stage;
use crate::testing::Home;
use crate::text::locale::{Language, THREAD_LANGUAGE};
use crate::turn::{Engine, Event, Intent, Mode, Outcome, ToolCall, ToolOutcome, Turn};

const ANSWER: &str = "## 更换周期\n\n**注意：**请先断电。滤网（HEPA）在正常使用下，每 120 天需要更换一次[1]。\n\n1. 取出尘盒\n2. 抽出旧滤网\n\n| 部件 | 天数 |\n|---|--:|\n| 滤网 | 120 |\n| Side brush | 90 |\n\n```python\nprint(\"好\")\n```";

fn new_app(assistant: &str) -> App {
    let mut settings = Home::new().settings();
    settings.assistant = settings.assistant_named(assistant).unwrap();
    App::new(&settings, jiff::civil::date(2026, 3, 1))
}

fn passage() -> Passage {
    Passage {
        file: "手册.md".into(),
        place: crate::passage::Place::line(5),
        text: "### 滤网多久换？\n每 120 天。".into(),
        ..Passage::default()
    }
}

fn answered() -> Turn {
    let stages = Stages {
        keyword: Some(Placing { rank: 2, score: 9.5 }),
        rerank: Some(Placing { rank: 1, score: 4.0 }),
        ..Stages::default()
    };
    let outcome = ToolOutcome {
        ok: true,
        result: "confidence: found".into(),
        milliseconds: 180,
        ranks: vec![("手册.md:5".into(), stages)],
        timings: None,
    };
    Turn {
        question: "滤网多久换？".into(),
        reply: ANSWER.into(),
        reasoning: "先查手册".into(),
        engine: Engine::Model("some-model".into()),
        intent: Some(Intent::SEARCH),

        tool_calls: vec![ToolCall {
            name: "rag_summarize".into(),
            arguments: json!({"query": "滤网"}),
            outcome: Some(outcome),
        }],
        sources: vec![Hit { passage: passage(), score: 1.0, stages }],
        closest: vec![crate::turn::Closest {
            title: "滤网多久换？".into(), probability: 0.94
        }],
        decision: crate::turn::Decision {
            reason: crate::turn::Reason::LikelyMatch,
            ..Default::default()
        },
        ..Turn::default()
    }
}

fn app_with(turns: Vec<Turn>) -> App {
    let mut app = new_app("support");
    app.transcript.load(turns);
    app
}

fn press(app: &mut App, code: KeyCode) -> Option<Action> {
    app.update(Input::Key(code.into()))
}

fn send(app: &mut App, text: &str) -> Option<Action> {
    app.update(Input::Paste(text.to_owned()));
    press(app, KeyCode::Enter)
}

fn tell(app: &mut App, update: Update) {
    app.update(Input::Update(update));
}

fn draw(app: &mut App, columns: u16, rows: u16) -> Terminal<TestBackend> {
    let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
    terminal.draw(|frame| view::draw(frame, app)).unwrap();
    terminal
}

fn screen(app: &mut App, columns: u16, rows: u16) -> String {
    let terminal = draw(app, columns, rows);
    let row_text = |cells: &[ratatui::buffer::Cell]| {
        let mut text = String::new();
        while let Some(cell) = cells.get(render::columns(&text)) {
            text += cell.symbol();
        }
        text.trim_end().to_owned() + "\n"
    };
    terminal.backend().buffer().content.chunks(columns.into()).map(row_text).collect()
}

fn scene(name: &str) -> App {
    let mut app = app_with(vec![answered()]);
    match name {
        "welcome" => {
            app = new_app("support");
            tell(
                &mut app,
                Update::Progress(Worker::Models, Stage::Downloading("MiniLM".into()).at(140, 470)),
            );
        }
        "report" => {
            app = new_app("support");
            send(&mut app, "/report");
            let started = Event::ToolStarted {
                name: "fetch_external_data".into(),
                arguments: json!({"user_id": "1001", "month": "2026-03"}),
            };
            [Event::ModeChanged(Mode::Report), started]
                .into_iter()
                .for_each(|event| tell(&mut app, Update::Turn(event)));
        }
        "failure" => {
            app = app_with(vec![Turn {
                outcome: Outcome::Error,
                error: Some(t!("fault.throttled", provider = "deepseek")),
                reply: String::new(),
                sources: Vec::new(),
                ..answered()
            }])
        }
        "study" => {
            app = new_app("study");
            let topics = [
                ("Python", Mastery::Mastered),
                ("RAG", Mastery::Learning),
                ("MCP", Mastery::NotStarted),
            ];
            tell(
                &mut app,
                Update::Profile(Profile {
                    topics: topics.map(|(name, state)| (name.to_owned(), state)).into(),
                    ..Profile::default()
                }),
            );
        }
        "tool" => {
            [KeyCode::Tab, KeyCode::Enter].into_iter().for_each(|code| drop(press(&mut app, code)))
        }
        "source" => tell(
            &mut app,
            Update::Source(Box::new(Excerpt {
                number: 1,
                passage: passage(),
                around: crate::app::Surroundings {
                    before: "## 保养".into(),
                    after: "\n\n### 边刷".into(),
                },
            })),
        ),
        "completion" => drop(app.update(Input::Paste("/e".into()))),
        "history" => {
            let (home, owner) = (
                Home::new(),
                Owner { user: app.identity.user.clone(), assistant: "support".into() },
            );
            let memory = Memory::open(&home.path("data")).unwrap();
            memory.save_turn(&owner, None, &answered()).unwrap();
            send(&mut app, "/history");
            tell(
                &mut app,
                Update::Conversations(
                    memory.conversations(&owner, crate::audience::Audience::Staff, "").unwrap(),
                ),
            );
        }
        "find" => drop(send(&mut app, "/find 滤网")),
        "answer" => {}
        command => drop(send(&mut app, &format!("/{command}"))),
    }
    app
}

#[test]
fn every_screen_looks_as_reviewed_at_three_widths_in_both_languages() {
    for language in [Language::Zh, Language::En] {
        THREAD_LANGUAGE.set(Some(language));
        for name in "welcome answer report failure study tool source completion history find help model profile erase".split(' ') {
            let screens = [60, 80, 140].map(|columns| screen(&mut scene(name), columns, 24)).join("\n");
            let screens = regex!(r"\d\d-\d\d \d\d:\d\d").replace_all(&screens, "01-02 03:04");
            insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
                insta::assert_snapshot!(format!("{name}.{}", language.code()), screens);
            });
        }
    }
}

#[test]
fn on_a_narrow_screen_the_panel_leaves_with_the_focus() {
    let mut app = app_with(vec![answered()]);
    for (key, shows_panel) in [(KeyCode::Tab, true), (KeyCode::Esc, false)] {
        press(&mut app, key);
        draw(&mut app, 60, 20);
        assert_eq!(app.shows_panel, shows_panel);
    }
}

#[test]
fn a_delete_is_confirmed_only_for_the_conversation_that_it_was_asked_for() {
    use super::overlay::{Choice, Overlay, Picker};
    let choice = |name| Choice { delete: Some(Action::Quit), ..Choice::new(name, Action::Cancel) };
    let mut app = new_app("support");
    app.overlay = Some(Overlay::Picker(Picker::new(String::new(), vec![choice("a"), choice("b")])));
    press(&mut app, KeyCode::Delete);
    app.update(Input::Wheel(1));
    assert_eq!(press(&mut app, KeyCode::Delete), None);
    assert_eq!(press(&mut app, KeyCode::Delete), Some(Action::Quit));
}

#[test]
fn no_keys_at_any_size_crash_the_app_or_put_a_control_character_on_screen() {
    use KeyCode::{
        Backspace, Char, Delete, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Tab, Up,
    };
    let hostile = "a\x1b[2J\x07\u{9b}b\r\t字".to_owned();
    let source = Hit {
        passage: Passage { file: hostile.clone(), text: hostile.clone(), ..passage() },
        ..answered().sources.remove(0)
    };
    let turn = Turn {
        question: hostile.clone(),
        reply: format!("{hostile}&#27;[1]\n{ANSWER}"),
        sources: vec![source],
        ..answered()
    };
    let mut random = fastrand::Rng::with_seed(7);
    let mut app = app_with(vec![turn.clone(), turn.clone()]);
    for _ in 0..3000 {
        let codes = [
            Up,
            Down,
            Left,
            PageUp,
            PageDown,
            Home,
            End,
            Tab,
            Enter,
            Esc,
            Backspace,
            Delete,
            F(random.u8(1..10)),
            Char('/'),
            Char(random.lowercase()),
        ];
        let modifiers =
            [KeyModifiers::NONE, KeyModifiers::NONE, KeyModifiers::CONTROL, KeyModifiers::ALT];
        app.update(match random.u8(..20) {
            0 => Input::Paste(hostile.clone()),
            1 => Input::Update(Update::Turn(Event::Finished(Box::new(turn.clone())))),
            2 => Input::Update(Update::Notice(hostile.clone())),
            _ => Input::Key(KeyEvent::new(
                random.choice(codes).unwrap(),
                random.choice(modifiers).unwrap(),
            )),
        });
        let terminal = draw(&mut app, random.u16(1..130), random.u16(1..30));
        assert!(
            terminal
                .backend()
                .buffer()
                .content
                .iter()
                .all(|cell| !cell.symbol().contains(char::is_control))
        );
    }
}

#[test]
fn a_reader_who_scrolled_up_keeps_their_place_through_streaming_and_resizing() {
    let mut app = app_with(
        (0..50)
            .map(|number| Turn {
                question: format!("问题{number}"),
                reply: "答".into(),
                ..Turn::default()
            })
            .collect(),
    );
    send(&mut app, "新问题");
    screen(&mut app, 60, 20);
    press(&mut app, KeyCode::PageUp);
    let first_question =
        |screen: String| regex!(r"问题\d+").find(&screen).unwrap().as_str().to_owned();
    let before = first_question(screen(&mut app, 60, 20));
    tell(&mut app, Update::Turn(Event::Text("很长\n\n".repeat(40))));
    assert_eq!(
        [60, 140].map(|columns| first_question(screen(&mut app, columns, 20))),
        [before.as_str(); 2]
    );
}

#[test]
fn a_draft_typed_during_a_reply_is_kept_and_escape_stops_the_reply() {
    let mut app = new_app("support");
    assert_eq!(
        send(&mut app, "一"),
        Some(Request::Run { task: Task::message("一"), replaces_last: false }.into())
    );
    assert_eq!((send(&mut app, "二"), app.editor.text()), (None, "二".into()));
    assert_eq!(press(&mut app, KeyCode::Esc), Some(Action::Cancel));
}

#[test]
fn the_real_cursor_sits_at_the_caret() {
    let mut app = new_app("support");
    app.update(Input::Paste("扫地ab".into()));
    press(&mut app, KeyCode::Left);
    draw(&mut app, 40, 12).backend_mut().assert_cursor_position((7, 9));
}

#[test]
fn an_answer_is_copied_in_each_form_and_its_question_can_be_edited() {
    let mut app = app_with(vec![answered()]);
    assert_eq!(send(&mut app, "/copy"), Some(Action::Copy(ANSWER.into())));
    assert_eq!(send(&mut app, "/code"), Some(Action::Copy("print(\"好\")\n".into())));
    assert!(
        matches!(send(&mut app, "/plain"), Some(Action::Copy(text)) if text.starts_with("更换周期\n\n注意：请先断电。"))
    );
    send(&mut app, "/edit");
    assert_eq!(
        send(&mut app, "急"),
        Some(Request::Run { task: Task::message("滤网多久换？急"), replaces_last: true }.into())
    );
}

#[test]
fn without_colour_no_cell_has_any() {
    let mut app = app_with(vec![answered()]);
    app.theme = theme::Theme::new(None);
    let terminal = draw(&mut app, 100, 40);
    assert!(
        terminal
            .backend()
            .buffer()
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    );
}

#[test]
fn only_control_y_allows_a_call() {
    let control_y = KeyEvent::new(KeyCode::Char('y'), KeyModifiers::CONTROL);
    for (last, expected) in [(control_y, true), (KeyCode::Esc.into(), false)] {
        let (mut app, (verdict, mut answer)) =
            (new_app("support"), tokio::sync::oneshot::channel());
        let asked = crate::app::Confirmation {
            tool: "cancel".into(),
            arguments: json!({"id": "A7"}),
            verdict,
        };
        tell(&mut app, Update::Confirm(asked));
        press(&mut app, KeyCode::Char('y'));
        press(&mut app, KeyCode::Enter);
        assert!(answer.try_recv().is_err() && screen(&mut app, 80, 24).contains("A7"));
        app.update(Input::Key(last));
        assert_eq!((answer.try_recv(), app.overlay.is_none()), (Ok(expected), true));
    }
}

#[test]
fn a_reply_for_staff_is_copied_only_with_a_second_key() {
    let mut app = new_app("support");
    send(&mut app, "能让多少？");
    let turn = Turn { restriction: Some(crate::audience::Restriction::Internal), ..answered() };
    tell(&mut app, Update::Turn(Event::Finished(Box::new(turn))));
    assert_eq!(press(&mut app, KeyCode::F(7)), None);
    assert!(matches!(press(&mut app, KeyCode::Enter), Some(Action::Copy(_))));
}
