use std::fs;

use super::copies::versions_of;
use crate::settings::Thresholds;
use crate::testing::Home;
use crate::text::yaml::Value;

/// Writes release 2's copy of a file, with one edit.
fn copy(home: &Home, name: &str, old: &str, new: &str) -> String {
    let original = versions_of(name).next().unwrap();
    assert!(original.contains(old), "{old}");
    let edited = original.replacen(old, new, 1);
    home.write(name, &edited);
    edited
}

#[test]
fn an_unedited_copy_is_set_aside_whatever_its_line_ends() {
    let (home, names) =
        (Home::new(), ["prompts/service.txt", "config/words/dialogue.yaml", "config/report.yaml"]);
    names.iter().for_each(|name| {
        _ = home.write(name, versions_of(name).last().unwrap().replace('\n', "\r\n"))
    });
    assert_eq!([home.settings().notices.len(), home.settings().notices.len()], [1, 0]);
    assert!(
        names.iter().all(
            |name| !home.path(name).exists() && home.path("before-upgrade").join(name).exists()
        )
    );
    assert!(!home.path("config/assistants").exists());
}

#[test]
fn an_edited_word_list_keeps_its_edits_and_gains_later_words() {
    let (home, name) = (Home::new(), "config/words/dialogue.yaml");
    let edited = copy(&home, name, "goodbye: [再见, ", "goodbye: [回见, ");
    let words: Value = home.settings().resources.yaml(name).unwrap();
    let has = |list: &str, word: &str| {
        words[list].as_sequence().unwrap().iter().any(|item| item.as_str().unwrap().contains(word))
    };
    assert_eq!(
        [
            has("goodbye", "回见"),
            has("goodbye", "再见"),
            has("goodbye", "拜拜"),
            has("no_danger", "中毒")
        ],
        [true, false, true, true]
    );
    assert_eq!(fs::read_to_string(home.path("before-upgrade").join(name)).unwrap(), edited);
}

#[test]
fn thresholds_become_probabilities() {
    let home = Home::new();
    copy(&home, "config/retrieval.yaml", "found: -0.7", "found: 4.8");
    home.write("config/assistants/support.yaml", "confidence: {found: 100, none: -0.7}");
    let settings = home.settings();
    assert_eq!(settings.retrieval.thresholds, Thresholds { found: Some(0.73), none: None });
    assert_eq!(settings.assistant.thresholds, Thresholds { found: Some(1.0), none: Some(0.5) });

    let file = home.write("docs/zhisao.yaml", "confidence: {found: 4.8, none: -9}");
    let error = settings.folder_assistant(&home.path("docs")).unwrap_err();
    assert!(format!("{error:#}").contains("thresholds: {found: 0.73}"), "{error:#}");
    assert_eq!(fs::read_to_string(file).unwrap(), "confidence: {found: 4.8, none: -9}");
}

#[test]
fn general_records_and_report_rules_go_to_the_assistants_that_used_them() {
    let home = Home::new();
    copy(&home, "config/settings.yaml", "records:", "records: mine.csv");
    copy(
        &home,
        "config/report.yaml",
        "routine_search: 日常保养要做哪些事",
        "routine_search: 怎么养护",
    );
    home.write(
        "config/assistants/other.yaml",
        "{title: a, introduction: b, corpus: c, tools: [rag_summarize, fetch_external_data]}",
    );
    let settings = home.settings();
    for name in ["support", "other"] {
        let assistant = settings.assistant_named(name).unwrap();
        assert_eq!(settings.records_of(&assistant), Some(home.path("mine.csv")));
        let rules = assistant.report.rules.unwrap();
        assert_eq!(
            (rules["routine_search"].as_str(), &rules["problems"][0]["below"]),
            (Some("怎么养护"), &85.into())
        );
    }
    assert_eq!(settings.records_of(&settings.assistant_named("study").unwrap()), None);
}

#[test]
fn a_template_keeps_its_prose_and_a_new_home_is_not_written() {
    let home = Home::new();
    home.write("config/assistants/support.yaml", "records: mine.csv");
    assert!(home.settings().notices.is_empty() && !home.path("config/.release").exists());
    let file = home.write(
        "assets/templates/report.en.md",
        "cleaning {% if cleaning %}{{ 'cleaning' }}{% endif %}",
    );
    home.settings();
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        "cleaning {% if metrics %}{{ 'cleaning' }}{% endif %}"
    );
}
