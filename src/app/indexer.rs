//! Keeps one assistant's index up to date in the background.
//!
//! Text and vectors have a thread each, so an edit is searchable by keyword even while a model is
//! still downloading.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::desk::Desk;
use crate::models;
use crate::progress::Progress;
use crate::search::{IfBusy, Watcher};

/// How long a question waits for the first sync, when there is an older index to answer from.
const PATIENCE: Duration = Duration::from_secs(2);
const PROBLEMS_TOLD: usize = 10;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Worker {
    Text,
    Models,
}

pub enum News {
    Progress(Worker, Progress),
    Idle(Worker),
    Failed(anyhow::Error),
}

#[derive(Clone)]
pub struct Indexer {
    pub desk: Desk,
    /// Fires when the first sync of the text has ended.
    synced: CancellationToken,
}

impl Indexer {
    pub fn start(desk: Desk, tell: impl Fn(News) + Clone + Send + Sync + 'static) -> Self {
        let indexer = Self { desk, synced: CancellationToken::new() };
        // A queue of one merges all the cues that come during a sync.
        let ((text_cue, text_cues), (vector_cue, vector_cues)) = (sync_channel(1), sync_channel(1));

        let (Self { desk, synced }, tell_of_text) = (indexer.clone(), tell.clone());
        thread::spawn(move || {
            let progress = |progress| tell_of_text(News::Progress(Worker::Text, progress));
            let _ = text_cue.try_send(());
            let _watcher =
                Watcher::start(&desk.library().corpus, move || _ = text_cue.try_send(()))
                    .inspect_err(|error| {
                        progress(Progress::Notice(t!("index.unwatched", cause = error)))
                    });
            let mut known = Vec::new();
            for () in text_cues {
                match desk.library().sync_text(IfBusy::Wait, &progress) {
                    Ok(inventory) => {
                        let problems = inventory.unwrap_or_default().problems();
                        let new = problems.iter().filter(|problem| !known.contains(*problem));
                        new.take(PROBLEMS_TOLD)
                            .for_each(|new| progress(Progress::Notice(new.clone())));
                        known = problems;
                    }
                    Err(error) => tell_of_text(News::Failed(error)),
                }
                tell_of_text(News::Idle(Worker::Text));
                synced.cancel();
                let _ = vector_cue.try_send(());
            }
        });

        let desk = indexer.desk.clone();
        thread::spawn(move || {
            let progress = |progress| tell(News::Progress(Worker::Models, progress));
            let models = &desk.library().models;
            let load = || {
                models.load(&progress);
                desk.0.train_router(&progress);
                tell(News::Idle(Worker::Models));
            };
            load();
            loop {
                match vector_cues.recv_timeout(models::RETRY_PAUSE) {
                    Ok(()) => {}
                    Err(RecvTimeoutError::Timeout) if models.are_wanting() => load(),
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                if let Err(error) = desk.library().sync_vectors(IfBusy::Wait, &progress) {
                    progress(Progress::Notice(models::no_embedder(&error)));
                }
                tell(News::Idle(Worker::Models));
            }
        });
        indexer
    }

    /// Completes when there is something to search.
    pub async fn ready(&self) {
        while tokio::time::timeout(PATIENCE, self.synced.cancelled()).await.is_err()
            && !self.desk.library().is_searchable()
        {}
    }
}
