use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::server::{Response, Server};
use crate::{Scratch, finish};

#[test]
fn the_bundled_assistant_answers_with_the_real_models() {
    let scratch = Scratch::new();
    fs::remove_dir_all(scratch.path("home")).unwrap();
    let found = scratch.pipe("search --jsonl", r#"{"query": "机器人爬不回去充电"}"#).json();
    assert!(found["hits"][0]["text"].as_str().unwrap().contains("回充"), "{found}");
    assert!(
        ["keyword", "vector", "rerank"]
            .iter()
            .all(|stage| found["hits"][0]["stages"][stage].is_object())
    );

    let answer = scratch.pipe("ask --jsonl", r#"{"message": "报 E03 是什么意思"}"#).json();
    assert_eq!(
        json!([answer["engine"], answer["intent"], answer["confidence"]]),
        json!(["builtin", "search", "found"])
    );
    assert!(answer["reply"].as_str().unwrap().contains("驱动轮悬空"));
}

#[test]
fn exit_statuses_tell_done_from_nothing_found_from_error() {
    let scratch = Scratch::new();
    let statuses =
        ["search E07", "search 量子力学", "search E07 --corpus nowhere", "report --month 1999-01"]
            .map(|arguments| scratch.run(arguments).status);
    assert_eq!(statuses, [0, 1, 2, 2]);
    assert!(scratch.run("").stderr.contains("zhisao ask"));
}

#[test]
fn a_bad_line_is_reported_in_its_place_and_the_rest_go_on() {
    let output = Scratch::new().pipe("ask --jsonl", "{\"user_id\": 7, \"message\": \"E07\"}\nnot json\n{\"message\": \" \"}\n{\"message\": \"E70\"}\n");
    let lines = output.lines();
    assert_eq!(
        lines.iter().map(|line| &line["outcome"]).collect::<Vec<_>>(),
        ["ok", "error", "error", "ok"]
    );
    assert_eq!(
        lines[0]["tool_calls"],
        json!([{"name": "rag_summarize", "arguments": {"query": "E07"}, "ok": true}])
    );
    assert_eq!((&lines[0]["sources"][0]["line"], output.status), (&json!(23), 2));
}

#[test]
fn escape_sequences_never_reach_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("home/corpus/support/坏.txt", "警报\x1b[2J\x1b]0;title\x07\u{9b}内容");
    let provider = Server::scripted([Response::says("好\x1b[31m的")]);
    for arguments in [
        "search 警报".to_owned(),
        "ask 警报内容".to_owned(),
        format!("ask 你好 --base-url {}", provider.url),
    ] {
        let output = scratch.run(&arguments);
        assert!(
            !output.stdout.is_empty() && !output.stdout.contains(['\x1b', '\x07', '\u{9b}']),
            "{arguments}"
        );
    }
}

#[test]
fn a_key_goes_to_its_server_past_any_proxy_and_nowhere_else() {
    let (scratch, proxy) = (Scratch::new(), Server::weather());
    let provider = Server::scripted([Response::fails(401, "sk-secret is wrong")]);
    scratch.write(".env", "ZHISAO_API_KEY=sk-secret");
    let mut command = scratch.command(&format!("ask 你好 --base-url {}", provider.url));
    let output =
        finish(command.env("HTTP_PROXY", &proxy.url).env("NO_PROXY", "").spawn().unwrap(), "");
    assert!(
        provider.received()[0].headers.contains("authorization: bearer sk-secret")
            && proxy.received().is_empty()
    );
    assert!(
        output.stderr.contains("ZHISAO_API_KEY") && !output.stderr.contains("sk-secret"),
        "{}",
        output.stderr
    );
    for file in ["home/logs", "home/data"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(scratch.path(folder)).unwrap())
    {
        assert!(
            !String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap_or_default())
                .contains("sk-secret")
        );
    }
}

#[test]
fn a_failed_weather_service_is_reported() {
    let (scratch, down) =
        (Scratch::new(), Server::start(|_| Response::json(503, &json!({"reason": "resting"}))));
    let output = finish(
        scratch
            .command("ask 杭州今天天气怎么样")
            .env("ZHISAO_WEATHER_URL", &down.url)
            .spawn()
            .unwrap(),
        "",
    );
    assert!(output.status == 2 && output.stderr.contains("HTTP 503 resting"), "{}", output.stderr);
}

#[test]
fn each_user_gets_a_report_inside_the_folder() {
    let scratch = Scratch::new();
    scratch.write(
        "r.csv",
        "用户ID,特征,清洁效率,耗材,对比,时间\n../a,,覆盖率:90%,,,2025-01\n7,,覆盖率:91%,,,2025-01",
    );
    assert_eq!(scratch.run("report --records r.csv --all -o out").status, 0);
    let mut names: Vec<_> =
        fs::read_dir(scratch.path("out")).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    let (overview, reports) = names.split_at(2);
    assert!(overview.iter().all(|name| name.to_string_lossy().starts_with("总览")));
    assert_eq!(reports, ["智扫通使用报告-7-2025-01.md", "智扫通使用报告-___a-2025-01.md"]);
}

#[test]
fn init_writes_comments_or_the_copies_asked_for_and_keeps_the_users_files() {
    let scratch = Scratch::new();
    scratch.write("home/prompts/service.txt", "我的提示词");
    let written = scratch.run("init").stdout;
    for name in written.lines().filter(|line| line.ends_with(".yaml")) {
        let starter = fs::read_to_string(scratch.path("home").join(name)).unwrap();
        assert!(starter.lines().all(|line| line.is_empty() || line.starts_with('#')), "{name}");
    }
    assert!(
        written.contains("config/settings.yaml") && !scratch.path("home/corpus/study").exists()
    );
    assert_eq!(
        [scratch.run("init prompts corpus").status, scratch.run("init promts").status],
        [0, 2]
    );
    assert_eq!(fs::read_to_string(scratch.path("home/prompts/service.txt")).unwrap(), "我的提示词");
    assert_eq!(fs::read_dir(scratch.path("home/corpus/support")).unwrap().count(), 1);
    assert_eq!(scratch.run("doctor").status, 0);
    assert!(
        ["corpus/study/mcp-protocol.md", "prompts/quiz.txt"]
            .iter()
            .all(|name| scratch.path("home").join(name).is_file())
    );
}

#[test]
fn doctor_names_a_model_that_calls_no_tools() {
    let provider = Server::scripted([Response::says("OK")]);
    let output = Scratch::new().run(&format!("doctor --lang en --base-url {}", provider.url));
    let marks: String = output.stdout.chars().filter(|c| "✓✗".contains(*c)).collect();
    assert_eq!((marks.as_str(), output.status), ("✓✓✓✓✗✓✓✓✓", 2));
}

#[test]
fn eval_and_gaps_list_what_was_missed() {
    let scratch = Scratch::new();
    scratch.write("q.jsonl", "{\"question\": \"E07\", \"answers\": [\"剪断\"]}\n{\"question\": \"价格\", \"answers\": [\"元\"]}");
    let score = &scratch.run("eval q.jsonl --json").json()[0];
    assert_eq!(json!([score["hit_at_k"], score["misses"]]), json!([0.5, ["价格"]]));
    scratch.run("ask 说明书有没有葡萄牙语版本");
    assert_eq!(
        scratch.run("gaps --json").json()[0]["questions"],
        json!(["说明书有没有葡萄牙语版本"])
    );
}

#[test]
fn old_logs_are_pruned() {
    let scratch = Scratch::new();
    scratch.write("home/config/settings.yaml", "keep_log_days: 2");
    (1..=5).for_each(|day| scratch.write(&format!("home/logs/zhisao.2020-01-0{day}.log"), ""));
    scratch.run("index");
    assert_eq!(fs::read_dir(scratch.path("home/logs")).unwrap().count(), 2);
}

#[test]
fn mcp_serves_search_and_reports() {
    let scratch = Scratch::new();
    let mut child = scratch.command("mcp").spawn().unwrap();
    let (mut stdin, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut call = |method: &str, params: Value| {
        writeln!(
            stdin,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        let reply: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        if method == "initialize" {
            writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
                .unwrap();
        }
        reply["result"].clone()
    };
    call(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}),
    );
    assert_eq!(
        call("tools/call", json!({"name": "search", "arguments": {"query": "E07"}}))["structuredContent"]
            ["hits"][0]["line"],
        23
    );
    let report = call("tools/call", json!({"name": "report", "arguments": {"month": "2026-02"}}));
    assert!(report["content"][0]["text"].as_str().unwrap().contains("| 覆盖率 | 91% | 90% |"));
    assert_eq!(
        call("tools/call", json!({"name": "report", "arguments": {"user_id": "1002"}}))["isError"],
        true
    );
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
