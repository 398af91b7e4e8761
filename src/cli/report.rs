//! `zhisao report`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

use super::arguments::Report;
use super::{Context, Status, conclude, console, prepare};
use crate::agent::{Session, Task};
use crate::files;
use crate::progress::{Progress, Stage};
use crate::search::Method;
use crate::turn::Turn;
use crate::user::UserId;

pub fn run(context: &Context, options: &Report) -> Result<Status> {
    let agent = Arc::new(context.agent()?.for_batch());
    let chat = agent.services.chosen_chat()?;
    let mut users = Vec::new();
    // A wrong file is refused before any model is fetched.
    if agent.assistant.writes_usage_reports() {
        let (records, _) = agent.services.records()?;
        records.problems.iter().for_each(|problem| console::tell(problem));
        users.extend(records.by_user.keys().filter(|_| options.all).cloned());
    }
    ensure!(!options.all || !users.is_empty(), t!("report.nobody"));
    prepare(&agent.library, Method::Rerank)?;
    let write = |user: &UserId| {
        let session = Session { conversation: None, ..agent.session(user.clone(), chat.clone())? };
        anyhow::Ok(context.runtime.block_on(agent.run(
            &session,
            &Task::Report(options.month),
            &CancellationToken::new(),
            &mut |_| {},
        )))
    };
    if let Some(folder) = options.output.as_ref().filter(|_| options.all) {
        return write_all(&users, folder, write);
    }

    let turn = write(&context.settings.user)?;
    match (&turn.document, &options.output) {
        (Some(document), Some(path)) => {
            let path = if files::names_folder(path) {
                path.join(&document.file_name)
            } else {
                path.clone()
            };
            files::replace(&path, document.markdown.as_bytes())?;
            console::tell(&t!("export.saved", path = path.display()));
        }
        (Some(document), None) => console::write(&document.markdown)?,
        (None, _) => {}
    }
    Ok(conclude(&turn))
}

fn write_all(
    users: &[UserId],
    folder: &Path,
    write: impl Fn(&UserId) -> Result<Turn>,
) -> Result<Status> {
    files::create_folder(folder)?;
    let (mut names, mut written_count, mut status) = (HashSet::new(), 0, Status::Done);
    console::with_progress(|progress| {
        for (done, user) in users.iter().enumerate() {
            progress(Stage::WritingReports.at(done, users.len()));
            let turn = write(user)?;
            for remark in turn.notices.iter().cloned().chain(turn.problem()) {
                progress(Progress::Notice(format!("{user}: {remark}")));
                status = Status::Lacking;
            }
            let Some(document) = turn.document else { continue };
            let (path, contents) = (folder.join(&document.file_name), document.markdown.as_bytes());
            // Two ids can share a safe name, and some file systems ignore case.
            if names.insert(document.file_name.to_lowercase()) {
                files::replace(&path, contents)?;
            } else {
                files::write_new(&path, contents)?;
            }
            written_count += 1;
        }
        anyhow::Ok(())
    })?;
    console::line(&t!("report.written", count = written_count, path = folder.display()))?;
    Ok(if written_count == 0 { Status::Failed } else { status })
}
