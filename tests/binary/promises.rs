//! What each release promised. `tests/release-N` is a home that release N wrote, after `init`.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::Scratch;

fn fixture(release: u8) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/release-{release}"))
}

fn expected(release: u8) -> Value {
    serde_json::from_slice(&fs::read(fixture(release).join("expected.json")).unwrap()).unwrap()
}

/// Its copies name every config key of that release, and an unknown key is an error.
fn old_home(release: u8) -> Scratch {
    let scratch = Scratch::new();
    let files = ignore::WalkBuilder::new(fixture(release)).standard_filters(false).build();
    for path in files.map(|file| file.unwrap().into_path()).filter(|path| path.is_file()) {
        let name = path.strip_prefix(fixture(release)).unwrap().to_str().unwrap();
        scratch.write(name, fs::read(&path).unwrap());
    }
    let retrieval = fs::read_to_string(scratch.path("home/config/retrieval.yaml")).unwrap();
    scratch.write(
        "home/config/retrieval.yaml",
        retrieval.replace("provider: local", "provider: none"),
    );
    scratch
}

/// Release 2 stored a desk under its folder's path, for which the fixture has `DOCS`.
fn home_of_release_2() -> (Scratch, Connection) {
    let scratch = old_home(2);
    let database = Connection::open(scratch.path("home/data/users.db")).unwrap();
    let name = format!("docs:{}", dunce::canonicalize(scratch.path("docs")).unwrap().display());
    for table in ["conversations", "lessons", "dismissed"] {
        database
            .execute(
                &format!("UPDATE {table} SET assistant = ? WHERE assistant = 'docs:DOCS'"),
                [&name],
            )
            .unwrap();
    }
    (scratch, database)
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
    let scratch = old_home(1);
    for stored in expected(1)["stored"].as_array().unwrap() {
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
    let scratch = old_home(1);
    assert!(scratch.run("report --month 2026-05").stdout.contains("覆盖率"));
    // The old assistant file has no `report` key, which now names the file.
    scratch.run("report --month 2026-05 -o out/");
    assert!(scratch.path("out/智扫通使用报告-1001-2026-05.md").is_file());
    assert_eq!(scratch.run("doctor").status, 0);
}

#[test]
fn every_flag_and_json_field_of_release_2_is_still_there() {
    let (scratch, expected) = (Scratch::new(), expected(2));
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

#[test]
fn what_release_2_stored_opens_whole_and_goes_on() {
    let (scratch, _) = home_of_release_2();
    for stored in expected(2)["stored"].as_array().unwrap() {
        let flags =
            texts(&stored["flags"]).collect::<Vec<_>>().join(" ").replace("--docs", "--docs docs");
        let now = scratch
            .run(&format!("inspect --user {} {flags}", stored["user"].as_str().unwrap()))
            .json();
        assert!(is_within(&stored["inspect"], &now), "{now}");
    }
    assert!(is_within(
        &expected(2)["stats"],
        &scratch.run("--docs docs stats --json --days 3660").json()
    ));
    let gaps = scratch.run("--docs docs gaps").stdout;
    assert!(gaps.contains("烧烤架") && !gaps.contains("猫粮"), "{gaps}");
    assert!(scratch.run("--docs docs --user 读者乙 ask 西山分馆").stdout.contains("10 点"));
    assert!(scratch.run("report --month 2026-05").stdout.contains("售后二组"));

    // The desk that it stored now survives a move, and a lesson that it confused with another is its own.
    fs::rename(scratch.path("docs"), scratch.path("moved")).unwrap();
    scratch.run("--docs moved teach 15米的书架能捐吗 --answer 太大了。");
    for (question, answer) in [("1.5米的书架能捐吗", "家具"), ("找不着了咋整", "两倍")]
    {
        assert!(scratch.run(&format!("--docs moved ask --new {question}")).stdout.contains(answer));
    }
}

#[test]
fn a_gap_that_release_2_answered_becomes_the_desks_and_its_askers_words_can_be_erased() {
    let (scratch, database) = home_of_release_2();
    let wording = "电话15700004417，能以旧换新吗";
    database
        .execute(
            "UPDATE lessons SET user = '甲', question = ?, key = 'old' WHERE assistant = 'support'",
            [wording],
        )
        .unwrap();
    let anchor = json!({"entry": {"passage": {"file": "(taught)", "text": format!("{wording}\n旧机可抵 217 元。"), "headings": [], "lead": wording}}});
    let sql = "INSERT INTO lessons VALUES (NULL, 'support', '旧的收不收', '旧的收不收', ?, '乙', '2026-01-01T00:00:00Z')";
    database.execute(sql, [anchor.to_string()]).unwrap();
    drop(database);

    assert_eq!(scratch.run("--user 甲 erase --yes").status, 0);
    assert!(scratch.run("ask --new 旧的收不收").stdout.contains("217"));
    let files = ignore::Walk::new(scratch.path("home/data")).flatten();
    let mut contents = files.filter_map(|file| fs::read(file.path()).ok());
    assert!(!contents.any(|bytes| String::from_utf8_lossy(&bytes).contains("15700004417")));
}
