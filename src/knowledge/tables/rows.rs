//! Makes entries of a table's rows, by the roles of its columns. Private columns end here.

use std::collections::HashSet;

use super::routes;
use crate::knowledge::audience::remarks::{self, Separated};
use crate::knowledge::audience::{Words, people};
use crate::knowledge::columns::{self, Columns};
use crate::knowledge::document::UNSEEN;
use crate::knowledge::entry::{Attribute, Entry, Field, Shape};
use crate::knowledge::findings::Findings;
use crate::knowledge::grid::Row;
use crate::knowledge::ground::Ground;
use crate::passage::{Passage, Place};
use crate::settings::ColumnRole as Role;
use crate::text;
use crate::text::range::Range;

const MAX_ROWS_MATCHED_BY_CELL: usize = 40;
const MAX_BANDS: usize = 8;

/// Rows under one header.
pub struct Body<'a> {
    pub names: Vec<String>,
    pub rows: Vec<Row>,
    pub headings: &'a [String],
}

/// `audience` is `None` for a file that the desk has published whole.
pub fn entries(
    body: Body,
    columns: &Columns,
    audience: Option<&Words>,
    findings: &mut Findings,
) -> Vec<Entry> {
    let Body { mut names, mut rows, headings } = body;
    if people::is_a_person(&names) {
        let line =
            rows.first().and_then(|first| first.place.line).map(|line| line.saturating_sub(1));
        rows.insert(0, Row::of(Place { line, ..Place::default() }, names.drain(..)));
    }
    let has_routes = routes::is_one(&names, &rows);
    resolve_dittos(&mut rows, columns);
    let mut roles = roles_of(&names, &rows, columns, audience);
    let is_faq = roles.contains(&Role::Question) && roles.contains(&Role::Answer);
    let keys = (0..roles.len()).filter(|at| roles[*at] == Role::RecordKey).collect();
    let heading = people::Heading { names: &names, titles: headings, is_faq, keys };
    let people = audience.and_then(|words| people::classify(&heading, &rows, words));
    let is_searched = is_faq || matches!(people, Some((Ground::ChatLog, _)));
    match &people {
        Some((_, attributes)) if !is_searched => name_by_person(&mut roles, attributes),
        // A directory may have a column of staff numbers.
        None if audience.is_some() => roles
            .iter_mut()
            .filter(|role| **role == Role::RecordKey)
            .for_each(|role| *role = Role::PartKey),
        _ => {}
    }
    let is_record = people.is_some() && !is_searched || roles.contains(&Role::RecordKey);
    if !is_faq && !is_record {
        mark_labels(&mut roles, &rows);
    }
    let is_telling = |role: &Role| !matches!(role, Role::Value | Role::Label);
    findings.roles.extend(
        names.iter().cloned().zip(roles.iter().copied()).filter(|(_, role)| is_telling(role)),
    );
    let value_count = roles.iter().filter(|role| **role == Role::Value).count();
    let shape = match () {
        _ if is_faq => Shape::Question,
        _ if is_record => Shape::Record,
        _ if are_bands(&rows, &roles) => Shape::Band,
        _ if value_count > 2 && rows.len() <= MAX_ROWS_MATCHED_BY_CELL => Shape::WideRow,
        _ => Shape::Row,
    };
    let attributes = people.as_ref().map_or(&[][..], |(_, attributes)| attributes);
    let mut entries: Vec<Entry> = Vec::new();
    for row in rows {
        // A table on its side has its names down the first column.
        if !is_faq && row.mark.is_none() && columns.is_private_label(row.text(0)) {
            findings.roles.insert((row.text(0).to_owned(), Role::Private));
            continue;
        }
        let passage =
            Passage { place: row.place, headings: headings.to_vec(), ..Passage::default() };
        let mut entry = Entry {
            passage,
            shape,
            fields: fields_of(&names, &roles, attributes, &row),
            ..Entry::default()
        };
        let unseen = entry.fields.extract_if(.., |field| is_unseen(&field.value));
        entry.unseen = unseen.map(|field| field.name).filter(|name| !name.is_empty()).collect();
        entry.fields.iter_mut().for_each(|field| field.value = field.value.replace(UNSEEN, ""));
        people.iter().for_each(|(ground, _)| entry.restrict(ground.clone()));
        match (&row.mark, audience) {
            (Some(mark), _) => entry.restrict(Ground::Marked(mark.clone())),
            (None, Some(words)) => separate_remarks(&mut entry, words),
            (None, None) => {}
        }
        entry.wordings = wordings_in(&entry.fields, is_faq);
        entry.fields.retain(|field| field.role != Role::Similar);
        let is_alike = |above: &Entry| {
            people.is_none() && above.passage.restriction >= entry.passage.restriction
        };
        match entries.last_mut().filter(|above| {
            is_faq && is_alike(above) && continues(above, &entry.fields, &row, &roles)
        }) {
            Some(above) => {
                above.wordings.extend(entry.wordings);
                above.remarks.extend(entry.remarks);
            }
            None => entries.push(entry),
        }
    }
    let is_off = |field: &Field| {
        field.role == Role::Status && columns.is_switched_off(&field.name, &field.value)
    };
    let count = entries.len();
    entries.retain(|entry| people.is_some() || !entry.fields.iter().any(is_off));
    findings.switched_off_count += count - entries.len();
    // A question with no answer stays, so that it takes no other's.
    entries.retain(|entry| {
        !entry.fields.is_empty()
            && (!is_faq
                || people.is_some()
                || entry.lead().is_some()
                || entry.values(Role::Answer).next().is_some())
    });
    for entry in entries.iter().filter(|_| people.is_none()) {
        let label = entry.lead().unwrap_or_default();
        findings.unseen.extend(entry.unseen.iter().map(|column| format!("{label} › {column}")));
        let is_open =
            is_faq && entry.unseen.is_empty() && entry.values(Role::Answer).next().is_none();
        findings.unanswered.extend(is_open.then(|| label.to_owned()));
    }
    if has_routes && !is_faq && !is_record {
        entries = routes::split(entries);
    }
    entries.iter_mut().for_each(Entry::write_out);
    entries
}

fn is_unseen(cell: &str) -> bool {
    cell.contains(UNSEEN) && cell.replace(UNSEEN, "").trim().is_empty()
}

/// A row that repeats what an internal row says is internal too.
fn resolve_dittos(rows: &mut [Row], columns: &Columns) {
    for at in 1..rows.len() {
        let Ok([above, row]) = rows.get_disjoint_mut([at - 1, at]) else { continue };
        for (cell, upper) in row.cells.iter_mut().zip(&above.cells) {
            if !upper.text.is_empty() && columns.is_ditto(&cell.text) {
                (cell.text, cell.day) = (upper.text.clone(), upper.day);
                row.mark = row.mark.take().or_else(|| above.mark.clone());
            }
        }
    }
}

/// A row about a person is named by their name, or else by its first number.
fn name_by_person(roles: &mut [Role], attributes: &[Attribute]) {
    let first =
        |wanted: &[Attribute]| attributes.iter().position(|attribute| wanted.contains(attribute));
    let (key, name) = (
        first(&[Attribute::CaseNumber]).or(first(&[Attribute::MemberNumber])),
        first(&[Attribute::Name]),
    );
    for (at, role) in roles.iter_mut().enumerate().filter(|(_, role)| **role != Role::Private) {
        *role = match Some(at) {
            own if own == key => Role::RecordKey,
            own if own == name && key.is_none() => Role::Label,
            _ => Role::Value,
        };
    }
}

/// A row whose label, question or answer is all remark is for staff as it stands.
fn separate_remarks(entry: &mut Entry, words: &Words) {
    let separated: Vec<_> =
        entry.fields.iter().map(|field| remarks::separate(&field.value, words)).collect();
    let is_emptied = |field: &Field, separated: &Separated| {
        field.role != Role::Value && separated.public.is_empty()
    };
    if entry
        .fields
        .iter()
        .zip(&separated)
        .any(|(field, found)| found.as_ref().is_some_and(|found| is_emptied(field, found)))
    {
        return entry.restrict(Ground::Remark);
    }
    for (field, Separated { public, remarks, .. }) in
        entry.fields.iter_mut().zip(separated).filter_map(|(field, found)| Some((field, found?)))
    {
        field.value = public;
        entry.remarks.extend(remarks);
    }
    entry.fields.retain(|field| !field.value.is_empty());
}

fn are_bands(rows: &[Row], roles: &[Role]) -> bool {
    let labels: Vec<usize> = (0..roles.len())
        .filter(|at| matches!(roles[*at], Role::Label | Role::Scope | Role::AppliesTo))
        .collect();
    let is_range = |row: &&Row| Range::written(&text::fold(row.text(labels[0]))).is_some();
    labels.len() == 1
        && (2..=MAX_BANDS).contains(&rows.len())
        && rows.iter().filter(is_range).count() + 1 >= rows.len().max(3)
}

fn roles_of(
    names: &[String],
    rows: &[Row],
    columns: &Columns,
    audience: Option<&Words>,
) -> Vec<Role> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(names.len());
    let mut roles: Vec<Role> = (0..width)
        .map(|at| names.get(at).map_or(Role::Value, |name| columns.role_of(name)))
        .collect();
    for at in columns.cost_columns(names) {
        roles[at] = columns.corrected(&names[at]).unwrap_or(Role::Private);
    }
    let cells =
        |at: usize| rows.iter().map(move |row| row.text(at)).filter(|cell| !cell.is_empty());
    let mostly = |at: usize, holds: &dyn Fn(&str) -> bool| {
        10 * cells(at).filter(|cell| holds(cell)).count() > 7 * cells(at).count()
    };
    if !roles.contains(&Role::Question) {
        // Questions show themselves, and so does an answer's title.
        let has_answer = roles.contains(&Role::Answer);
        let asks = |at: &usize| {
            roles[*at] == Role::Value && mostly(*at, &|cell| cell.ends_with(['?', '？']))
        };
        let titled = || roles.iter().position(|role| *role == Role::Title).filter(|_| has_answer);
        if let Some(at) = (0..width).find(asks).or_else(titled) {
            roles[at] = Role::Question;
        }
    }
    let free: Vec<usize> =
        (0..width).filter(|at| roles[*at] == Role::Value && cells(*at).next().is_some()).collect();
    if let [only] = free[..]
        && roles.contains(&Role::Question)
        && !roles.contains(&Role::Answer)
    {
        roles[only] = Role::Answer;
    }
    let is_faq = roles.contains(&Role::Question) && roles.contains(&Role::Answer);
    let is_about_people = names.iter().any(|name| columns.names_people(name));
    let has_record_key = roles.contains(&Role::RecordKey);
    for (at, role) in roles.iter_mut().enumerate() {
        let names_people = || names.get(at).is_some_and(|name| columns.names_people(name));
        let holds_keys = || {
            mostly(at, &|cell| {
                cell.is_ascii()
                    && text::keys(&cell.to_lowercase()).len() == 1
                    && !cell.contains(' ')
            })
        };
        *role = match *role {
            Role::Scope if is_faq => Role::AppliesTo,
            Role::RecordKey | Role::PartKey | Role::Title if is_faq => Role::Serial,
            // A log of cases that the desk has published still names nobody.
            Role::Value if is_faq && has_record_key && audience.is_none() && names_people() => {
                Role::Private
            }
            role if is_faq => role,
            Role::RecordKey if !holds_keys() => Role::Value,
            Role::Serial | Role::Value
                if at < 2
                    && holds_keys()
                    && is_about_people
                    && rows.len() > 1
                    && is_lettered(rows[0].text(at)) =>
            {
                Role::RecordKey
            }
            Role::Serial if holds_keys() => Role::PartKey,
            // An order's status and a coupon's last day are what people ask for.
            Role::Status | Role::Similar | Role::Title | Role::Answer => Role::Value,
            Role::Question => Role::Label,
            role => role,
        };
    }
    if roles.contains(&Role::RecordKey) {
        roles
            .iter_mut()
            .filter(|role| !matches!(role, Role::RecordKey | Role::Private))
            .for_each(|role| *role = Role::Value);
    }
    roles
}

/// Unlike a telephone number, which a list of branches has too.
fn is_lettered(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// A row is named by its leading cells, as many as it takes to tell it from the others.
fn mark_labels(roles: &mut [Role], rows: &[Row]) {
    // Beside nothing but figures, a category is what the row is about.
    let is_figures =
        |at: usize| rows.iter().all(|row| regex!(r"^\W?([0-9]|$)").is_match(row.text(at)));
    if (0..roles.len()).filter(|at| roles[*at] == Role::Value).all(is_figures) {
        roles
            .iter_mut()
            .filter(|role| **role == Role::Category)
            .for_each(|role| *role = Role::Label);
    }
    loop {
        let naming = |at: &usize| matches!(roles[*at], Role::Label | Role::Scope | Role::AppliesTo);
        let naming: Vec<usize> = (0..roles.len()).filter(naming).collect();
        let free: Vec<usize> = (0..roles.len()).filter(|at| roles[*at] == Role::Value).collect();
        let labels: HashSet<Vec<&str>> =
            rows.iter().map(|row| naming.iter().map(|at| row.text(*at)).collect()).collect();
        let [next, _, ..] = free[..] else { return };
        let leads =
            naming.first().is_none_or(|first| next < *first) && !roles.contains(&Role::Label);
        if !leads && (labels.len() == rows.len() || naming.len() >= 3) {
            return;
        }
        roles[next] = Role::Label;
    }
}

fn fields_of(names: &[String], roles: &[Role], attributes: &[Attribute], row: &Row) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for (at, (cell, role)) in row.cells.iter().zip(roles).enumerate() {
        let name = names.get(at).cloned().unwrap_or_default();
        let is_repeat = cell.joins_left
            && (name.is_empty() || fields.last().is_some_and(|last| last.name == name));
        if *role != Role::Private && !cell.text.is_empty() && !is_repeat {
            fields.push(Field {
                name,
                // A date that decides whether the row holds needs its year.
                value: match (role, cell.day) {
                    (Role::ValidFrom | Role::ValidUntil, Some(day))
                        if columns::date_in(&cell.text, true).is_none() =>
                    {
                        day.to_string()
                    }
                    _ => cell.text.clone(),
                },
                role: *role,
                attribute: attributes.get(at).copied(),
            });
        }
    }
    fields
}

fn wordings_in(fields: &[Field], is_faq: bool) -> Vec<String> {
    let of = |role: Role| {
        fields.iter().filter(move |field| field.role == role).map(|field| field.value.as_str())
    };
    if !is_faq {
        let label = of(Role::Label).collect::<Vec<_>>().join(" ");
        let label =
            if label.is_empty() { of(Role::Scope).collect::<Vec<_>>().join(" ") } else { label };
        return Vec::from_iter((!label.is_empty()).then(|| text::excerpt(&label, 100)));
    }
    // In a cell of several lines, each line is one wording, whatever marks it holds.
    let similar = of(Role::Similar).flat_map(|cell| match cell.contains('\n') {
        true => cell.lines().collect::<Vec<_>>(),
        false => regex!(r"[^;；|｜#？?]+[？?]*")
            .find_iter(cell)
            .map(|wording| wording.as_str())
            .collect(),
    });
    let wordings = of(Role::Question).flat_map(str::lines).chain(similar).map(str::trim);
    wordings.filter(|wording| wording.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// Whether a row only adds wordings to the entry above it.
fn continues(above: &Entry, fields: &[Field], row: &Row, roles: &[Role]) -> bool {
    let agrees = |role: Role| {
        let own: Vec<&str> = fields
            .iter()
            .filter(|field| field.role == role)
            .map(|field| field.value.as_str())
            .collect();
        own.is_empty() || own.into_iter().eq(above.values(role))
    };
    let shares_answer =
        row.cells.iter().zip(roles).any(|(cell, role)| *role == Role::Answer && cell.joins_above);
    let is_repeated = fields
        .iter()
        .any(|field| field.role == Role::Answer && text::char_count(&field.value) > 12);
    [Role::Answer, Role::AppliesTo, Role::Status, Role::ValidUntil].into_iter().all(agrees)
        && (agrees(Role::Question) || shares_answer || is_repeated)
}
