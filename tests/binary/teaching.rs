//! `teach`, `gaps` and `stats`.

use serde_json::json;

use crate::Scratch;

fn answer_to(scratch: &Scratch, flags: &str, message: &str) -> Option<String> {
    let output = scratch
        .pipe(&format!("ask --jsonl --new {flags}"), &json!({"message": message}).to_string());
    output.json()["answer"].as_str().map(str::to_owned)
}

#[test]
fn a_taught_answer_is_replaced_outlives_the_index_and_stays_with_its_desk() {
    let scratch = Scratch::new();
    scratch.run("teach 周末上班吗 --answer 不上班。");
    scratch.run("teach 周末上班吗？ --answer 周六上班。");
    std::fs::remove_dir_all(scratch.path("home/data/indexes")).unwrap();
    assert_eq!(answer_to(&scratch, "", "周末上班吗").as_deref(), Some("周六上班。"));
    assert_eq!(answer_to(&scratch, "--assistant study", "周末上班吗"), None);

    scratch.run("teach --export 导出/已教.csv");
    assert_eq!(answer_to(&scratch, "--docs 导出", "周末上班吗").as_deref(), Some("周六上班。"));
    scratch.run("teach --forget 周末上班吗");
    assert_eq!(answer_to(&scratch, "", "周末上班吗"), None);
}

#[test]
fn a_taught_wording_needs_one_entry_and_follows_its_edits() {
    let scratch = Scratch::new();
    let several = scratch.run("teach 烫手 --source 更换一次");
    assert!(several.status == 2 && several.stderr.contains("手册.md:9"), "{}", several.stderr);
    assert_eq!(scratch.run("teach 烫手 --source 等它冷却").status, 0);
    scratch.write(
        "home/corpus/support/手册.md",
        include_str!("../manual.md").replace("半小时", "一小时"),
    );
    assert_eq!(answer_to(&scratch, "", "烫手").as_deref(), Some("停机一小时，等它冷却。"));
}

#[test]
fn a_gap_closes_when_the_documents_answer_it_and_stats_count_what_happened() {
    let scratch = Scratch::new();
    for message in ["附近哪里可以停车", "附近哪里可以停车", "滤网多久更换", "谢谢"]
    {
        answer_to(&scratch, "", message);
    }
    assert_eq!(scratch.run("gaps --json").json()[0]["count"], 2);
    let stats = scratch.run("stats --json").json();
    assert_eq!(json!([stats["questions"], stats["answered"], stats["declined"]]), json!([3, 1, 2]));
    scratch.write("home/corpus/support/停车.md", "## 附近哪里可以停车？\n\n北门有停车场。");
    assert_eq!(scratch.run("gaps --json").json(), json!([]));
}
