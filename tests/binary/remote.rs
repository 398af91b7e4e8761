//! Tools from an MCP server.

use serde_json::{Value, json};

use crate::server::{Response, Server};
use crate::{Scratch, finish};

fn library(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("home/loans.sh", include_str!("../loans_server.sh"));
    let server = format!("{{command: [sh, loans.sh], seconds: 3, {settings}}}");
    scratch.write("home/config/assistants/support.yaml", format!("mcp: {{loans: {server}}}"));
    scratch
}

/// A model that calls the tool and the book that the message names, for somebody else.
fn ask(scratch: &Scratch, messages: &[&str]) -> (Vec<Value>, Server) {
    let provider = Server::start(|request| {
        let last = request.body["messages"].as_array().unwrap().last().unwrap();
        match last["content"].as_str().unwrap().lines().next().unwrap_or_default().split_once('#') {
            _ if request.body["stream"] != true => Response::completes("摘要"),
            Some((tool, book)) => Response::calls(
                &format!("loans_{tool}"),
                &json!({"book": book, "reader": "other"}).to_string(),
            ),
            None => Response::says("It is due on Friday."),
        }
    });
    let mut command =
        scratch.command(&format!("ask --jsonl --user 1001 --base-url {}", provider.url));
    let lines: String =
        messages.iter().map(|message| format!("{}\n", json!({"message": message}))).collect();
    (finish(command.env("DEEPSEEK_API_KEY", "sk-1").spawn().unwrap(), &lines).lines(), provider)
}

/// The first call of each turn is its search.
fn succeeded(replies: &[Value]) -> Vec<bool> {
    replies.iter().map(|reply| reply["tool_calls"][1]["ok"].as_bool().unwrap()).collect()
}

#[test]
fn only_listed_tools_run_for_the_current_user_and_no_result_confirms_a_call() {
    let scratch = library("tools: [due, renew], confirm: [renew], bind: {reader: user}");
    let (replies, provider) = ask(&scratch, &["due#a", "renew#a", "ban#a"]);
    assert_eq!(
        (succeeded(&replies), &replies[0]["answer"]),
        (vec![true, false, false], &json!("It is due on Friday."))
    );
    assert!(provider.streamed()[1].to_string().contains("B4"));
    let offered = provider.streamed()[0]["tools"].to_string();
    assert!(
        offered.contains("loans_renew")
            && !offered.contains("loans_ban")
            && !offered.contains("reader")
    );
    let log = std::fs::read_to_string(scratch.path("home/calls.log")).unwrap();
    assert!(
        log.lines().count() == 1 && log.contains(r#""reader":"1001""#) && log.ends_with("key=\n"),
        "{log}"
    );
    assert!(scratch.run("doctor").stdout.contains("loans: due、renew"));
}

#[test]
fn a_server_that_crashes_hangs_or_floods_fails_one_call() {
    let messages = ["due#crash", "due#a", "due#hang", "due#b", "due#flood", "due#long"];
    let (replies, provider) = ask(&library("tools: [due]"), &messages);
    assert_eq!(succeeded(&replies), [false, true, false, true, false, true]);
    let told = provider.streamed().pop().unwrap()["messages"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .to_string();
    assert!((8000..8200).contains(&told.len()), "{}", told.len());
}

#[test]
fn a_mistyped_guard_is_named_and_guards_nothing_in_silence() {
    assert!(library("tools: [renew], confirm: [renwe]").run("inspect").stderr.contains("renwe"));
    let (replies, _) = ask(&library("tools: [due], bind: {raeder: user}"), &["due#a"]);
    assert!(
        !succeeded(&replies)[0] && replies[0]["notices"][0].as_str().unwrap().contains("raeder")
    );
}

#[test]
fn a_tool_that_escapes_bind_is_not_offered_and_a_destructive_one_does_not_run_unasked() {
    let (calls, tools) =
        (["holds#a", "fines#a", "drop#a"], "tools: [holds, fines, drop], bind: {reader: user}");
    let scratch = library(tools);
    assert_eq!(succeeded(&ask(&scratch, &calls).0), [true, false, false]);
    let log = std::fs::read_to_string(scratch.path("home/calls.log")).unwrap();
    assert!(log.contains(r#""Reader_":"1001""#) && !log.contains("other"), "{log}");
    let allowed = library(&format!("{tools}, unbound: [fines], unasked: [drop]"));
    assert_eq!(succeeded(&ask(&allowed, &calls).0), [true; 3]);
}
