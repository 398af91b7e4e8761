//! Keeps a desk indexed, and tells the interface what comes of that.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use crate::app::{Desk, Indexer, News, Reach};
use crate::tui::message::Update;

/// Another process hands customers off, and raises no event.
const WAITING_POLL: Duration = Duration::from_secs(3);

pub fn keep_indexed(desk: Desk, updates: &UnboundedSender<Update>) -> Indexer {
    watch_waiting(desk.clone(), updates.clone());
    let (updates, audited) = (updates.clone(), desk.clone());
    let running = Arc::new(Mutex::new(CancellationToken::new()));
    Indexer::start(desk, move |news| {
        let _ = updates.send(match news {
            News::Progress(worker, progress) => Update::Progress(worker, progress),
            News::Idle(worker) => Update::Idle(worker),
            News::Failed(error) => Update::Failed(format!("{error:#}")),
            News::Edited => {
                // An audit of the edit before this one has nothing more to say.
                let mut running = running.lock().unwrap_or_else(PoisonError::into_inner);
                std::mem::take(&mut *running).cancel();
                let (desk, updates, cancel) = (audited.clone(), updates.clone(), running.clone());
                thread::spawn(move || {
                    effects(&desk, &cancel).map(|told| updates.send(told).is_ok())
                });
                return;
            }
        });
    })
}

fn watch_waiting(desk: Desk, updates: UnboundedSender<Update>) {
    thread::spawn(move || {
        let mut told = 0;
        while !updates.is_closed() {
            let count = desk.waiting_count().unwrap_or(told);
            // Opening a customer lowers the count on screen, so one that stands is sent again.
            if std::mem::replace(&mut told, count) + count > 0 {
                let _ = updates.send(Update::Waiting(desk.assistant().name.clone(), count));
            }
            thread::sleep(WAITING_POLL);
        }
    });
}

/// What an edit has done to the desk's answers, if anything.
fn effects(desk: &Desk, cancel: &CancellationToken) -> Option<Update> {
    let audit = desk.auditor().run(Reach::Quick, cancel, &|_| {}).ok()?;
    (!audit.is_empty() && !cancel.is_cancelled()).then(|| {
        let (changed, conflicts) = (audit.changed.len(), audit.conflicts.len());
        let desk = desk.assistant().title.get();
        Update::Notice(t!(
            "audit.after_edit",
            desk = desk,
            changed = changed,
            conflicts = conflicts
        ))
    })
}
