//! `zhisao audit`.

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::console;
use super::context::{Context, Status};
use crate::app::{Audit, Changed, IfBusy, Method, Reach};
use crate::passage::Passage;
use crate::text;

const SHOWN_CHARS: usize = 200;

pub fn run(context: &Context, as_json: bool, accepts: bool) -> Result<Status> {
    let desk = context.app.desk()?;
    let audit = console::with_progress(|progress| {
        desk.library().make_ready(Method::Rerank, IfBusy::Wait, progress)?;
        desk.auditor().run(Reach::Whole, &CancellationToken::new(), progress)
    })?;
    if as_json { console::json(&audit) } else { list(&audit) }?;
    let (changed, conflicts) = (audit.changed.len(), audit.conflicts.len());
    if audit.is_empty() {
        console::tell(&t!("audit.empty"));
    } else if accepts {
        desk.auditor().accept(&audit)?;
        console::tell(&t!("audit.accepted", count = changed + conflicts));
    } else {
        console::tell(&t!("audit.how_to_accept", changed = changed, conflicts = conflicts));
        return Ok(Status::Lacking);
    }
    Ok(Status::Done)
}

fn list(audit: &Audit) -> Result<()> {
    let line = |label: String, words: Option<&str>| {
        let words = words.map_or(t!("audit.no_answer"), |words| text::excerpt(words, SHOWN_CHARS));
        console::line(&format!("    {label}: {words}"))
    };
    for Changed { question, before, after, .. } in &audit.changed {
        console::line(&format!("{}: {}", t!("audit.changed"), text::one_line(question)))?;
        line(t!("audit.before"), before.as_deref())?;
        line(t!("audit.after"), after.as_deref())?;
    }
    for sources in audit.conflicts.iter().map(|conflict| &conflict.sources) {
        console::line(&format!("{}: {}", t!("audit.conflict"), sources[0].title()))?;
        sources.iter().try_for_each(|each| line(each.citation(), Some(Passage::body(each))))?;
    }
    Ok(())
}
