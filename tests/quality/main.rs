//! Whole conversations at the practice desks, with the real default models. It fails if answers get worse.
//!
//! The desks are those in `baseline.txt`, none of which the judge was trained on. By default it asks a
//! sample. `QUALITY=all` asks every conversation, and `QUALITY=record` also writes their grades.

#![cfg(test)]
#![expect(clippy::print_stdout, reason = "the cases that changed are what this test reports")]

mod case;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use case::{Case, Grade, Reply};
use serde_json::json;

/// How far the share that is right may fall, and the share that is wrong may rise. Processors round
/// the models' arithmetic differently, which turns a few close cases.
const MARGIN: f64 = 0.015;
/// One conversation in this many is asked by default.
const SAMPLE_STEP: usize = 5;
const BASELINE: &str = "tests/quality/baseline.txt";

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each desk's grades, a letter for each of its conversations.
fn baseline() -> BTreeMap<String, Vec<Grade>> {
    let text = fs::read_to_string(in_project(BASELINE)).unwrap();
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    lines
        .map(|(desk, letters)| (desk.to_owned(), letters.chars().map(Grade::of_letter).collect()))
        .collect()
}

/// The reply to each conversation's last message. Each has a user of its own.
fn last_replies(desk: &Path, cases: &[(usize, Case)]) -> Vec<Reply> {
    let home = tempfile::tempdir().unwrap();
    let lines = cases.iter().flat_map(|(number, case)| {
        let line = move |message| json!({"user_id": format!("c{number}"), "message": message});
        case.messages.iter().map(move |message| format!("{}\n", line(message)))
    });
    let input = home.path().join("messages.jsonl");
    fs::write(&input, lines.collect::<String>()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_zhisao"))
        .args(["--provider", "builtin", "ask", "--jsonl", "--docs"])
        .arg(desk.join("docs"))
        .env("ZHISAO_HOME", home.path())
        .env("ZHISAO_WEATHER_URL", "http://127.0.0.1:9")
        .stdin(fs::File::open(input).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    cases.iter().map(|(_, case)| replies.nth(case.messages.len() - 1).unwrap().unwrap()).collect()
}

#[test]
fn answers_are_no_worse_than_the_baseline() {
    let mode = std::env::var("QUALITY").unwrap_or_default();
    let (baseline, mut recorded, mut pairs) = (baseline(), String::new(), Vec::new());
    for (name, grades) in &baseline {
        let desk = in_project("scripts/desks").join(name);
        let mut cases: Vec<(usize, Case)> =
            case::read(&desk.join("conversations.jsonl")).into_iter().enumerate().collect();
        cases.retain(|(number, _)| !mode.is_empty() || number % SAMPLE_STEP == 0);
        recorded += &format!("{name} ");
        for ((number, case), reply) in cases.iter().zip(last_replies(&desk, &cases)) {
            let before = grades.get(*number).copied();
            let now = case.grade(&reply);
            if before != Some(now) {
                println!(
                    "{name}:{} {before:?} -> {now:?} {:?}\n    {:?}",
                    number + 1,
                    case.messages,
                    reply.reply
                );
            }
            recorded.push(now.letter());
            pairs.push([before, Some(now)]);
        }
        recorded.push('\n');
    }
    let shares = |grade| {
        [0, 1].map(|at| {
            pairs.iter().filter(|pair| pair[at] == Some(grade)).count() as f64 / pairs.len() as f64
        })
    };
    let ([was_right, right], [was_wrong, wrong]) = (shares(Grade::Right), shares(Grade::Wrong));
    println!(
        "{} conversations: right {was_right:.3} -> {right:.3}, wrong {was_wrong:.3} -> {wrong:.3}",
        pairs.len()
    );
    if mode == "record" {
        return fs::write(in_project(BASELINE), recorded).unwrap();
    }
    assert!(pairs.iter().all(|[before, _]| before.is_some()), "new cases need QUALITY=record");
    assert!(right >= was_right - MARGIN && wrong <= was_wrong + MARGIN, "answers got worse");
}
