use std::fs;

use std::sync::Arc;

use super::*;
use crate::answer::{Findings, Searcher};
use crate::audience::Viewer;
use crate::files;
use crate::models::Models;
use crate::passage::{Confidence, Passage};
use crate::settings::Assistant;
use crate::testing::{Home, MANUAL, no_notices, real_models, unloaded_models, with_notices};

const FOLDER: &str = "corpus/support";

fn open(home: &Home, models: Arc<Models>) -> Arc<Library> {
    let settings = Arc::new(home.settings());
    Library::open(&settings, &settings.assistant, models).unwrap()
}

fn search(snapshot: &Snapshot, request: &Request) -> anyhow::Result<Findings> {
    let settings = Home::new().settings();
    Searcher::load(&settings, &settings.assistant)?.search(snapshot, request)
}

fn without_models(home: &Home) -> Arc<Library> {
    open(home, unloaded_models(home.settings()))
}

fn home_with_manual() -> Home {
    let home = Home::new();
    home.write(&format!("{FOLDER}/手册.md"), MANUAL);
    home
}

/// Returns how many texts were embedded.
fn sync(library: &Arc<Library>) -> usize {
    let inventory = library.sync(IfBusy::Wait, &no_notices).unwrap().unwrap();
    inventory.embedded_count + library.catch_up_vectors(IfBusy::Wait, &no_notices).unwrap()
}

fn best(library: &Arc<Library>, question: &str) -> (String, Confidence) {
    let findings =
        search(&library.snapshot(Viewer::Staff).unwrap(), &Request::new(question)).unwrap();
    (
        findings.hits.first().map(|hit| hit.passage.title().to_owned()).unwrap_or_default(),
        findings.confidence,
    )
}

#[test]
fn chinese_is_found_as_people_type_it() {
    let home = home_with_manual();
    let library = open(&home, real_models());
    sync(&library);
    let cases = [
        ("濾網多久換一次", "滤网多久更换一次？"),
        ("虑网几天一换", "滤网多久更换一次？"),
        ("How should I store the battery?", "电池怎样长期存放？"),
        ("屏幕上是ｅ－０７", "E07 主刷被缠住"),
        ("E70", "E70 风机过热"),
        ("text:(充电 AND \"无法^", "无法充电怎么办？"),
    ];
    for (question, title) in cases {
        assert_eq!(best(&library, question).0, title, "{question}");
    }
}

#[test]
fn confidence_tells_an_answer_from_a_near_miss_and_from_nothing() {
    let home = home_with_manual();
    for library in [without_models(&home), open(&home, real_models())] {
        sync(&library);
        assert_eq!(best(&library, "边刷多久更换").1, Confidence::Found);
        assert_ne!(best(&library, "E08 主刷被缠住").1, Confidence::Found);
        assert_eq!(best(&library, "唐朝的首都在哪里").1, Confidence::None);
    }
}

#[test]
fn an_error_code_alone_is_found_and_another_question_about_it_is_not() {
    let home = home_with_manual();
    let library = open(&home, real_models());
    sync(&library);
    for question in ["报 E70 是什么意思", "what does error E-70 mean?"] {
        assert_eq!(best(&library, question), ("E70 风机过热".to_owned(), Confidence::Found));
    }
    assert_ne!(best(&library, "E70 维修要花多少钱").1, Confidence::Found);
}

#[test]
fn a_column_without_its_row_and_a_wording_with_its_word_swapped_are_only_offered() {
    let home = Home::new();
    home.write(&format!("{FOLDER}/器材.csv"), "器材,押金\n帐篷,200元\n睡袋,50元\n");
    home.write(&format!("{FOLDER}/须知.md"), "## 怎么开启头灯？\n\n长按顶部的按钮。\n");
    for library in [without_models(&home), open(&home, real_models())] {
        sync(&library);
        for question in ["押金", "怎么拆卸头灯"] {
            assert_eq!(best(&library, question).1, Confidence::Uncertain, "{question}");
        }
        assert_eq!(best(&library, "睡袋押金").1, Confidence::Found);
    }
}

#[test]
fn a_bare_topic_that_the_documents_mention_is_not_called_missing() {
    let home = home_with_manual();
    for library in [without_models(&home), open(&home, real_models())] {
        sync(&library);
        assert_eq!(best(&library, "更换").1, Confidence::Uncertain);
    }
}

#[test]
fn an_english_passage_is_not_blamed_for_lacking_chinese_words() {
    let home = Home::new();
    home.write(
        &format!("{FOLDER}/manual.md"),
        "## Battery\n\nThe battery takes four hours to charge fully.\n\n\
         ## Filter\n\nReplace the filter every three months.\n",
    );
    let library = open(&home, real_models());
    sync(&library);
    assert_eq!(best(&library, "电池充满电需要几个小时"), ("Battery".to_owned(), Confidence::Found));
    assert_eq!(best(&library, "唐朝的首都在哪里").1, Confidence::None);
}

#[test]
fn only_changed_passages_are_embedded_again() {
    let home = home_with_manual();
    let library = open(&home, real_models());
    assert_eq!([sync(&library), sync(&library)], [16, 0]);
    home.write(&format!("{FOLDER}/副本.md"), MANUAL);
    assert_eq!(sync(&library), 0);
    fs::remove_file(home.path(&format!("{FOLDER}/副本.md"))).unwrap();
    home.write(&format!("{FOLDER}/手册.md"), format!("\n\n{}", MANUAL.replace("120", "150")));
    assert_eq!(sync(&library), 1);
    let passage = &search(&library.snapshot(Viewer::Staff).unwrap(), &Request::new("滤网多久换"))
        .unwrap()
        .hits[0]
        .passage;
    assert_eq!(
        (passage.place.line, passage.body()),
        (Some(7), "滤网每 150 天更换一次，每周轻拍除尘。")
    );
}

#[test]
fn any_run_of_changes_and_damage_ends_equal_to_a_fresh_index() {
    let entries: Vec<&str> = MANUAL.split("### ").skip(1).collect();
    let ranking = |library: &Arc<Library>, method| -> (Vec<Passage>, Vec<f32>) {
        let mut hits = search(
            &library.snapshot(Viewer::Staff).unwrap(),
            &Request { method, k: Some(50), ..Request::new("充电更换主刷清扫冷却") },
        )
        .unwrap()
        .hits;
        // Copies of one entry score so nearly alike that rounding decides their order.
        hits.sort_by_key(|hit| (hit.passage.file.clone(), hit.passage.place.line));
        hits.into_iter().map(|hit| (hit.passage, hit.score)).unzip()
    };
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let home = home_with_manual();
        for _ in 0..12 {
            let library = open(&home, real_models());
            let [name, other] = [(); 2].map(|()| format!("{FOLDER}/{}.md", random.u8(..4)));
            match random.u8(..8) {
                0 => _ = fs::remove_file(home.path(&name)),
                1 => _ = fs::rename(home.path(&name), home.path(&other)),
                2 => _ = fs::remove_dir_all(library.index.keyword_folder()),
                3 => {
                    files::remove_entries(&library.index.folder, |name| name.ends_with(".usearch"))
                }
                _ => {
                    _ = home.write(
                        &name,
                        (0..3)
                            .map(|_| format!("### {}", random.choice(&entries).unwrap()))
                            .collect::<String>(),
                    )
                }
            }
            // As if killed before or between the two steps, now and then.
            match random.u8(..4) {
                0 => {}
                1 => _ = library.sync(IfBusy::Wait, &no_notices).unwrap(),
                _ => _ = sync(&library),
            }
        }
        let kept = open(&home, real_models());
        let mut elsewhere = home.settings();
        elsewhere.folders.data = home.path("fresh");
        let fresh =
            Library::open(&Arc::new(elsewhere), &home.settings().assistant, real_models()).unwrap();
        sync(&kept);
        sync(&fresh);
        for method in [Method::Keyword, Method::Vector] {
            let (kept, fresh) = (ranking(&kept, method), ranking(&fresh, method));
            assert_eq!(kept.0, fresh.0, "seed {seed}");
            assert!(kept.1.iter().zip(&fresh.1).all(|(a, b)| (a - b).abs() < 0.02), "seed {seed}");
        }
    }
}

#[test]
fn ignored_files_are_left_out_and_unreadable_ones_are_named() {
    let home = home_with_manual();
    for (name, contents) in [
        (".gitignore", "draft*"),
        ("draft.md", "草稿"),
        ("old.rtf", "x"),
        ("image.txt", "\0\0\0\0"),
    ] {
        home.write(&format!("{FOLDER}/{name}"), contents);
    }
    let inventory = without_models(&home).sync(IfBusy::Wait, &no_notices).unwrap().unwrap();
    let skipped: Vec<_> =
        inventory.skipped.into_iter().map(|skipped| (skipped.file, skipped.reason)).collect();
    assert_eq!(
        skipped,
        [
            ("image.txt".into(), t!("document.binary")),
            ("old.rtf".into(), t!("document.unsupported"))
        ]
    );
    assert_eq!(inventory.passage_count, 8);
}

#[test]
fn a_forgotten_failure_is_parsed_again_and_the_rest_is_kept() {
    let home = home_with_manual();
    home.write(&format!("{FOLDER}/image.txt"), "\0\0\0\0");
    let library = without_models(&home);
    let failures_and_passages = || {
        let store = library.index.store().unwrap();
        (store.problems().unwrap().len(), store.passage_count().unwrap())
    };
    sync(&library);
    library.forget_failures(&no_notices).unwrap();
    assert_eq!(failures_and_passages(), (1, 8));
    sync(&library);
    assert_eq!(failures_and_passages(), (1, 8));
}

#[test]
fn a_search_can_be_limited_to_some_files() {
    let home = home_with_manual();
    home.write(&format!("{FOLDER}/notes/价格.TXT"), "滤网每个 39 元。");
    let library = open(&home, real_models());
    sync(&library);
    let hits = search(
        &library.snapshot(Viewer::Staff).unwrap(),
        &Request { files: Some("*.txt".into()), ..Request::new("滤网多久换") },
    )
    .unwrap()
    .hits;
    assert_eq!(
        hits.iter().map(|hit| hit.passage.citation()).collect::<Vec<_>>(),
        ["notes/价格.TXT:1"]
    );
}

#[test]
fn a_second_copy_searches_while_the_first_one_writes() {
    let home = home_with_manual();
    let (first, second) = (without_models(&home), without_models(&home));
    sync(&first);
    home.write(&format!("{FOLDER}/新.md"), "新内容");
    let meanwhile = |_| {
        let (inventory, notices) =
            with_notices(|progress| second.sync(IfBusy::Proceed, progress).unwrap());
        assert_eq!((inventory.is_none(), notices), (true, vec![t!("index.busy")]));
        assert_eq!(best(&second, "E07").0, "E07 主刷被缠住");
    };
    first.sync(IfBusy::Wait, &meanwhile).unwrap();
    assert_eq!(best(&second, "新内容").0, "新内容");
}

#[test]
fn new_sizes_or_a_ruined_index_rebuild_with_a_notice() {
    let home = home_with_manual();
    let folder = without_models(&home).index.folder.clone();
    sync(&without_models(&home));
    for (path, contents) in [
        (home.path("config/retrieval.yaml"), "passage_chars: 200"),
        (folder.join("index.db"), &"ruined".repeat(999)),
    ] {
        files::replace(&path, contents.as_bytes()).unwrap();
        let library = without_models(&home);
        let (_, notices) = with_notices(|progress| library.sync(IfBusy::Wait, progress).unwrap());
        assert_eq!(
            (notices, best(&library, "E07").0),
            (vec![t!("index.rebuilding")], "E07 主刷被缠住".into())
        );
    }
}

#[test]
fn another_folder_gets_another_index() {
    let home = home_with_manual();
    sync(&without_models(&home));
    let settings = Arc::new(home.settings());
    let corpus = home.write("other/support/a.txt", "别的").parent().unwrap().to_owned();
    let other = Library::open(
        &settings,
        &Assistant { corpus, ..settings.assistant.clone() },
        unloaded_models(home.settings()),
    );
    sync(&other.unwrap());
    assert_eq!(best(&without_models(&home), "E07").0, "E07 主刷被缠住");
}

#[test]
fn an_unreadable_file_keeps_its_entries_only_while_the_rules_stay_the_same() {
    let home = home_with_manual();
    let count = || {
        let inventory = without_models(&home).sync(IfBusy::Wait, &|_| {});
        inventory.unwrap().unwrap().passage_count
    };
    assert_eq!(count(), 8);
    let file = fs::File::options().write(true).open(home.path(&format!("{FOLDER}/手册.md")));
    file.unwrap().set_len(1 << 31).unwrap();
    assert_eq!(count(), 8);
    home.write("config/assistants/support.yaml", "corrections: {columns: {private: [手记]}}");
    assert_eq!(count(), 0);
}

#[test]
fn a_snapshot_sees_nothing_of_a_later_sync_and_none_sees_half_of_one() {
    let home = home_with_manual();
    let library = open(&home, real_models());
    sync(&library);
    let answer = |snapshot: &Snapshot| {
        let hit = search(snapshot, &Request::new("滤网多久换")).unwrap().hits.remove(0);
        (hit.passage.text.contains("150"), hit.stages.vector.is_some())
    };
    let (before, seen) =
        (library.snapshot(Viewer::Staff).unwrap(), std::sync::Mutex::new(Vec::new()));
    home.write(&format!("{FOLDER}/手册.md"), MANUAL.replace("120", "150"));
    let meanwhile =
        |_| seen.lock().unwrap().push(answer(&library.snapshot(Viewer::Staff).unwrap()));
    library.sync(IfBusy::Wait, &meanwhile).unwrap();
    // Once as the file is read, and once as its new sentence is embedded.
    assert_eq!(*seen.lock().unwrap(), [(false, true); 2]);
    assert_eq!(
        [&before, &library.snapshot(Viewer::Staff).unwrap()].map(answer),
        [(false, true), (true, true)]
    );
}

#[test]
fn a_sync_that_is_killed_as_it_publishes_leaves_the_old_state_whole() {
    let home = home_with_manual();
    let library = without_models(&home);
    sync(&library);
    let store = library.index.store().unwrap();
    let killed = store.transaction(|| {
        store.remove_file("手册.md")?;
        keyword::bring_up_to_date(&library.index.keyword_folder(), &store, "never committed")?;
        Err::<(), _>(anyhow::anyhow!("killed"))
    });
    assert!(killed.is_err());
    assert_eq!(best(&without_models(&home), "E07").0, "E07 主刷被缠住");
}

#[test]
fn a_file_that_is_half_saved_keeps_its_entries_and_one_that_was_away_its_vectors() {
    let home = home_with_manual();
    let (library, name) = (open(&home, real_models()), format!("{FOLDER}/手册.md"));
    sync(&library);
    home.write(&name, "");
    let inventory = library.sync(IfBusy::Wait, &no_notices).unwrap().unwrap();
    assert_eq!((inventory.passage_count, inventory.is_provisional), (8, true));
    fs::remove_file(home.path(&name)).unwrap();
    sync(&library);
    home.write(&name, MANUAL);
    assert_eq!((sync(&library), best(&library, "E07").0.as_str()), (0, "E07 主刷被缠住"));
}

#[cfg(unix)]
#[test]
fn the_watcher_follows_a_folder_that_is_swapped() {
    let home = home_with_manual();
    let mut watcher = Watcher::new(&home.path(FOLDER));
    watcher.follow().unwrap();
    fs::rename(home.path("corpus"), home.path("old")).unwrap();
    home.write(&format!("{FOLDER}/a.md"), "甲");
    assert!(watcher.has_changed(std::time::Duration::ZERO));
    watcher.follow().unwrap();
    assert!(!watcher.has_changed(std::time::Duration::ZERO));
    home.write(&format!("{FOLDER}/a.md"), "乙");
    assert!(watcher.has_changed(std::time::Duration::from_secs(60)));
}
