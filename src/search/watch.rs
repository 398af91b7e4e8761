//! Notices changes in a corpus. An event is only a cue to sync; the sync finds what changed.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

/// Editors save in several steps.
const QUIET_TIME: Duration = Duration::from_millis(800);

/// Watches until it is dropped.
pub struct Watcher {
    _debouncer: Debouncer<RecommendedWatcher, NoCache>,
}

impl Watcher {
    pub fn start(corpus: &Path, changed: impl Fn() + Send + 'static) -> Result<Self> {
        let handler = move |batch: DebounceEventResult| {
            // A sync's own reading raises access events. An error may mean lost events.
            if !batch.is_ok_and(|events| events.iter().all(|event| event.kind.is_access())) {
                changed();
            }
        };
        let config = Config::default().with_timeout(QUIET_TIME).with_tick_rate(QUIET_TIME);
        let mut debouncer = new_debouncer_opt(config, handler, NoCache)?;
        debouncer.watch(corpus, RecursiveMode::Recursive)?;
        Ok(Self { _debouncer: debouncer })
    }
}
