//! The keys that have moved or changed their meaning since release 2.

use anyhow::{Result, bail};

use super::copies;
use super::edits::Edits;
use crate::settings::resources;
use crate::text::yaml::{self, Value};

const GENERAL: &str = "config/settings.yaml";
const RETRIEVAL: &str = "config/retrieval.yaml";
const PROVIDERS: &str = "config/providers.yaml";
const REPORT_RULES: &str = "config/report.yaml";
const SUPPORT: &str = "config/assistants/support.yaml";
const DIALOGUE_WORDS: &str = "config/words/dialogue.yaml";

/// Each old threshold, with its default.
const DEFAULT_EVIDENCE: [(&str, f64); 2] = [("found", -0.7), ("none", -9.0)];
/// At a small desk, evidence was this many times the log-odds, counted from the default `found`.
const EVIDENCE_PER_LOG_ODDS: f64 = 5.474;

/// A folder's `zhisao.yaml` is never written, so its owner is told what to write.
pub fn refuse_old_keys(source: &str) -> Result<()> {
    if let Some(old) = yaml::parse::<Value>(source)?.get("confidence") {
        let pairs: Vec<String> =
            probabilities(old).iter().map(|(key, value)| format!("{key}: {value}")).collect();
        bail!(t!("config.old_confidence", line = format!("thresholds: {{{}}}", pairs.join(", "))));
    }
    Ok(())
}

/// `confidence` held evidence. `thresholds` holds probabilities, and no hosted reranker has its own.
pub fn convert_thresholds(edits: &mut Edits) -> Result<()> {
    let (mut providers, mut retrieval) = (edits.yaml(PROVIDERS), edits.yaml(RETRIEVAL));
    let in_use = retrieval["reranking"]["provider"].clone();
    let presets = providers.as_mapping_mut().into_iter().flatten();
    let taken: Vec<(bool, Value)> = presets
        .filter_map(|(name, preset)| {
            Some((*name == in_use, take(preset.get_mut("reranking")?, "confidence")?))
        })
        .collect();
    if !taken.is_empty() {
        edits.set_yaml(PROVIDERS, &providers)?;
    }
    if let Some((_, old)) = taken.into_iter().find(|(is_in_use, old)| *is_in_use && !old.is_null())
    {
        retrieval["confidence"] = old;
        edits.set_yaml(RETRIEVAL, &retrieval)?;
    }
    for name in assistant_files(edits).into_iter().chain([RETRIEVAL.to_owned()]) {
        let mut file = edits.yaml(&name);
        let Some(old) = take(&mut file, "confidence") else { continue };
        for (key, probability) in probabilities(&old) {
            file["thresholds"][key] = probability.into();
        }
        edits.set_yaml(&name, &file)?;
    }
    Ok(())
}

/// The thresholds that were not at their defaults.
fn probabilities(evidence: &Value) -> Vec<(&'static str, f64)> {
    let converted = |(key, default): (&'static str, f64)| {
        let old = evidence[key]
            .as_f64()
            .or_else(|| evidence[key].as_str()?.trim().parse().ok())
            .filter(|old| *old != default)?;
        let log_odds = (old - DEFAULT_EVIDENCE[0].1) / EVIDENCE_PER_LOG_ODDS;
        Some((key, (100.0 / (1.0 + (-log_odds).exp())).round() / 100.0))
    };
    DEFAULT_EVIDENCE.into_iter().filter_map(converted).collect()
}

pub fn has_old_report_settings(edits: &Edits) -> bool {
    edits.text(REPORT_RULES).is_some() || edits.yaml(GENERAL).get("records").is_some()
}

/// `config/report.yaml` applied to each assistant that had neither records nor rules of its own. Its
/// bundled rules are now the support assistant's.
pub fn give_report_rules_to_assistants(edits: &mut Edits) -> Result<()> {
    let (edited, bundled) = (
        edits.yaml(REPORT_RULES),
        yaml::parse::<Value>(copies::versions_of(REPORT_RULES).next().unwrap_or_default())?,
    );
    let general: Value = edits.resources.yaml("config/records.yaml").unwrap_or_default();
    let pairs = |rules: &Value| rules.as_mapping().cloned().unwrap_or_default();
    for name in
        readers_of_records(edits).into_iter().filter(|name| name.starts_with("config/assistants/"))
    {
        let mut file = edits.yaml(&name);
        let own = file["report"]["rules"].clone();
        let stood_alone = !own.is_null() || !file["records"].is_null();
        let mut rules = match (name == SUPPORT, stood_alone) {
            (true, true) => {
                pairs(&bundled).keys().map(|key| (key.clone(), general[key].clone())).collect()
            }
            (false, false) => pairs(&bundled),
            (true, false) => Default::default(),
            (false, true) => continue,
        };
        rules.extend(pairs(if stood_alone { &own } else { &edited }));
        if !rules.is_empty() {
            file["report"]["rules"] = rules.into();
            edits.set_yaml(&name, &file)?;
        }
    }
    if edited.is_mapping() {
        edits.set_text(REPORT_RULES, None);
    }
    Ok(())
}

/// `records` in the general settings served each assistant that had none of its own.
pub fn move_records(edits: &mut Edits) -> Result<()> {
    let mut general = edits.yaml(GENERAL);
    let Some(records) = take(&mut general, "records") else { return Ok(()) };
    for name in readers_of_records(edits).into_iter().filter(|_| !records.is_null()) {
        let mut file = edits.yaml(&name);
        if file["records"].is_null() {
            file["records"] = records.clone();
            edits.set_yaml(&name, &file)?;
        }
    }
    edits.set_yaml(GENERAL, &general)
}

/// The lists of denials are now one group, and those that part two questions are the dialogue's.
pub fn move_word_lists(edits: &mut Edits) -> Result<()> {
    const ANSWER_WORDS: &str = "config/words/answer.yaml";
    let (mut dialogue, mut answer) = (edits.yaml(DIALOGUE_WORDS), edits.yaml(ANSWER_WORDS));
    let before = (dialogue.clone(), answer.clone());
    for (old, new) in [("denial", "words"), ("denies_list", "of_list"), ("no_denial", "unless")] {
        take(&mut dialogue, old).into_iter().for_each(|list| dialogue["denials"][new] = list);
    }
    for key in ["joins", "asks"] {
        take(&mut answer, key).into_iter().for_each(|list| dialogue[key] = list);
    }
    if dialogue != before.0 {
        edits.set_yaml(DIALOGUE_WORDS, &dialogue)?;
    }
    if answer != before.1 {
        edits.set_yaml(ANSWER_WORDS, &answer)?;
    }
    Ok(())
}

/// `cleaning` was a second name for a report's `metrics`.
pub fn rename_template_value(edits: &mut Edits) {
    for name in ["report.zh", "report.en", "figures.zh", "figures.en"]
        .map(|stem| format!("assets/templates/{stem}.md"))
    {
        let Some(old) = edits.text(&name) else { continue };
        // Within a tag, and outside its strings.
        let renamed = |tag: &regex::Captures| {
            let word = |found: &regex::Captures| {
                if &found[0] == "cleaning" { "metrics".to_owned() } else { found[0].to_owned() }
            };
            regex!(r#""[^"]*"|'[^']*'|\bcleaning\b"#).replace_all(&tag[0], word).into_owned()
        };
        let new = regex!(r"(?s)\{\{.*?\}\}|\{%.*?%\}").replace_all(&old, renamed);
        if new != old {
            edits.set_text(&name, Some(new.into_owned()));
        }
    }
}

fn assistant_files(edits: &Edits) -> Vec<String> {
    let names = edits.resources.yaml_names("config/assistants").into_iter();
    names
        .map(|name| format!("config/assistants/{name}.yaml"))
        .chain(["config/desk.yaml".to_owned()])
        .collect()
}

/// The files of the assistants that list the tool which fetches a record.
fn readers_of_records(edits: &Edits) -> Vec<String> {
    let reads_records = |name: &String| {
        let bundled = resources::bundled_text(name)
            .and_then(|text| yaml::parse::<Value>(text).ok())
            .unwrap_or_default();
        let own = edits.yaml(name);
        own["tools"]
            .as_sequence()
            .or(bundled["tools"].as_sequence())
            .is_some_and(|tools| tools.contains(&"fetch_external_data".into()))
    };
    assistant_files(edits).into_iter().filter(reads_records).collect()
}

fn take(file: &mut Value, key: &str) -> Option<Value> {
    file.as_mapping_mut()?.shift_remove(key)
}
