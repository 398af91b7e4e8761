//! `prepare`.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::Scratch;
use crate::server::{Response, Server};

/// Ten public entries, which take two requests, and what is for staff.
fn desk() -> Scratch {
    let scratch = Scratch::new();
    let rooms = (1..10).map(|number| format!("## 第{number}阅览室\n\n有{number}0个座位。\n\n"));
    let own = "## 遗失赔偿\n\n按定价的两倍赔偿。\n\n";
    scratch.write("馆/须知.md", format!("# 须知\n\n{own}{}", rooms.collect::<String>()));
    scratch.write("馆/内部资料.md", "## 减免权限\n\n馆长可减免暗号甲。");
    scratch
}

fn prompts(provider: &Server) -> Vec<String> {
    let prompt = |body: &Value| body["messages"][0]["content"].as_str().unwrap().to_owned();
    provider.received().iter().map(|request| prompt(&request.body)).collect()
}

fn first_hit(scratch: &Scratch, query: &str) -> Value {
    let found = scratch.pipe("--docs 馆 search --jsonl", &json!({"query": query}).to_string());
    found.json()["hits"][0]["text"].clone()
}

#[test]
fn prepare_goes_on_where_it_stopped_and_later_asks_only_about_what_changed() {
    let (scratch, count) = (desk(), AtomicUsize::new(0));
    let provider = Server::start(move |_| match count.fetch_add(1, Ordering::Relaxed) {
        1 => Response::fails(402, "no credit"),
        0 => Response::completes(
            &(2..=9).fold("好的：\n- 【1】：飞了咋整".to_owned(), |all, at| {
                format!("{all}\n[{at}] 位子{at}")
            }),
        ),
        _ => Response::completes("[1] 还有空位吗\n[2] 坐得下吗"),
    });
    let prepare =
        || scratch.run(&format!("--docs 馆 --base-url {} --model m prepare", provider.url));
    assert_eq!(first_hit(&scratch, "飞了咋整"), Value::Null);
    assert_eq!([prepare().status, prepare().status, prepare().status], [2, 0, 0]);
    let sent = prompts(&provider);
    let entry_counts: Vec<usize> =
        sent.iter().map(|prompt| prompt.matches("\n## ").count()).collect();
    assert_eq!(entry_counts, [8, 2, 2]);
    assert!(!sent.concat().contains("暗号甲"));

    std::fs::remove_dir_all(scratch.path("home/data/indexes")).unwrap();
    assert_eq!(first_hit(&scratch, "飞了咋整"), "## 遗失赔偿\n\n按定价的两倍赔偿。");
    let text = std::fs::read_to_string(scratch.path("馆/须知.md")).unwrap();
    scratch.write("馆/须知.md", text.replace("两倍", "三倍"));
    assert_eq!(first_hit(&scratch, "飞了咋整"), Value::Null);
    prepare();
    let last = prompts(&provider).pop().unwrap();
    assert!(last.contains("三倍") && !last.contains("阅览室"), "{last}");
}

#[test]
fn wordings_move_by_file_with_no_model_and_a_bad_file_stores_nothing() {
    let scratch = desk();
    let line = |source, question| json!({"source": source, "questions": [question]}).to_string();
    let lines = [line("两倍赔偿", "飞了咋整"), line("座位", "位子"), line("暗号甲", "能少赔吗")];
    scratch.write("bad.jsonl", format!("{}\n{{\"source\": 1}}", lines[0]));
    assert_eq!(scratch.run("--docs 馆 prepare --import bad.jsonl").status, 2);
    assert_eq!(scratch.run("--docs 馆 prepare --export out.jsonl").status, 2);

    scratch.write("in.jsonl", encoding_rs::GBK.encode(&lines.join("\r\n\r\n")).0);
    let imported = scratch.run("--docs 馆 prepare --import in.jsonl");
    assert!(imported.status == 0 && imported.stderr.contains("座位"), "{}", imported.stderr);
    scratch.run("--docs 馆 prepare --export out.jsonl");
    let exported = std::fs::read_to_string(scratch.path("out.jsonl")).unwrap();
    assert_eq!(exported, line("## 遗失赔偿\n\n按定价的两倍赔偿。", "飞了咋整") + "\n");
    assert_eq!(scratch.run("--docs 馆 prepare").status, 2);
}
