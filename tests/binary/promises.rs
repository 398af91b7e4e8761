//! What release 1 promised. `tests/release-1` is a home that it wrote, after `init`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::Scratch;

const RELEASE_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release-1");

fn expected() -> Value {
    serde_json::from_slice(&fs::read(Path::new(RELEASE_1).join("expected.json")).unwrap()).unwrap()
}

/// Its copies name every config key of that release, and an unknown key is an error.
fn old_home() -> Scratch {
    let scratch = Scratch::new();
    let files = ignore::WalkBuilder::new(RELEASE_1).standard_filters(false).build();
    for path in files.map(|file| file.unwrap().into_path()).filter(|path| path.is_file()) {
        let name = path.strip_prefix(RELEASE_1).unwrap().to_str().unwrap();
        scratch.write(name, fs::read(&path).unwrap());
    }
    let retrieval = fs::read_to_string(scratch.path("home/config/retrieval.yaml")).unwrap();
    scratch.write(
        "home/config/retrieval.yaml",
        retrieval.replace("provider: local", "provider: none"),
    );
    scratch
}

/// Fields may be added.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| is_within(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

#[test]
fn what_release_1_stored_opens_whole_and_goes_on() {
    let scratch = old_home();
    for stored in expected()["stored"].as_array().unwrap() {
        let [user, assistant] = ["user", "assistant"].map(|key| stored[key].as_str().unwrap());
        let now = scratch.run(&format!("inspect --user {user} --assistant {assistant}")).json();
        assert!(is_within(&stored["inspect"], &now), "{now}");
    }
    let count = || scratch.run("inspect").json()["message_count"].as_u64().unwrap();
    let before = count();
    assert!(scratch.run("ask E07").stdout.contains("主刷"));
    assert_eq!(count(), before + 2);
    assert!(scratch.run("ask --assistant office --new 年假有几天").stdout.contains("10 天"));
}

#[test]
fn old_copies_render_and_hide_no_key_that_came_later() {
    let scratch = old_home();
    assert!(scratch.run("report --month 2026-05").stdout.contains("覆盖率"));
    // The old assistant file has no `report` key, which now names the file.
    scratch.run("report --month 2026-05 -o out/");
    assert!(scratch.path("out/智扫通使用报告-1001-2026-05.md").is_file());
    assert_eq!(scratch.run("doctor").status, 0);
}

#[test]
fn every_flag_and_json_field_of_release_1_is_still_there() {
    let (scratch, expected) = (Scratch::new(), expected());
    for (command, flags) in expected["flags"].as_object().unwrap() {
        let help = scratch.run(&format!("{command} --help")).stdout;
        let listed: Vec<&str> = help.split([' ', ',', '\n']).collect();
        assert_eq!(texts(flags).find(|flag| !listed.contains(flag)), None, "{command}");
    }
    for (command, line) in [("ask", json!({"message": "E07"})), ("search", json!({"query": "E07"}))]
    {
        let output = scratch.pipe(&format!("{command} --jsonl"), &line.to_string()).json();
        let mut fields = texts(&expected[format!("{command}_fields")]);
        assert_eq!(fields.find(|field| output.get(field).is_none()), None, "{command}");
    }
}

#[test]
fn a_sample_that_is_no_longer_bundled_is_no_longer_cited() {
    let scratch = Scratch::new();
    scratch.write("home/data/bundled/corpus/study/旧.md", "已经撤下的笔记");
    let found = scratch.run("search --assistant study 已经撤下的笔记").stdout;
    assert!(
        !found.contains("旧.md") && !scratch.path("home/data/bundled/corpus/study/旧.md").exists()
    );
}
