//! The boards, with the real backend behind them, at a swimming pool's desk.

use std::thread::{self, JoinHandle};

use super::*;
use crate::settings::{Environment, Settings};
use crate::testing::{RUNTIME, Response, Server};

const POOL: &str = "# 游泳馆须知\n\n## 单次票多少钱？\n\n单次票30元。\n\n## 要戴泳帽吗？\n\n下水必须戴泳帽。\n\n## 储物柜怎么用？\n\n刷手环开柜。\n";

struct Rig {
    app: App,
    requests: UnboundedSender<(Request, CancellationToken)>,
    updates: mpsc::UnboundedReceiver<Update>,
    home: Home,
    _backend: JoinHandle<()>,
}

impl Rig {
    fn new(provider: Option<&Server>) -> Self {
        let home = Home::new();
        home.write(
            "config/retrieval.yaml",
            "{embedding: {provider: none}, reranking: {provider: none}}",
        );
        let url = provider.map_or("http://127.0.0.1:9", |server| &server.url);
        home.write("config/providers.yaml", format!("deepseek: {{base_url: '{url}'}}"));
        home.write("pool/须知.md", POOL);
        home.write("pool/内部/折扣.md", "## 团体能便宜吗？\n\n最低七折。");
        home.write("pool/旧表.et", "?");
        Self::start(home)
    }

    fn start(home: Home) -> Self {
        let language = THREAD_LANGUAGE.get();
        let settings = Settings::from_parts(&home.flags(), &Environment::default());
        let application =
            Arc::new(Application::open(settings.unwrap(), RUNTIME.handle().clone()).unwrap());
        let app = App::new(&application.settings, jiff::civil::date(2026, 3, 1));
        let ((requests, queue), (news, updates)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let backend = thread::spawn(move || {
            let _inside = RUNTIME.enter();
            THREAD_LANGUAGE.set(language);
            Backend::serve(application, queue, news)
        });
        let mut rig = Self { app, requests, updates, home, _backend: backend };
        rig.settle(None);
        rig
    }

    fn at_pool() -> Self {
        let mut rig = Self::new(None);
        rig.enter(&format!("/desks {}", rig.home.path("pool").display()));
        rig
    }

    /// Has the backend carry out an action, and all that follows from it.
    fn settle(&mut self, action: Option<Action>) {
        let mut actions = vec![action];
        while let Some(action) = actions.pop() {
            let own =
                if let Some(Action::Request(request)) = action { Some(request) } else { None };
            // The backend works in order, so these figures mark the end of the work before them.
            for request in own.into_iter().chain([Request::Stats]) {
                self.requests.send((request, CancellationToken::new())).unwrap();
            }
            loop {
                match self.updates.blocking_recv().unwrap() {
                    Update::Stats(_) => break,
                    Update::Progress(..) | Update::Idle(_) => {}
                    update => actions.extend(self.app.update(Input::Update(update)).map(Some)),
                }
            }
        }
    }

    fn input(&mut self, input: Input) -> &mut Self {
        let action = self.app.update(input);
        self.settle(action);
        self
    }

    fn press(&mut self, code: KeyCode) -> &mut Self {
        self.input(Input::Key(code.into()))
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.input(Input::Paste(text.to_owned()))
    }

    fn enter(&mut self, text: &str) -> &mut Self {
        self.paste(text).press(KeyCode::Enter)
    }

    fn undo(&mut self) -> &mut Self {
        self.input(Input::Key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::ALT)))
    }

    fn answer_to(&mut self, question: &str) -> Option<String> {
        self.app.overlay = None;
        self.enter("/new").enter(question);
        self.app.transcript.current().unwrap().decision.answer().map(str::to_owned)
    }

    fn screen(&mut self) -> String {
        screen(&mut self.app, 80, 24)
    }
}

#[test]
fn every_board_looks_as_reviewed_in_both_languages() {
    for language in [Language::Zh, Language::En] {
        THREAD_LANGUAGE.set(Some(language));
        let mut rig = Rig::new(None);
        let mut screens = vec![("start", rig.screen())];
        let pool = rig.home.path("pool").display().to_string();
        screens.push(("folders", rig.press(KeyCode::Enter).paste(&pool).screen()));
        screens.push(("new_desk", rig.press(KeyCode::Enter).screen()));
        let mut visit = |rig: &mut Rig, name, typed: &str| {
            screens.push((name, rig.enter(typed).screen()));
            rig.app.overlay = None;
        };
        for (name, command) in [
            ("no_gaps", "/gaps"),
            ("no_lessons", "/lessons"),
            ("no_changes", "/audit"),
            ("no_customers", "/user"),
            ("desks", "/desks"),
            ("understood", "/understood"),
            ("entries", "/browse"),
            ("keys", "/key"),
        ] {
            visit(&mut rig, name, command);
        }
        rig.enter("单次票多少钱").enter("/new").enter("有没有温泉");
        visit(&mut rig, "searched", "/browse 要戴泳帽吗");
        visit(&mut rig, "gaps", "/gaps");
        visit(&mut rig, "customers", "/user");
        rig.enter("/new").enter("储物柜怎么用");
        visit(&mut rig, "wrong", "/wrong");
        let tickets = rig.home.write("工单.csv", "问题,处理结果\n能带脚蹼吗,深水区可以用脚蹼。");
        visit(&mut rig, "drafts", &format!("/import {}", tickets.display()));
        rig.enter("/gaps").press(KeyCode::Char('y')).press(KeyCode::Char('0')).press(KeyCode::Esc);
        visit(&mut rig, "lessons", "/lessons");
        rig.home.write("pool/须知.md", POOL.replace("30元", "35元"));
        rig.settle(Some(Request::ReadAgain.into()));
        rig.app.flash = None;
        visit(&mut rig, "audit", "/audit");
        screens.push(("form", rig.enter("/lessons").press(KeyCode::Enter).screen()));

        let joined: String =
            screens.iter().map(|(name, screen)| format!("── {name}\n{screen}\n")).collect();
        // A temporary folder's path has another length on each system.
        let joined = regex!(r"(?m)\S*\.tmp\w{6}.*$").replace_all(&joined, "PATH");
        let joined = regex!(r"\d\d-\d\d \d\d:\d\d").replace_all(&joined, "01-02 03:04");
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => "../snapshots"}, {
            insta::assert_snapshot!(format!("boards.{}", language.code()), joined);
        });
    }
}

#[test]
fn a_question_typed_at_the_first_screen_goes_to_the_support_sample() {
    let mut rig = Rig::new(None);
    rig.enter("滤网多久换一次");
    assert!(rig.app.start.is_none() && !rig.app.transcript.current().unwrap().sources.is_empty());
}

#[test]
fn a_wrong_reply_is_put_right_by_a_pick_or_by_typing_and_each_is_undone() {
    let mut rig = Rig::at_pool();
    assert_eq!(rig.answer_to("头发短也得包起来么"), None);
    rig.enter("/wrong").enter("泳帽");
    assert!(rig.app.overlay.is_none() && rig.screen().contains("已学会"));
    assert_eq!(rig.answer_to("头发短也得包起来么").unwrap(), "下水必须戴泳帽。");
    rig.enter("/wrong").press(KeyCode::Tab).enter("光头可以不戴。");
    assert_eq!(rig.answer_to("头发短也得包起来么").unwrap(), "光头可以不戴。");
    assert_eq!(rig.undo().answer_to("头发短也得包起来么").unwrap(), "下水必须戴泳帽。");
    assert_eq!(rig.undo().answer_to("头发短也得包起来么"), None);
}

#[test]
fn an_entry_that_is_searched_for_is_listed_though_it_gave_the_reply() {
    let mut rig = Rig::at_pool();
    rig.answer_to("要戴泳帽吗");
    rig.enter("/wrong").enter("泳帽");
    assert!(rig.screen().contains("已学会"));
    assert_eq!(rig.answer_to("要戴泳帽吗").unwrap(), "下水必须戴泳帽。");
}

#[test]
fn a_start_says_that_the_last_folder_has_gone() {
    let Rig { home, .. } = Rig::at_pool();
    std::fs::rename(home.path("pool"), home.path("moved")).unwrap();
    assert!(Rig::start(home).screen().contains("上次的服务台打不开"));
}

#[test]
fn each_gap_is_settled_with_one_key_or_one_typed_answer() {
    let mut rig = Rig::at_pool();
    ["有没有温泉", "能办婚礼么", "泳帽忘在家里没带过来咋整"]
        .iter()
        .for_each(|question| _ = rig.answer_to(question));
    rig.enter("/dislike")
        .enter("/gaps")
        .press(KeyCode::Char('1'))
        .press(KeyCode::Char('0'))
        .enter("没有。");
    assert!(rig.screen().contains("没有待办"));
    assert_eq!(rig.answer_to("有没有温泉").unwrap(), "没有。");
    assert_eq!(rig.answer_to("泳帽忘在家里没带过来咋整").unwrap(), "下水必须戴泳帽。");
}

#[test]
fn a_refused_answer_stays_in_its_form() {
    let mut rig = Rig::at_pool();
    rig.answer_to("有没有温泉");
    rig.enter("/gaps").paste("暂时没有。").press(KeyCode::Tab).paste(&"长".repeat(500));
    rig.press(KeyCode::Enter).press(KeyCode::Enter);
    assert!(rig.app.flash.as_ref().unwrap().contains("500") && rig.screen().contains("暂时没有。"));
}

#[test]
fn a_key_is_masked_and_saved_only_once_it_has_worked() {
    let provider = Server::start(|request| match request.headers.contains("bearer sk-good") {
        true => Response::says("OK"),
        false => Response { status: 401, ..Response::says("") },
    });
    let mut rig = Rig::new(Some(&provider));
    rig.enter("/key");
    let at = rig.screen().lines().skip(2).position(|line| line.contains("deepseek")).unwrap();
    (0..at).for_each(|_| _ = rig.press(KeyCode::Down));
    assert!(!rig.paste("sk-bad").screen().contains("sk-"));
    assert!(!rig.press(KeyCode::Enter).home.path(".env").exists());
    rig.press(KeyCode::Esc).enter("sk-good");
    assert_eq!(
        std::fs::read_to_string(rig.home.path(".env")).unwrap(),
        "DEEPSEEK_API_KEY='sk-good'\n"
    );
    assert!(rig.app.engine != Engine::Builtin && rig.app.overlay.is_none());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&rig.home.path(".env").metadata().unwrap()) & 0o777,
        0o600
    );
}
