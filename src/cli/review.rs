//! `zhisao gaps` and `zhisao stats`.

use anyhow::Result;

use super::console;
use super::context::{Context, Status};
use crate::app::{IfBusy, Method};
use crate::text;

pub fn gaps(context: &Context, as_json: bool) -> Result<Status> {
    let desk = context.app.desk()?;
    let groups = console::with_progress(|progress| {
        if desk.teacher().has_gaps()? {
            desk.library().make_ready(Method::Rerank, IfBusy::Proceed, progress)?;
        }
        desk.teacher().gaps(progress)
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
        let lines: Vec<String> =
            group.questions.iter().cloned().chain([kinds]).chain(picks).collect();
        console::line(&format!("{:>4}  {}", group.count, lines.join("\n      ")))?;
    }
    Ok(if groups.is_empty() { Status::Lacking } else { Status::Done })
}

pub fn stats(context: &Context, days: u16, as_json: bool) -> Result<Status> {
    let stats = context.app.desk()?.teacher().stats(days)?;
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
