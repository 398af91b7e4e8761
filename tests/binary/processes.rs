//! Restarts, kills, and several copies on one home.

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::json;

use crate::server::{End, Response, Server};
use crate::{Scratch, finish};

#[test]
fn a_conversation_goes_on_across_runs_until_a_new_one_is_asked_for() {
    let scratch = Scratch::new();
    scratch.run("ask 边刷变形了");
    assert!(scratch.run("ask 那多久换一次").stdout.starts_with("边刷每 90 天"));
    let count =
        |user: &str| scratch.run(&format!("inspect --user {user}")).json()["message_count"].clone();
    assert_eq!([count("1001"), count("1002")], [4, 0]);
    scratch.run("ask --new 你好");
    assert_eq!(count("1001"), 2);
}

#[test]
fn a_kill_in_mid_reply_loses_no_finished_turn() {
    let scratch = Scratch::new();
    let provider = Server::scripted([
        Response::says("一"),
        Response::begins("二", End::Hanging),
        Response::says("三"),
    ]);
    let ask = |message: &str| format!("ask {message} --base-url {}", provider.url);
    scratch.run(&ask("你好"));
    let mut doomed = scratch.command(&ask("在吗")).spawn().unwrap();
    doomed.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    doomed.kill().unwrap();
    doomed.wait().unwrap();

    assert_eq!(scratch.run(&ask("谢谢")).stdout, "三\n");
    let sent = provider.streamed()[2]["messages"].clone();
    assert_eq!(
        json!([sent[1]["content"], sent[2]["content"], sent[3]["content"], sent[4]]),
        json!(["你好", "一", "谢谢", null])
    );
}

#[test]
fn two_copies_share_one_fresh_home() {
    let scratch = Scratch::new();
    let mut copies = [(); 2].map(|()| scratch.command("ask --jsonl").spawn().unwrap());
    for (copy, user) in copies.iter_mut().zip(["a", "b"]) {
        let line = format!("{}\n", json!({"user_id": user, "message": "E07"}));
        copy.stdin.as_mut().unwrap().write_all(line.repeat(20).as_bytes()).unwrap();
    }
    assert_eq!(copies.map(|copy| finish(copy, "").status), [0, 0]);
    assert_eq!(
        ["a", "b"]
            .map(|user| scratch.run(&format!("inspect --user {user}")).json()["message_count"]
                .clone()),
        [40, 40]
    );
}

#[test]
fn a_killed_sync_resumes_without_embedding_anything_twice() {
    let scratch = Scratch::new();
    let (arrived, third_request) = std::sync::mpsc::channel();
    let count = std::sync::atomic::AtomicUsize::new(0);
    let embedder = Server::start(move |_| {
        let reply = Response::json(200, &json!({"data": [{"embedding": [1.0, 2.0]}]}));
        match count.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
            2 => arrived.send(()).map(|()| Response { end: End::Hanging, ..reply }).unwrap(),
            _ => reply,
        }
    });
    scratch.write(
        "home/config/providers.yaml",
        format!("mine: {{base_url: '{}', embedding: {{model: m, batch: 1}}}}", embedder.url),
    );
    scratch.write(
        "home/config/retrieval.yaml",
        "{embedding: {provider: mine}, reranking: {provider: none}}",
    );
    let mut doomed = scratch.command("index").spawn().unwrap();
    third_request.recv().unwrap();
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    assert_eq!(scratch.run("index").stdout, "1 个文件，8 个段落；本次新算了 14 个向量。\n");
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let scratch = Scratch::new();
    let mut child = scratch.command("search --jsonl").spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), r#"{{"query": "E70"}}"#).unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("风机过热"));
    assert_eq!(finish(child, "").status, 0);
}

#[test]
fn a_profile_can_be_corrected_undone_and_erased() {
    let scratch = Scratch::new();
    let rag = |arguments: &str| {
        scratch.run(&format!("--assistant study profile {arguments}")).json()["topics"]["RAG"]
            .clone()
    };
    assert_eq!(
        [rag("--topic rag --state learning"), rag("--topic RAG --state mastered"), rag("--undo")],
        ["learning", "mastered", "learning"]
    );
    assert_eq!((scratch.run("erase").status, rag("")), (2, json!("learning")));
    assert_eq!((scratch.run("erase --yes").status, rag("")), (0, json!("not_started")));
}
