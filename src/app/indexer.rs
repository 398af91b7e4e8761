//! Keeps one assistant's index up to date in the background.
//!
//! Syncing and loading models have a thread each, so an edit is searchable by keyword even while a
//! model is still downloading.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::desk::Desk;
use crate::index::{IfBusy, Watcher};
use crate::models;
use crate::progress::Progress;

/// How long a question waits for the first sync, when there is an older index to answer from.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often what raises no event is looked at: the lessons, and which directory has the folder's path.
const POLL: Duration = Duration::from_secs(1);
/// A sync that failed is tried again after this long.
const RETRY_PAUSE: Duration = Duration::from_secs(4);
/// A network share raises no events for what other machines change.
const RESCAN_PAUSE: Duration = Duration::from_secs(60);
const NOTICES_TOLD: usize = 10;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Worker {
    Text,
    Models,
}

pub enum News {
    Progress(Worker, Progress),
    Idle(Worker),
    /// A document has changed, and searches by meaning know it.
    Edited,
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
        // A queue of one merges all the cues that come while texts are embedded.
        let (vector_cue, vector_cues) = sync_channel(1);
        // Read first, so that an edit which was made while nothing ran is news too.
        let mark = indexer.desk.library().documents_mark().ok().flatten();
        let (syncer, loader, also_tell) = (indexer.clone(), indexer.clone(), tell.clone());
        thread::spawn(move || syncer.keep_synced(&vector_cue, &tell));
        thread::spawn(move || loader.keep_embedded(&vector_cues, mark, &also_tell));
        indexer
    }

    fn keep_synced(&self, vector_cue: &SyncSender<()>, tell: &(impl Fn(News) + Sync)) {
        let (library, progress) =
            (self.desk.library(), |progress| tell(News::Progress(Worker::Text, progress)));
        let (mut watcher, mut told, mut failure) =
            (Watcher::new(&library.corpus.path), Vec::new(), None);
        let mut pause = POLL;
        loop {
            let unwatched =
                watcher.follow().err().map(|error| t!("index.unwatched", cause = error));
            pause = match library.sync(IfBusy::Wait, &progress).map(Option::unwrap_or_default) {
                Ok(inventory) => {
                    let problems = inventory.problems();
                    let restrictions: Vec<String> = (inventory.restrictions.iter())
                        .map(|file| t!("index.to_correct", said = file.said))
                        .collect();
                    for notices in [&Vec::from_iter(unwatched.clone()), &problems, &restrictions] {
                        let new: Vec<&String> =
                            notices.iter().filter(|notice| !told.contains(*notice)).collect();
                        let rest = new
                            .len()
                            .checked_sub(NOTICES_TOLD + 1)
                            .map(|count| t!("index.more_notices", count = count + 1));
                        new.into_iter()
                            .take(NOTICES_TOLD)
                            .cloned()
                            .chain(rest)
                            .for_each(|notice| progress(Progress::Notice(notice)));
                    }
                    (told, failure) =
                        (problems.into_iter().chain(restrictions).chain(unwatched).collect(), None);
                    // A file that stays unreadable is tried less and less often.
                    if inventory.is_provisional {
                        RESCAN_PAUSE.min(2 * pause)
                    } else {
                        RESCAN_PAUSE
                    }
                }
                Err(error) => {
                    if failure.replace(error.to_string()) != Some(error.to_string()) {
                        tell(News::Failed(error));
                    }
                    RETRY_PAUSE
                }
            };
            tell(News::Idle(Worker::Text));
            self.synced.cancel();
            let (synced_at, mut seen) = (Instant::now(), None);
            loop {
                // Another process may have published too, and without vectors.
                let published = library.changed_at().ok();
                if seen.replace(published) != Some(published) {
                    let _ = vector_cue.try_send(());
                }
                if watcher.has_changed(POLL) {
                    pause = POLL;
                    break;
                }
                if synced_at.elapsed() >= pause || failure.is_none() && library.lacks_lessons() {
                    break;
                }
            }
        }
    }

    fn keep_embedded(
        &self,
        cues: &Receiver<()>,
        mut mark: Option<blake3::Hash>,
        tell: &(impl Fn(News) + Sync),
    ) {
        let (library, progress) =
            (self.desk.library(), |progress| tell(News::Progress(Worker::Models, progress)));
        let load = || {
            library.models.load(&progress);
            self.desk.0.train_router(&progress);
            tell(News::Idle(Worker::Models));
        };
        load();
        let mut failure = None;
        loop {
            match cues.recv_timeout(models::RETRY_PAUSE) {
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if library.models.are_wanting() => load(),
                _ => {}
            }
            let newest = library.documents_mark().ok().flatten().or(mark);
            let notice = library
                .catch_up_vectors(IfBusy::Wait, &progress)
                .err()
                .map(|error| models::no_embedder(&error));
            if std::mem::replace(&mut failure, notice.clone()) != notice {
                notice.into_iter().for_each(|notice| progress(Progress::Notice(notice)));
            }
            tell(News::Idle(Worker::Models));
            if std::mem::replace(&mut mark, newest).is_some_and(|old| Some(old) != newest) {
                tell(News::Edited);
            }
        }
    }

    /// Completes when there is something to search.
    pub async fn ready(&self) {
        while tokio::time::timeout(PATIENCE, self.synced.cancelled()).await.is_err()
            && !self.desk.library().is_searchable()
        {}
    }
}
