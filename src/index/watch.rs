//! Notices changes in a corpus. An event is only a cue to sync; the sync finds what changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::Inode;

/// Editors save in several steps, and a file is whole only when they have stopped...
const QUIET_TIME: Duration = Duration::from_millis(800);
/// ...but a folder in which something is always being written must be synced too.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct Watcher {
    folder: PathBuf,
    /// With the directory that it watches, which a rename or a mount can take from under its path.
    watching: Option<(RecommendedWatcher, Option<Inode>)>,
    cue: SyncSender<()>,
    cues: Receiver<()>,
}

impl Watcher {
    pub fn new(folder: &Path) -> Self {
        // A queue of one merges all the events that come during a sync.
        let (cue, cues) = sync_channel(1);
        Self { folder: folder.to_owned(), watching: None, cue, cues }
    }

    /// Watches whichever directory has the path now.
    pub fn follow(&mut self) -> Result<()> {
        if self.watching.is_some() && !self.is_astray() || !self.folder.is_dir() {
            return Ok(());
        }
        let (cue, inode) = (self.cue.clone(), Inode::of(&self.folder));
        self.watching = None;
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // A sync's own reading raises access events. An error may mean lost events.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = cue.try_send(());
            }
        })?;
        watcher.watch(&self.folder, RecursiveMode::Recursive)?;
        self.watching = Some((watcher, inode));
        Ok(())
    }

    /// Waits up to `patience` for a change and then for quiet, and returns whether there was one.
    pub fn has_changed(&self, patience: Duration) -> bool {
        if self.cues.recv_timeout(patience).is_err() {
            return self.is_astray();
        }
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT && self.cues.recv_timeout(QUIET_TIME).is_ok() {}
        true
    }

    fn is_astray(&self) -> bool {
        self.watching.as_ref().is_some_and(|(_, inode)| *inode != Inode::of(&self.folder))
    }
}
