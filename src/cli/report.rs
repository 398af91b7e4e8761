//! `zhisao report`.

use anyhow::{Result, ensure};
use tokio_util::sync::CancellationToken;

use super::arguments::Report;
use super::console;
use super::context::{Context, Status, conclude};
use crate::app::{self, Folder, Format};
use crate::audience::Audience;
use crate::files;
use crate::progress::{Progress, Stage};
use crate::turn::Turn;
use crate::user::UserId;

pub fn run(context: &Context, options: &Report) -> Result<Status> {
    let (desk, chat) = (context.app.desk()?, context.app.chosen_chat()?);
    // A wrong file or assistant is refused before any model is fetched.
    ensure!(desk.writes_reports(), t!("report.unavailable"));
    let file = options.output.as_ref().filter(|path| !options.all && !files::names_folder(path));
    file.map(|path| Format::of(path)).transpose()?;
    options.output.iter().try_for_each(|path| context.check_output(path))?;
    let (users, problems) = desk.begin_reports()?;
    problems.iter().for_each(|problem| console::tell(problem));
    ensure!(!options.all || !users.is_empty(), t!("report.nobody"));
    console::with_progress(|progress| desk.warm_up(progress))?;
    let write = |user: &UserId| {
        let conversation = desk.conversation(
            user.clone(),
            desk.viewer(Audience::Staff, options.all.then_some(user)),
            chat.clone(),
        )?;
        let (task, cancel) = (app::report_task(options.month), CancellationToken::new());
        anyhow::Ok(context.runtime.block_on(conversation.send_aside(&task, &cancel)))
    };
    if let Some(folder) = options.output.as_ref().filter(|_| options.all) {
        let (mut files, overview) =
            (Folder::create(folder, options.format)?, desk.overview(options.month)?);
        let (count, status) = write_all(&users, &mut files, write)?;
        console::line(&t!("report.written", count = count, path = folder.display()))?;
        if count == 0 {
            return Ok(Status::Failed);
        }
        let path = files.add(&overview.document)?;
        files::replace(&path.with_extension("csv"), &overview.sheet)?;
        console::tell(&t!("overview.saved", path = path.display()));
        return Ok(status);
    }

    let turn = write(&context.app.settings.user)?;
    match (&turn.document, &options.output) {
        (Some(document), Some(path)) => {
            let path = app::save_as(document, path, options.format)?;
            console::tell(&t!("export.saved", path = path.display()));
        }
        (Some(document), None) => console::write(&document.markdown)?,
        (None, _) => {}
    }
    Ok(conclude(&turn))
}

/// Also returns how many were written.
fn write_all(
    users: &[UserId],
    files: &mut Folder,
    write: impl Fn(&UserId) -> Result<Turn>,
) -> Result<(usize, Status)> {
    let (mut written_count, mut status) = (0, Status::Done);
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
    Ok((written_count, status))
}
