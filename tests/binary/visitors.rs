//! The chat page's routes, and the hand-off to a person, over real sockets.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Scratch;
use crate::serve::{Serving, question, read};
use crate::server::{Response, Server};

const MESSAGES: &str = "/visitor/messages";
/// Reached only when a test fails.
const PATIENCE: Duration = Duration::from_secs(60);

struct Visitor<'a> {
    serving: &'a Serving,
    cookie: String,
}

impl<'a> Visitor<'a> {
    fn at(serving: &'a Serving) -> Self {
        let page = read(serving.open("/", &[], ""));
        let set = page.lines().find_map(|line| line.strip_prefix("set-cookie: ")).unwrap();
        Self { serving, cookie: format!("Cookie: {}", set.split(';').next().unwrap()) }
    }

    fn call(&self, body: &str) -> Value {
        let reply = read(self.serving.open(MESSAGES, &[&self.cookie, "Host: desk.example"], body));
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn says(&self, message: &str) -> Value {
        self.call(&json!({"message": message, "user_id": "1001"}).to_string())
    }
}

fn public(scratch: &Scratch, flags: &str, settings: &str) -> Serving {
    scratch.write("home/config/settings.yaml", settings);
    Serving::with(scratch.command(flags), &["--public"])
}

#[test]
fn a_visitor_gets_their_own_conversation_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("home/corpus/support/内部.md", "## 能让多少？\n\n最多两成。");
    let serving = public(&scratch, "", "");
    let (one, other) = (Visitor::at(&serving), Visitor::at(&serving));
    let answered = one.says("E07");
    assert!(
        answered["reply"].as_str().unwrap().contains("剪断毛发")
            && !answered.to_string().contains(".md")
    );
    assert!(!one.says("能让多少").to_string().contains("两成"));
    assert_eq!((&one.call("")["turns"][0], other.call("")), (&answered, json!({"turns": []})));
    assert_eq!(scratch.run("inspect --user 1001").json()["message_count"], 0);

    assert_eq!(one.call(r#"{"turn": 0, "helpful": false}"#)["helpful"], false);
    assert_eq!(other.call(r#"{"turn": 0, "helpful": true}"#)["error"]["code"], 400);
    let gaps = scratch.run("gaps --json").json();
    assert!(
        gaps.as_array()
            .unwrap()
            .iter()
            .any(|gap| gap["questions"][0] == "E07" && gap["disliked"] == 1)
    );

    for (path, header, status) in [
        (MESSAGES, "Cookie: zhisao_visitor=1001", "403"),
        ("/debug/1001", "Host: desk.example", "403"),
        ("/debug/1001", "X-Forwarded-For: 192.0.2.1", "403"),
        ("/debug/1001", "Host: localhost", "200"),
    ] {
        assert_eq!(serving.status(path, &[header], ""), status, "{header}");
    }
    assert_eq!(scratch.run("serve --public --audience staff").status, 2);
}

#[test]
fn a_documents_markup_is_text_on_the_page_which_only_listed_sites_may_frame() {
    let scratch = Scratch::new();
    scratch.write("docs/zhisao.yaml", "{title: '<b>馆</b>', examples: ['\"><img src=x>']}");
    scratch.write("docs/a.md", "## 几点开门？\n\n九点。");
    let page =
        read(public(&scratch, "--docs docs", "serve_origins: [https://site.example/help]").open(
            "/",
            &[],
            "",
        ));
    assert!(!page.contains("<b>") && !page.contains("<img") && page.contains("&lt;b&gt;馆"));
    assert!(
        page.contains("frame-ancestors https://site.example\r\n")
            && !page.contains("unsafe-inline")
    );
}

#[test]
fn messages_and_newcomers_are_limited_and_past_the_days_requests_the_builtin_engine_answers() {
    let (scratch, provider) = (Scratch::new(), Server::scripted([Response::says("你好呀")]));
    let flags = format!("--base-url {}", provider.url);
    let limits = "visitors: {messages_per_minute: 3, new_per_address_per_hour: 1, model_requests_per_day: 2}";
    let serving = public(&scratch, &flags, limits);
    let visitor = Visitor::at(&serving);
    let replies = [(); 4].map(|()| visitor.says("你好"));
    assert_eq!(
        replies.each_ref().map(|reply| reply["reply"] == "你好呀"),
        [true, true, false, false]
    );
    assert_eq!(replies.map(|reply| reply["error"]["code"] == 429), [false, false, false, true]);
    assert_eq!(Visitor::at(&serving).says("你好")["error"]["code"], 429);

    let restarted = public(&scratch, &flags, limits);
    assert!(Visitor::at(&restarted).says("你好")["reply"].is_string());
    assert_eq!(provider.received().len(), 2);
}

#[test]
fn a_visitor_is_erased_in_time_and_a_named_user_never() {
    let scratch = Scratch::new();
    let serving = public(&scratch, "", "");
    let visitor = Visitor::at(&serving);
    visitor.says("柜子密码是几位数");
    serving.json("/chat", &question("visitor-1", "E07"));
    let age = "UPDATE visitors SET seen_at = '2020-01-01T00:00:00Z'; UPDATE turns SET created_at = '2020-01-01T00:00:00Z'";
    rusqlite::Connection::open(scratch.path("home/data/users.db"))
        .unwrap()
        .execute_batch(age)
        .unwrap();
    assert_eq!(scratch.run("inspect --user visitor-1").json()["message_count"], 2);
    assert_eq!(visitor.call(""), json!({"turns": []}));
    let files = ignore::WalkBuilder::new(scratch.path("home/data")).build().flatten();
    let mut contents = files.filter_map(|file| std::fs::read(file.path()).ok());
    assert!(!contents.any(|bytes| String::from_utf8_lossy(&bytes).contains("柜子密码")));
}

#[test]
fn a_note_is_sent_once_and_outlives_a_refusal_and_a_restart() {
    let (scratch, is_up, (sender, posts)) =
        (Scratch::new(), Arc::new(AtomicBool::new(false)), mpsc::channel());
    let (sender, accepts) = (Mutex::new(sender), is_up.clone());
    let robot = Server::start(move |request| {
        let code = if accepts.load(Ordering::SeqCst) { 0 } else { 45009 };
        sender.lock().unwrap().send((code, request.body["text"]["content"].to_string())).unwrap();
        Response::json(200, &json!({"errcode": code}))
    });
    let settings = format!("escalation_webhook: {}/cgi-bin/webhook/send?key=k5512", robot.url);
    let serving = public(&scratch, "", &settings);
    let visitor = Visitor::at(&serving);
    let failed = ["唐朝的首都在哪里", "宋朝的首都在哪里", "<@all> 明朝的首都在哪里", "转人工"]
        .map(|message| visitor.says(message));
    let told =
        failed.each_ref().map(|turn| turn["reply"].as_str().unwrap().contains("一直没能解决"));
    assert_eq!((told, &failed[3]["escalate"]), ([false, true, false, false], &json!(true)));
    assert_ne!(posts.recv_timeout(PATIENCE).unwrap().0, 0);
    drop(serving);

    is_up.store(true, Ordering::SeqCst);
    let serving = public(&scratch, "", &settings);
    let mut delivered =
        std::iter::from_fn(|| posts.recv_timeout(PATIENCE).ok()).filter(|(code, _)| *code == 0);
    assert!(delivered.next().unwrap().1.contains("宋朝的首都"));
    // Notes go in order, so a second one for that visitor would come before this.
    Visitor::at(&serving).says("<@all> 转人工");
    assert!(delivered.next().unwrap().1.contains("＜＠all＞ 转人工"));
}
