//! Interface text, looked up by key in `assets/locales`.

use std::collections::HashMap;
use std::sync::{LazyLock, RwLock};

use serde::{Deserialize, Serialize};

use crate::text::{self, yaml};

/// Looks up interface text and fills its `{placeholders}`: `t!("key", name = value)`.
macro_rules! t {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::locale::translate($key, &[$((stringify!($name), $value.to_string())),*])
    };
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Zh,
    En,
}

type Catalog = HashMap<String, String>;

// A test parses both files, so the empty fallback is never reached.
static CHINESE: LazyLock<Catalog> =
    LazyLock::new(|| yaml::parse(include_str!("../../assets/locales/zh.yaml")).unwrap_or_default());
static ENGLISH: LazyLock<Catalog> =
    LazyLock::new(|| yaml::parse(include_str!("../../assets/locales/en.yaml")).unwrap_or_default());

static CHOSEN: RwLock<Language> = RwLock::new(Language::Zh);

#[cfg(test)]
thread_local! {
    /// Lets tests in different languages run side by side.
    pub static THREAD_LANGUAGE: std::cell::Cell<Option<Language>> = const { std::cell::Cell::new(None) };
}

impl Language {
    pub fn current() -> Self {
        #[cfg(test)]
        if let Some(language) = THREAD_LANGUAGE.get() {
            return language;
        }
        CHOSEN.read().map_or(Self::Zh, |chosen| *chosen)
    }

    /// Makes this the language of the whole process. Called at start-up only.
    pub fn choose(self) {
        if let Ok(mut chosen) = CHOSEN.write() {
            *chosen = self;
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Zh => "zh",
            Self::En => "en",
        }
    }
}

pub fn translate(key: &str, values: &[(&str, String)]) -> String {
    let catalog = match Language::current() {
        Language::Zh => &CHINESE,
        Language::En => &ENGLISH,
    };
    debug_assert!(catalog.contains_key(key), "no text for {key}");
    text::fill(catalog.get(key).map_or(key, String::as_str), values)
}

/// For reading what a copy that ran in another language wrote.
pub fn in_every_language(key: &str) -> impl Iterator<Item = &'static String> {
    [&CHINESE, &ENGLISH].into_iter().filter_map(move |catalog| catalog.get(key))
}

pub fn has(key: &str) -> bool {
    CHINESE.contains_key(key)
}

/// Joins items as a list within a sentence of the interface language.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(&t!("list.separator"))
}

/// A config value that is given once, or once for each language.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Localized<T> {
    Each { zh: T, en: T },
    Same(T),
}

impl<T> Localized<T> {
    pub fn get(&self) -> &T {
        match (self, Language::current()) {
            (Self::Same(value), _)
            | (Self::Each { zh: value, .. }, Language::Zh)
            | (Self::Each { en: value, .. }, Language::En) => value,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    fn placeholders(catalog: &Catalog) -> BTreeMap<&str, BTreeSet<&str>> {
        let names = |text| regex!(r"\{\w+\}").find_iter(text).map(|m| m.as_str()).collect();
        catalog.iter().map(|(key, text)| (key.as_str(), names(text.as_str()))).collect()
    }

    #[test]
    fn both_languages_have_the_same_keys_and_placeholders() {
        assert!(!CHINESE.is_empty());
        assert_eq!(placeholders(&CHINESE), placeholders(&ENGLISH));
    }

    #[test]
    fn the_source_and_the_locale_files_name_the_same_keys() {
        let source: String = ignore::Walk::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
            .filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok())
            .collect();
        let used = regex!(r#"\bt!\(\s*"(\w+\.\w+)""#).captures_iter(&source);
        let missing: Vec<String> =
            used.map(|c| c[1].to_owned()).filter(|key| !CHINESE.contains_key(key)).collect();
        assert_eq!(missing, [""; 0]);
        // The text for a command or an intent is found by its name.
        let unused: Vec<&String> = (CHINESE.keys())
            .filter(|key| {
                !regex!(r"^(command|intent)\.").is_match(key)
                    && !source.contains(&format!("\"{key}\""))
            })
            .collect();
        assert_eq!(unused, [""; 0]);
    }
}
