//! `zhisao serve`, over real sockets.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::sync::{Mutex, mpsc};
use std::thread;

use serde_json::{Value, json};

use crate::Scratch;
use crate::server::{End, Response, Server};

pub struct Serving {
    child: Child,
    address: String,
}

impl Serving {
    pub fn start(command: Command) -> Self {
        Self::with(command, &[])
    }

    pub fn with(mut command: Command, flags: &[&str]) -> Self {
        let (mut child, mut url) = (
            command.args(["serve", "--listen", "127.0.0.1:0"]).args(flags).spawn().unwrap(),
            String::new(),
        );
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        Self { child, address: url.trim().strip_prefix("http://").unwrap().to_owned() }
    }

    /// HTTP/1.0, so that a reply ends with its connection. `headers` replace the usual ones.
    pub fn open(&self, path: &str, headers: &[&str], body: &str) -> TcpStream {
        let usual = ["Host: localhost", "Content-Type: application/json"];
        let kept = usual.iter().filter(|own| headers.iter().all(|other| other[..4] != own[..4]));
        let headers: String = kept.chain(headers).map(|header| format!("{header}\r\n")).collect();
        let method = if body.is_empty() { "GET" } else { "POST" };
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let _ = stream.write_all(
            format!(
                "{method} {path} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .as_bytes(),
        );
        stream
    }

    pub fn status(&self, path: &str, headers: &[&str], body: &str) -> String {
        read(self.open(path, headers, body))[9..12].to_owned()
    }

    pub fn json(&self, path: &str, body: &str) -> Value {
        serde_json::from_str(read(self.open(path, &[], body)).split_once("\r\n\r\n").unwrap().1)
            .unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub fn read(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    String::from_utf8(bytes).unwrap()
}

pub fn question(user: &str, message: &str) -> String {
    json!({"user_id": user, "message": message}).to_string()
}

#[test]
fn many_users_are_served_at_once_and_none_gets_anothers_turn() {
    let scratch = Scratch::new();
    let serving = Serving::start(scratch.command(""));
    let asked = [("a", "E07", "剪断毛发"), ("b", "E70", "等它冷却")];
    let pending: Vec<_> = asked
        .repeat(6)
        .into_iter()
        .map(|(user, message, answer)| {
            (serving.open("/chat", &[], &question(user, message)), answer)
        })
        .collect();
    assert!(pending.into_iter().all(|(stream, answer)| read(stream).contains(answer)));
    assert_eq!(
        serving.json("/debug/a", "")["conversations"],
        scratch.run("inspect --user a").json()["conversations"]
    );
    assert_eq!(serving.json("/debug/b", "")["message_count"], 12);
}

#[test]
fn openais_route_follows_the_history_in_the_request_and_zhisao_can_be_its_client() {
    let scratch = Scratch::new();
    let serving = Serving::start(scratch.command(""));
    let complete = |contents: &[&str]| {
        let roles = ["user", "assistant"].into_iter().cycle();
        let messages: Vec<_> = roles
            .zip(contents)
            .map(|(role, content)| json!({"role": role, "content": content}))
            .collect();
        serving.json(
            "/v1/chat/completions",
            &json!({"model": "any", "messages": messages}).to_string(),
        )
    };
    let followed = complete(&["边刷变形了", "别处写的回复", "那多久换一次"]);
    assert!(followed["sources"][0]["text"].as_str().unwrap().contains("90 天"), "{followed}");
    let offer = complete(&["多久更换"]);
    let picked =
        complete(&["多久更换", offer["choices"][0]["message"]["content"].as_str().unwrap(), "2"]);
    assert_eq!(picked["sources"][0], offer["sources"][1]);

    let client = Scratch::new().run(&format!("ask --base-url http://{}/v1 你好", serving.address));
    assert!(client.status == 0 && client.stdout.contains("智扫通"), "{}", client.stderr);
}

#[test]
fn strangers_and_bad_requests_are_refused_by_status() {
    let scratch = Scratch::new();
    scratch.write("home/config/settings.yaml", "serve_origins: ['https://help.example']");
    let (serving, hello) = (Serving::start(scratch.command("")), question("a", "你好"));
    let cases: [(&[&str], &str, &str); 7] = [
        (&[], "{", "400"),
        (&[], &question("a", " "), "400"),
        (&[], &question("a", &"x".repeat(1 << 20)), "413"),
        (&["Content-Type: text/plain"], &hello, "415"),
        (&["Host: localhost.example"], &hello, "403"),
        (&["Origin: https://other.example"], &hello, "403"),
        (&["Origin: https://help.example"], &hello, "200"),
    ];
    for (headers, body, status) in cases {
        assert_eq!(serving.status("/chat", headers, body), status, "{headers:?}");
    }
    assert!(scratch.run("serve --listen 0.0.0.0:0").stderr.contains("ZHISAO_SERVE_TOKEN"));

    let mut command = scratch.command("");
    command.env("ZHISAO_SERVE_TOKEN", "s3cret");
    let guarded = Serving::start(command);
    let tries: [(&str, &[&str]); 4] = [
        ("/debug/a", &[]),
        ("/debug/a", &["Authorization: Bearer s3cre"]),
        ("/debug/a", &["Authorization: Bearer s3cret"]),
        ("/health", &[]),
    ];
    assert_eq!(
        tries.map(|(path, headers)| guarded.status(path, headers, "")),
        ["401", "401", "200", "200"]
    );
}

#[test]
fn a_hang_up_cancels_the_turn_and_a_full_line_is_refused() {
    let (scratch, (arrived, requests)) = (Scratch::new(), mpsc::channel());
    let provider = Server::start(move |_| {
        arrived.send(()).map(|()| Response::begins("先", End::Hanging)).unwrap()
    });
    let serving = Serving::start(scratch.command(&format!("--base-url {}", provider.url)));
    let first = serving.open("/chat", &[], &question("a", "你好"));
    requests.recv().unwrap();
    let (answered, statuses) = mpsc::channel();
    for stream in (0..32).map(|_| serving.open("/chat", &[], &question("a", "你好"))) {
        let answered = answered.clone();
        thread::spawn(move || answered.send(read(stream)));
    }
    assert_eq!(&statuses.recv().unwrap()[9..12], "429");
    drop(first);
    // The next in line reaches the provider only once the first has ended.
    requests.recv().unwrap();
}

#[test]
fn sigterm_lets_the_running_turn_finish_and_be_saved() {
    let (scratch, (arrived, requests), (release, released)) =
        (Scratch::new(), mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let provider = Server::start(move |_| {
        arrived.send(()).unwrap();
        released.lock().unwrap().recv().map(|()| Response::says("好")).unwrap()
    });
    let mut serving = Serving::start(scratch.command(&format!("--base-url {}", provider.url)));
    let pending = serving.open("/chat", &[], &question("a", "你好"));
    requests.recv().unwrap();
    Command::new("sh").args(["-c", &format!("kill {}", serving.child.id())]).status().unwrap();
    while TcpStream::connect(&serving.address).is_ok() {
        thread::yield_now();
    }
    release.send(()).unwrap();
    assert!(read(pending).contains(r#""reply":"好""#) && serving.child.wait().unwrap().success());
    assert_eq!(scratch.run("inspect --user a").json()["message_count"], 2);
}

#[test]
fn callers_are_customers_unless_the_desk_serves_staff() {
    let scratch = Scratch::new();
    scratch.write("home/corpus/support/内部.md", "## 能让多少？\n\n最多两成。");
    let replies = ["", "--audience staff"].map(|flags| {
        Serving::start(scratch.command(flags)).json("/chat", &question("7", "能让多少？"))
    });
    assert_eq!(replies.each_ref().map(|reply| reply.to_string().contains("两成")), [false, true]);
    assert_eq!(replies.map(|reply| reply["staff_only"] == true), [false, true]);
    assert!(scratch.run("index").stdout.contains(r#"corrections: {public: ["内部.md"]}"#));
}

#[test]
fn headers_past_the_limit_are_refused() {
    let scratch = Scratch::new();
    let serving = Serving::start(scratch.command(""));
    assert_eq!(serving.status("/health", &[&format!("X-Long: {}", "a".repeat(70_000))], ""), "431");
}

#[test]
fn what_a_client_adds_of_its_own_is_no_question() {
    let scratch = Scratch::new();
    let serving = Serving::start(scratch.command(""));
    let complete = |content: Value, user: &str| {
        let request = json!({"messages": [{"role": "user", "content": content}], "user": "", "safety_identifier": user});
        serving.json("/v1/chat/completions", &request.to_string())
    };
    let parts = ["E07", "<system_reminder>Current datetime: 09:15</system_reminder>"]
        .map(|text| json!({"text": text}));
    assert!(complete(json!(parts), "k9")["usage"]["completion_tokens"].as_u64() > Some(0));
    assert_eq!(serving.json("/debug/k9", "")["conversations"][0]["title"], "E07");
    let titled =
        complete(json!("### Task:\nName it.\n<chat_history>\nUSER: E07\n</chat_history>"), "");
    let content: Value =
        serde_json::from_str(titled["choices"][0]["message"]["content"].as_str().unwrap()).unwrap();
    assert_eq!(
        (&content["title"], &scratch.run("stats --json").json()["questions"]),
        (&json!("E07"), &json!(1))
    );
}
