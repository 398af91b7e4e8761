//! `zhisao gaps`, `zhisao import` and `zhisao stats`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::console;
use super::context::{Context, Status};
use crate::app::{Draft, IfBusy, Method};
use crate::text;

pub fn gaps(context: &Context, as_json: bool) -> Result<Status> {
    let desk = context.app.desk()?;
    let groups = console::with_progress(|progress| {
        if desk.backlog().has_gaps()? {
            desk.library().make_ready(Method::Rerank, IfBusy::Proceed, progress)?;
        }
        desk.backlog().gaps(progress)
    })?;
    if as_json {
        console::json(&groups)?;
    } else if groups.is_empty() {
        console::tell(&t!("gaps.empty"));
    }
    for group in groups.iter().filter(|_| !as_json) {
        let kinds = t!(
            "gaps.kinds",
            none = group.none,
            uncertain = group.uncertain,
            disliked = group.disliked
        );
        let picks = group.suggested.iter().map(|passage| {
            t!(
                "gaps.suggested",
                source = passage.citation(),
                title = text::excerpt(passage.title(), 40)
            )
        });
        let lines: Vec<String> = group.wordings().into_iter().chain([kinds]).chain(picks).collect();
        console::line(&format!("{:>4}  {}", group.count, lines.join("\n      ")))?;
    }
    Ok(if groups.is_empty() { Status::Lacking } else { Status::Done })
}

pub fn import(context: &Context, file: &Path, as_json: bool) -> Result<Status> {
    let drafts = context.app.desk()?.backlog().import(file)?;
    if as_json {
        console::json(&json!({"drafts": drafts}))?;
    }
    for Draft { question, answer, count, .. } in drafts.iter().filter(|_| !as_json) {
        console::line(&format!("{count:>4}  {question}\n      {}", text::one_line(answer)))?;
    }
    console::tell(&t!("import.done", count = drafts.len()));
    Ok(Status::Done)
}

pub fn stats(context: &Context, days: u16, as_json: bool) -> Result<Status> {
    let stats = context.app.desk()?.stats(days)?;
    if as_json {
        console::json(&stats)?;
    } else {
        let sections = stats.sections().into_iter().filter(|(_, chart)| !chart.is_empty());
        console::line(
            &sections
                .map(|(heading, chart)| format!("{heading}\n{chart}"))
                .collect::<Vec<_>>()
                .join("\n\n"),
        )?;
    }
    Ok(Status::Done)
}
