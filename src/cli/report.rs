//! `zhisao report`.

use std::path::Path;

use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

use super::arguments::Report;
use super::console;
use super::context::{Context, Status, conclude};
use crate::app::{self, Folder};
use crate::progress::{Progress, Stage};
use crate::turn::Turn;
use crate::user::UserId;

pub fn run(context: &Context, options: &Report) -> Result<Status> {
    let (desk, chat) = (context.app.desk()?, context.app.chosen_chat()?);
    // A wrong file or assistant is refused before any model is fetched.
    ensure!(desk.writes_reports(), t!("report.unavailable"));
    let (users, problems) = desk.begin_reports()?;
    problems.iter().for_each(|problem| console::tell(problem));
    ensure!(!options.all || !users.is_empty(), t!("report.nobody"));
    console::with_progress(|progress| desk.warm_up(progress))?;
    let write = |user: &UserId| {
        let conversation = desk.conversation(user.clone(), chat.clone())?;
        let (task, cancel) = (app::report_task(options.month), CancellationToken::new());
        anyhow::Ok(context.runtime.block_on(conversation.send_aside(&task, &cancel)))
    };
    if let Some(folder) = options.output.as_ref().filter(|_| options.all) {
        return write_all(&users, folder, write);
    }

    let turn = write(&context.app.settings.user)?;
    match (&turn.document, &options.output) {
        (Some(document), Some(path)) => {
            let path = app::save_as(document, path)?;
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
    let (mut files, mut written_count, mut status) = (Folder::create(folder)?, 0, Status::Done);
    console::with_progress(|progress| {
        for (done, user) in users.iter().enumerate() {
            progress(Stage::WritingReports.at(done, users.len()));
            let turn = write(user)?;
            for remark in turn.notices.iter().cloned().chain(turn.problem()) {
                progress(Progress::Notice(format!("{user}: {remark}")));
                status = Status::Lacking;
            }
            let Some(document) = turn.document else { continue };
            files.add(&document)?;
            written_count += 1;
        }
        anyhow::Ok(())
    })?;
    console::line(&t!("report.written", count = written_count, path = folder.display()))?;
    Ok(if written_count == 0 { Status::Failed } else { status })
}
