//! Keeps one assistant's index up to date behind the interface.
//!
//! Text and vectors have a thread each, so an edit is searchable by keyword even while a model is
//! still downloading.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::thread;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::message::{Update, Worker};
use crate::agent::Agent;
use crate::models;
use crate::progress::Progress;
use crate::search::{IfBusy, Watcher};

/// How long a question waits for the first sync, when there is an older index to answer from.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Indexer {
    pub agent: Arc<Agent>,
    /// Fires when the first sync of the text has ended.
    synced: CancellationToken,
}

impl Indexer {
    pub fn start(agent: Arc<Agent>, updates: &UnboundedSender<Update>) -> Self {
        let indexer = Self { agent, synced: CancellationToken::new() };
        // A queue of one merges all the cues that come during a sync.
        let ((text_cue, text_cues), (vector_cue, vector_cues)) = (sync_channel(1), sync_channel(1));

        let (Self { agent, synced }, reporter) =
            (indexer.clone(), Reporter(updates.clone(), Worker::Text));
        thread::spawn(move || {
            let _ = text_cue.try_send(());
            let cue = text_cue.clone();
            let _watcher = Watcher::start(&agent.library.corpus, move || _ = cue.try_send(()))
                .inspect_err(|error| {
                    reporter.progress(Progress::Notice(t!("index.unwatched", cause = error)));
                });
            let mut known = Vec::new();
            for () in text_cues {
                match agent.library.sync_text(IfBusy::Wait, &|progress| reporter.progress(progress))
                {
                    Ok(inventory) => {
                        let problems = inventory.unwrap_or_default().problems();
                        problems
                            .iter()
                            .filter(|new| !known.contains(*new))
                            .take(10)
                            .for_each(|new| reporter.send(Update::Notice(new.clone())));
                        known = problems;
                    }
                    Err(error) => reporter.send(Update::Failed(format!("{error:#}"))),
                }
                reporter.send(Update::Idle(Worker::Text));
                synced.cancel();
                let _ = vector_cue.try_send(());
            }
        });

        let (agent, reporter) = (indexer.agent.clone(), Reporter(updates.clone(), Worker::Models));
        thread::spawn(move || {
            let progress = |progress| reporter.progress(progress);
            agent.library.models.load(&progress);
            agent.train_router(&progress);
            reporter.send(Update::Idle(Worker::Models));
            for () in vector_cues {
                if let Err(error) = agent.library.sync_vectors(IfBusy::Wait, &progress) {
                    progress(Progress::Notice(models::no_embedder(&error)));
                }
                reporter.send(Update::Idle(Worker::Models));
            }
        });
        indexer
    }

    /// Completes when there is something to search.
    pub async fn ready(&self) {
        while tokio::time::timeout(PATIENCE, self.synced.cancelled()).await.is_err()
            && !self.agent.library.is_searchable()
        {}
    }
}

struct Reporter(UnboundedSender<Update>, Worker);

impl Reporter {
    fn progress(&self, progress: Progress) {
        self.send(Update::Progress(self.1, progress));
    }

    /// Fails only once the interface has gone.
    fn send(&self, update: Update) {
        let _ = self.0.send(update);
    }
}
