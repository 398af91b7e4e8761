//! Timestamped log files: one a day, with the oldest removed.

use std::path::Path;

use anyhow::Result;
use tracing::Level;
use tracing_appender::non_blocking::WorkerGuard;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::files;

/// Starts logging. Lines still queued are written when the guard is dropped.
///
/// The log says what ran and how long it took, never who asked or what was said. That keeps keys
/// out of it, and lets erasing a user leave the logs alone.
pub fn start(folder: &Path, keep_days: usize) -> Result<WorkerGuard> {
    files::create_folder(folder)?;
    let appender = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("zhisao")
        .filename_suffix("log")
        .max_log_files(keep_days)
        .build(folder)?;
    let builder = tracing_appender::non_blocking::NonBlockingBuilder::default();
    let (writer, guard) = builder.buffered_lines_limit(4096).finish(appender);
    // Libraries log request and response bodies, so only our own events are kept.
    let ours = Targets::new().with_target("zhisao", Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(writer);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(ours))?;
    Ok(guard)
}
