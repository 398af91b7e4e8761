//! `zhisao index` and `zhisao show`.

use std::path::Path;

use anyhow::Result;

use super::console;
use super::context::{Context, Status};
use crate::text::locale;

pub fn index(context: &Context) -> Result<Status> {
    let library = context.app.library()?;
    let (inventory, embedded) = console::with_progress(|progress| library.reindex(progress))?;
    inventory.skipped.iter().for_each(|skipped| console::tell(&skipped.describe()));
    console::line(&t!(
        "index.summary",
        files = inventory.file_count,
        passages = inventory.passage_count,
        embedded = embedded?
    ))?;
    for (reason, count) in library.left_out(&inventory.skipped)? {
        console::line(&t!("index.left_out", count = count, reason = reason))?;
    }
    inventory.omissions.iter().try_for_each(|omission| console::line(omission))?;
    inventory.restrictions.iter().try_for_each(|file| console::line(&file.with_remedy()))?;
    inventory
        .unmatched_paths
        .iter()
        .for_each(|path| console::tell(&t!("index.no_such_path", path = path)));
    Ok(if inventory.skipped.is_empty() && inventory.unmatched_paths.is_empty() {
        Status::Done
    } else {
        Status::Lacking
    })
}

pub fn show(context: &Context, file: &Path) -> Result<Status> {
    let contents = context.app.library()?.read_file(file)?;
    let viewer = context.viewer();
    for (number, entry) in
        (1..).zip(contents.entries.iter().filter_map(|entry| entry.clone().seen_by(&viewer)))
    {
        let passage = &entry.passage;
        let mut lines = vec![format!("[{number}] {}", passage.citation())];
        lines.extend(
            (!passage.headings.is_empty()).then(|| format!("({})", passage.headings.join(" > "))),
        );
        lines.extend(
            passage
                .restriction
                .filter(|own| own.is_staff_only())
                .map(|_| format!("⚠ {}", t!("turn.staff_only"))),
        );
        lines.extend(passage.text.lines().map(str::to_owned));
        if let [_, similar @ ..] = &entry.wordings[..]
            && !similar.is_empty()
        {
            lines.push(t!("index.also_asked", wordings = locale::list(similar)));
        }
        console::line(&(lines.join("\n    ") + "\n"))?;
    }
    let (name, config) = (
        contents
            .entries
            .first()
            .map_or(file.display().to_string(), |first| first.passage.file.clone()),
        context.app.settings.assistant.corrections_file(),
    );
    let mut omissions = contents.findings.omissions(&name);
    omissions.extend(contents.findings.restriction(&name, config).map(|file| file.with_remedy()));
    let blank = contents.entries.is_empty().then(|| t!("left_out.blank"));
    omissions
        .iter()
        .chain(&contents.problem)
        .chain(&blank)
        .for_each(|remark| console::tell(remark));
    Ok(if blank.is_some() { Status::Lacking } else { Status::Done })
}
