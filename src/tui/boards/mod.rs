//! The rows of each board, made from what the desk knows. These run on the backend's thread.

mod audit;
mod entries;
mod folders;
mod forms;
mod gaps;
mod lessons;
mod people;
mod understood;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::request::{Partial, View};
use super::row::Row;
use crate::app::{Desk, FolderListing, Reach};
use crate::progress::OnProgress;
use crate::settings::Settings;

pub fn rows(
    view: &View,
    typed: &str,
    settings: &Settings,
    desk: &Desk,
    cancel: &CancellationToken,
    progress: OnProgress,
) -> Result<Vec<Row>> {
    let (typed, backlog) = (typed.trim(), desk.backlog());
    let filtered = |rows: Vec<Row>| rows.into_iter().filter(|row| row.holds(typed)).collect();
    Ok(match view {
        View::Folders(start) => folders::rows(&FolderListing::read(start, typed)?),
        View::Understood => filtered(understood::rows(&desk.understanding()?)),
        View::Entries(file) => entries::rows(desk, file.as_deref(), typed)?,
        View::Correction(gap) => entries::candidates(desk, gap, typed)?,
        View::Gaps => gaps::rows(backlog.gaps(progress)?, backlog.drafts()?),
        View::Lessons => filtered(lessons::rows(desk.teacher().lessons()?, backlog.dismissed()?)),
        View::Audit => audit::rows(desk.auditor().run(Reach::Whole, cancel, progress)?),
        View::Customers => people::customers(desk.customers()?, typed),
        View::Keys => people::providers(settings),
    })
}

pub fn rest(desk: &Desk, partial: &Partial) -> Result<Row> {
    Ok(match partial {
        Partial::Gap(gap) => gaps::closest(gap, desk.backlog().closest(gap)?),
        Partial::Entry(question) => Row::default()
            .naming(t!("entries.customer_gets"), desk.browser().customers_reply(question)?),
    })
}
