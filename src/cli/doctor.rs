//! `zhisao doctor`.

use anyhow::Result;

use super::console;
use super::context::{Context, Status};
use crate::app;

pub fn run(context: &Context) -> Result<Status> {
    let (bar, mut status) = (console::Bar::new(), Status::Done);
    app::check_up(&context.app, &|progress| bar.show(progress), &mut |part, finding| {
        status = status.max(if finding.is_ok() { Status::Done } else { Status::Failed });
        let (mark, words) =
            finding.map_or_else(|error| ("✗", format!("{error:#}")), |words| ("✓", words));
        bar.clear();
        console::line(&format!("{mark} {part}: {}", words.replace('\n', "\n    ")))
    })?;
    Ok(status)
}
