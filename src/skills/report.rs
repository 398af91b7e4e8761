//! The request for a report, which more than one skill can meet.

use crate::agent::Task;
use crate::text::month::Month;
use crate::turn::Intent;

/// For the current month, if none is given.
pub fn report_task(month: Option<Month>) -> Task {
    let question =
        month.map_or_else(|| t!("task.report"), |month| t!("task.report_for", month = month));
    Task { question, intent: Some(Intent::REPORT) }
}
