//! The assistant that `--docs` makes of a folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::assistant::{Assistant, FOLDER_FILE, ReportSettings, SafetyRule};
use super::inferences::Inferences;
use super::resources::Resources;
use super::retrieval::Thresholds;
use super::upgrade;
use crate::text::locale::Localized;
use crate::text::yaml;
use crate::{files, text};

/// With its real path, the name of a folder's assistant.
pub const NAME_PREFIX: &str = "docs:";
const DEFAULTS_FILE: &str = "config/desk.yaml";

const MAX_OWN_MEGABYTES: u64 = 4;

/// The folder is not trusted, so no key here names a file, a server or a command.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OwnFile {
    title: Option<Localized<String>>,
    introduction: Option<Localized<String>>,
    examples: Option<Localized<Vec<String>>>,
    synonyms: Option<IndexMap<String, Vec<String>>>,
    safety: Option<Vec<SafetyRule>>,
    thresholds: Option<Thresholds>,
    contact: Option<Localized<String>>,
    corrections: Option<Inferences>,
    report: Option<ReportSettings>,
}

pub fn assistant_over(resources: &Resources, named: &Path) -> Result<Assistant> {
    let real = dunce::canonicalize(named).ok().filter(|path| path.is_dir());
    let folder = real.with_context(|| t!("corpus.missing", path = named.display()))?;
    // However its path was spelt, one folder has one name.
    let general =
        Assistant::read(resources, &format!("{NAME_PREFIX}{}", folder.display()), DEFAULTS_FILE)?;
    let own = own_file(&folder)
        .with_context(|| t!("config.invalid", path = folder.join(FOLDER_FILE).display()))?;
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
    let title = Localized::Same(text::fill(general.title.get(), &[("folder", name)]));
    Ok(Assistant {
        title: own.title.unwrap_or(title),
        introduction: own.introduction.unwrap_or(general.introduction),
        examples: own.examples.or(general.examples),
        own_synonyms: own.synonyms.unwrap_or_default(),
        safety: own.safety.into_iter().flatten().chain(general.safety).collect(),
        thresholds: own.thresholds.unwrap_or_default().or(general.thresholds),
        contact: own.contact.or(general.contact),
        corrections: own.corrections.unwrap_or(general.corrections),
        report: own.report.unwrap_or(general.report),
        corpus: folder,
        is_folder: true,
        ..general
    })
}

fn own_file(folder: &Path) -> Result<OwnFile> {
    let Ok(path) = dunce::canonicalize(folder.join(FOLDER_FILE)) else {
        return Ok(OwnFile::default());
    };
    ensure!(path.starts_with(folder) && path.is_file(), t!("document.outside"));
    let source = text::decode(&files::read_at_most(&path, MAX_OWN_MEGABYTES)?);
    upgrade::refuse_old_keys(&source)?;
    let own: OwnFile = yaml::parse(&source)?;
    own.thresholds.as_ref().map(Thresholds::validate).transpose()?;
    Ok(own)
}
