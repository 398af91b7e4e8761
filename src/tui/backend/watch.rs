//! Keeps a desk indexed, and tells the interface what comes of that.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use crate::app::{Desk, Indexer, News, Reach};
use crate::tui::message::Update;

pub fn keep_indexed(desk: Desk, updates: &UnboundedSender<Update>) -> Indexer {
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
