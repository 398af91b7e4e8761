//! `zhisao prepare`.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::arguments::Prepare;
use super::console;
use super::context::{Context, Status};
use crate::app::{Misfit, Preparer};
use crate::{files, text};

/// Room for the wordings of 100,000 entries.
const MAX_FILE_MEGABYTES: u64 = 100;
const LISTED_MISFITS: usize = 20;

pub fn run(context: &Context, options: Prepare) -> Result<Status> {
    let desk = context.app.desk()?;
    let (preparer, refresh) =
        (desk.preparer(), || console::with_progress(|progress| desk.library().refresh(progress)));
    refresh()?.warning().inspect(|warning| console::tell(warning));
    let status = match options {
        Prepare { export: Some(path), .. } => return export(context, &preparer, &path),
        Prepare { import: Some(path), .. } => import(&preparer, &path),
        Prepare { dry_run, .. } => write(context, &preparer, dry_run),
    };
    refresh()?;
    status
}

fn write(context: &Context, preparer: &Preparer, is_dry_run: bool) -> Result<Status> {
    let plan = preparer.plan()?;
    if plan.entry_count() == 0 {
        return console::line(&t!("prepare.nothing")).map(|()| Status::Done);
    }
    let (entries, requests) = (plan.entry_count(), plan.request_count());
    console::line(&t!("prepare.plan", entries = entries, requests = requests))?;
    if is_dry_run {
        return Ok(Status::Done);
    }
    let chat = context.app.chosen_chat()?.with_context(|| t!("prepare.no_model"))?;
    console::line(&t!("prepare.asking", model = chat.model.name))?;
    let count = console::with_progress(|progress| preparer.write(&plan, &chat, progress))?;
    console::line(&t!("prepare.done", count = count))?;
    if count < entries {
        console::tell(&t!("prepare.left", count = entries - count));
        return Ok(Status::Lacking);
    }
    Ok(Status::Done)
}

fn import(preparer: &Preparer, path: &Path) -> Result<Status> {
    let read = || preparer.import(&text::decode(&files::read_at_most(path, MAX_FILE_MEGABYTES)?));
    let (count, misfits) = read().with_context(|| t!("file.unreadable", path = path.display()))?;
    for Misfit { line, phrase, holder_count } in misfits.iter().take(LISTED_MISFITS) {
        let phrase = text::excerpt(&text::one_line(phrase), 30);
        console::tell(&t!("prepare.misfit", line = line, phrase = phrase, count = holder_count));
    }
    if misfits.len() > LISTED_MISFITS {
        console::tell(&t!("prepare.more_misfits", count = misfits.len() - LISTED_MISFITS));
    }
    console::line(&t!("prepare.done", count = count)).map(|()| Status::Done)
}

fn export(context: &Context, preparer: &Preparer, path: &Path) -> Result<Status> {
    let is_jsonl = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl"));
    ensure!(is_jsonl, t!("prepare.needs_jsonl"));
    context.check_output(path)?;
    let jsonl = preparer.export()?;
    ensure!(!jsonl.is_empty(), t!("prepare.none_yet"));
    files::replace(path, jsonl.as_bytes())?;
    console::line(&t!("export.saved", path = path.display())).map(|()| Status::Done)
}
