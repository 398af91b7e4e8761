//! Entries to browse, and entries to choose the right one from.

use anyhow::Result;
use crossterm::event::KeyCode::{Enter, Tab};

use super::forms;
use crate::app::{Desk, Gap, InForce, Instruction};
use crate::text::{locale, markdown};
use crate::tui::request::Partial;
use crate::tui::row::Row;

/// Past this many, the rest are reached by a search or by their file.
const LISTED_ENTRIES: usize = 5000;

pub fn rows(desk: &Desk, file: Option<&str>, typed: &str) -> Result<Vec<Row>> {
    if file.is_none() && !typed.is_empty() {
        let asked = Row::new(t!("entries.ask", question = typed), "");
        let asked = Row { partial: Some(Partial::Entry(typed.to_owned())), ..asked };
        return Ok([asked]
            .into_iter()
            .chain(desk.browser().search(typed)?.iter().map(browsed))
            .collect());
    }
    let mut entries = desk.browser().entries()?;
    entries.retain(|InForce { entry, .. }| {
        file.is_none_or(|file| entry.passage.file == file)
            && entry.passage.text.to_lowercase().contains(&typed.to_lowercase())
    });
    let rest = entries.len().checked_sub(LISTED_ENTRIES + 1);
    let rest = rest.map(|count| Row::new(t!("entries.more", count = count + 1), ""));
    Ok(entries.iter().take(LISTED_ENTRIES).map(browsed).chain(rest).collect())
}

/// The closest to the question or to what is typed, and then the way to type an answer.
pub fn candidates(desk: &Desk, gap: &Gap, typed: &str) -> Result<Vec<Row>> {
    let mut found =
        desk.browser().search(if typed.is_empty() { &gap.questions[0] } else { typed })?;
    // Whoever types an entry's words expects it first, and would pick what stood in its place.
    found.retain(|each| !typed.is_empty() || !gap.rejected.contains(&each.entry.passage));
    let candidate = |found: &InForce| {
        let link = Instruction::Link(gap.clone(), found.entry.passage.clone());
        described(found).on(Enter, t!("keys.right_one"), link).on(
            Tab,
            t!("keys.answer"),
            forms::answer_to(gap),
        )
    };
    let own =
        Row::new(t!("correcting.type"), "").on(Enter, t!("keys.answer"), forms::answer_to(gap));
    Ok(found.iter().map(candidate).chain([own.on(Tab, None, forms::answer_to(gap))]).collect())
}

fn browsed(found: &InForce) -> Row {
    let (entry, passage) = (&found.entry, found.entry.passage.clone());
    let add = forms::one_line(t!("entries.new_wording"), String::new(), move |wording| {
        Instruction::Link(Gap::of_question(&wording, None), passage.clone())
    });
    let row = described(found)
        .naming(t!("entries.wordings"), locale::list(entry.wordings.iter().skip(1)))
        .naming(t!("entries.taught"), locale::list(&entry.taught))
        .naming(t!("entries.prepared"), locale::list(&entry.prepared))
        .on(Enter, t!("keys.add_wording"), add);
    // Prose has no question of its own to be asked by.
    let question = entry.lead().map(|lead| format!("{} {lead}", found.scopes.join(" ")));
    Row { partial: question.map(|question| Partial::Entry(question.trim().to_owned())), ..row }
}

fn described(InForce { entry, scopes }: &InForce) -> Row {
    let (passage, is_for_staff) = (&entry.passage, entry.passage.restriction.is_some());
    let mark = if is_for_staff { "⚠ " } else { "" };
    let row = Row::new(passage.title(), format!("{mark}{}", passage.document_title()));
    (if is_for_staff { row.saying(format!("{mark}{}", t!("turn.staff_only"))) } else { row })
        .naming(t!("entries.text"), markdown::to_plain(&entry.body()))
        .naming(t!("teach.scope"), locale::list(scopes))
        .naming(t!("teach.source"), passage.citation())
}
