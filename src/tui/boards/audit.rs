//! What an audit found, each to be accepted or put right.

use crossterm::event::KeyCode::{Delete, Enter, Tab};

use crate::app::{Audit, Changed, Conflict, Gap, Instruction};
use crate::passage::TAUGHT_FILE;
use crate::text::{self, markdown};
use crate::tui::request::{Request, View};
use crate::tui::row::Row;

/// So that both of two entries are in view.
const SHOWN_CHARS: usize = 150;

pub fn rows(audit: Audit) -> Vec<Row> {
    let mut rows: Vec<Row> = audit
        .changed
        .iter()
        .map(of_change)
        .chain(audit.conflicts.iter().map(of_conflict))
        .collect();
    if rows.len() > 1 {
        let all = Row::new(t!("audit.accept_all"), "").saying(t!("audit.accept_all_means"));
        rows.push(all.on(Enter, t!("keys.accept"), Request::Accept(audit)));
    }
    rows
}

fn of_change(change: &Changed) -> Row {
    let shown = |answer: &Option<String>| answer.clone().unwrap_or_else(|| t!("audit.no_answer"));
    let gap = Gap::of_question(&change.question, Some(change.asker.clone()));
    let accept = Request::Accept(Audit { changed: vec![change.clone()], ..Audit::default() });
    Row::new(&change.question, t!("audit.changed"))
        .naming(t!("audit.before"), shown(&change.before))
        .naming(t!("audit.after"), shown(&change.after))
        .on(Enter, t!("keys.accept"), accept)
        .on(
            Tab,
            t!("keys.put_right"),
            Request::Show(View::Correction(Box::new(gap)), String::new()),
        )
}

fn of_conflict(conflict: &Conflict) -> Row {
    let (first, accept) =
        (&conflict.sources[0], Audit { conflicts: vec![conflict.clone()], ..Audit::default() });
    let row = (conflict.sources.iter())
        .fold(Row::new(first.title(), t!("audit.conflict")), |row, source| {
            let words = text::excerpt(&markdown::to_plain(source.body()), SHOWN_CHARS);
            row.naming(t!("teach.source"), source.citation()).saying(words)
        })
        .on(Enter, t!("keys.both_right"), Request::Accept(accept));
    if first.file != TAUGHT_FILE {
        return row.saying(t!("audit.mend_file"));
    }
    row.on(Delete, t!("keys.forget"), Instruction::Forget(first.title().to_owned()))
}
