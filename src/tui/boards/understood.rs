//! What the desk made of its folder, with a key to correct each thing.

use crossterm::event::KeyCode::{Delete, Enter, Tab};

use super::forms;
use crate::app::{Instruction, ReadFile, Understanding};
use crate::settings::{ColumnRole, Correction};
use crate::text::locale;
use crate::tui::request::{Request, View};
use crate::tui::row::Row;

/// What most needs a look comes first.
pub fn rows(understood: &Understanding) -> Vec<Row> {
    let Understanding { files, skipped, scopes, contact, corrections, .. } = understood;
    let mut rows = vec![summary(understood), of_contact(contact.as_deref())];
    rows.extend(skipped.iter().map(|file| {
        let row = Row::new(&file.file, t!("understood.skipped")).saying(&file.reason);
        row.on(Enter, t!("keys.read_again"), Request::ReadAgain)
    }));
    let is_plain = |file: &&ReadFile| {
        file.staff_only.is_empty() && !file.is_edition && file.omissions.is_empty()
    };
    let (plain, notable): (Vec<_>, Vec<_>) = files.iter().partition(is_plain);
    rows.extend(notable.into_iter().map(of_file));
    rows.extend(
        files.iter().flat_map(|file| file.private_columns.iter().map(|name| of_column(name, file))),
    );
    rows.extend(corrections.iter().map(|correction| {
        let row = Row::new(correction.describe(), t!("understood.corrected"))
            .saying(correction.describe());
        row.on(Delete, t!("keys.withdraw"), Instruction::Withdraw(correction.clone()))
    }));
    rows.extend(scopes.iter().flat_map(|kind| kind.iter().map(|name| of_scope(name, kind))));
    rows.extend(plain.into_iter().map(of_file));
    rows
}

fn summary(Understanding { files, skipped, left_out, scopes, .. }: &Understanding) -> Row {
    let entry_count: u32 = files.iter().map(|file| file.entry_count).sum();
    let staff_count: usize =
        files.iter().flat_map(|file| &file.staff_only).map(|(_, count)| count).sum();
    let counts = t!(
        "understood.counts",
        skipped = skipped.len(),
        staff_only = staff_count,
        superseded = files.iter().filter(|file| !file.is_in_force).count(),
        scopes = scopes.concat().len()
    );
    let hide = forms::one_line(t!("understood.which_column"), String::new(), |name| {
        Instruction::Correct(Correction::Column(name, ColumnRole::Private))
    });
    let row = Row::new(t!("understood.summary", files = files.len(), entries = entry_count), "")
        .saying(counts);
    (left_out.iter())
        .fold(row, |row, (reason, count)| {
            row.saying(t!("index.left_out", count = count, reason = reason))
        })
        .saying(t!("understood.explained"))
        .on(Enter, t!("keys.entries"), Request::Show(View::Entries(None), String::new()))
        .on(Tab, t!("keys.hide_column"), hide)
}

fn of_contact(contact: Option<&str>) -> Row {
    let known = contact.unwrap_or_default().to_owned();
    let form = forms::one_line(t!("understood.which_contact"), known, |contact| {
        Instruction::Correct(Correction::Contact(contact))
    });
    let shown = contact.map_or(t!("understood.no_contact"), str::to_owned);
    let row = Row::new(t!("understood.contact"), &shown).saying(shown);
    row.saying(t!("understood.contact_means")).on(Enter, t!("keys.edit"), form)
}

fn of_file(file: &ReadFile) -> Row {
    let (name, is_public) = (file.name.clone(), file.staff_only.is_empty());
    let staff_count: usize = file.staff_only.iter().map(|(_, count)| count).sum();
    let states = [
        Some(t!("understood.entries", count = file.entry_count)),
        (!is_public).then(|| t!("understood.staff_only", count = staff_count)),
        (!file.omissions.is_empty()).then(|| t!("understood.in_part")),
        (!file.is_in_force).then(|| t!("understood.superseded")),
        (file.is_in_force && file.is_edition).then(|| t!("understood.in_force")),
    ];
    let grounds = locale::list(file.staff_only.iter().map(|(ground, _)| ground));
    let row = Row::new(&name, states.into_iter().flatten().collect::<Vec<_>>().join(" · "))
        .saying(&name)
        .naming(t!("understood.why_staff"), grounds);
    let (audience_label, audience) = match is_public {
        true => (t!("keys.withhold"), Correction::StaffOnly(name.clone())),
        false => (t!("keys.publish"), Correction::Public(name.clone())),
    };
    let (force_label, force) = match file.is_in_force {
        true => (t!("keys.supersede"), Correction::Superseded(name.clone())),
        false => (t!("keys.revive"), Correction::InForce(name.clone())),
    };
    (file.omissions.iter().fold(row, Row::saying))
        .on(Enter, t!("keys.entries"), Request::Show(View::Entries(Some(name)), String::new()))
        .on(Tab, audience_label, Instruction::Correct(audience))
        .on(Delete, force_label, Instruction::Correct(force))
}

fn of_column(name: &str, file: &ReadFile) -> Row {
    let show = Instruction::Correct(Correction::Column(name.to_owned(), ColumnRole::Value));
    Row::new(name, t!("understood.private_column")).naming(t!("teach.source"), &file.name).on(
        Tab,
        t!("keys.show_column"),
        show,
    )
}

fn of_scope(name: &str, kind: &[String]) -> Row {
    Row::new(name, t!("panel.scope"))
        .saying(t!("understood.scope_means"))
        .naming(t!("understood.rivals"), locale::list(kind.iter().filter(|other| *other != name)))
        .on(
            Delete,
            t!("keys.not_scope"),
            Instruction::Correct(Correction::NotScope(name.to_owned())),
        )
}
