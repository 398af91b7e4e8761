//! Tells a table about people from a directory or a price list, by its names and by what its cells hold.

use super::words::Words;
use crate::knowledge::columns::header_name;
use crate::knowledge::entry::Attribute;
use crate::knowledge::grid::Row;
use crate::knowledge::ground::Ground;
use crate::text::{self, Phrases, locale, personal};

const SAMPLED_ROWS: usize = 200;
/// A table that lies on its side has a row for each thing that it says of a person.
const MAX_SIDEWAYS_ROWS: usize = 30;

/// What is known of a table before its cells are looked at.
pub struct Heading<'a> {
    pub names: &'a [String],
    pub titles: &'a [String],
    pub is_faq: bool,
    /// The columns that were taken for a row's key, or that the desk named as such.
    pub keys: Vec<usize>,
}

struct Column {
    name: String,
    cells: Vec<String>,
    is_first: bool,
    is_key: bool,
}

/// What each column says about its row's person. `None` if the table is not about people.
pub fn classify(
    heading: &Heading,
    rows: &[Row],
    words: &Words,
) -> Option<(Ground, Vec<Attribute>)> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(heading.names.len());
    let column = |at: usize| {
        let cells = rows.iter().map(|row| row.text(at)).filter(|cell| !cell.is_empty());
        Column {
            name: heading
                .names
                .get(at)
                .map(|name| regex!(r" ?[(#.].*").replace(&header_name(name), "").into_owned())
                .unwrap_or_default(),
            cells: cells
                .take(SAMPLED_ROWS)
                .map(|cell| text::normalize(text::first_chars(cell, 100)))
                .collect(),
            is_first: at == 0,
            is_key: heading.keys.contains(&at),
        }
    };
    let table = Table { columns: (0..width).map(column).collect(), heading, words };
    if table.names_any(&words.speakers) && table.names_any(&words.messages) && rows.len() > 1 {
        return Some((Ground::ChatLog, vec![Attribute::Detail; width]));
    }
    let attributes = match () {
        _ if table.is_about_people() => {
            table.columns.iter().map(|column| table.attribute_of(column)).collect()
        }
        _ if is_sideways(heading, rows, words) => vec![Attribute::Detail; width],
        _ => return None,
    };
    let telling =
        heading.names.iter().zip(&attributes).filter(|(_, attribute)| attribute.finds_row());
    Some((Ground::People(locale::list(telling.map(|(name, _)| name))), attributes))
}

/// Whether what was taken for a header is the first person of a list that has none.
pub fn is_a_person(names: &[String]) -> bool {
    let is_detail = |cell: &String| {
        personal::has_mobile(cell)
            || personal::has_email(cell)
            || personal::has_identity_number(cell)
    };
    names.iter().any(is_detail)
}

struct Table<'a> {
    columns: Vec<Column>,
    heading: &'a Heading<'a>,
    words: &'a Words,
}

impl Table<'_> {
    fn is_about_people(&self) -> bool {
        let (words, any) =
            (self.words, |holds: &dyn Fn(&Column) -> bool| self.columns.iter().any(holds));
        let has_full_names = self.names_any(&words.full_names);
        let has_names = any(&|column| self.holds_names(column));
        let has_reach = any(&|column| self.holds_own_contacts(column));
        let is_keyed = |column: &Column| {
            let is_staff = words.staff_numbers.are_in(&column.name) && self.is_directory();
            (self.is_member_number(column) || self.is_case_number(column)) && !is_staff
        };
        let lists_people = has_full_names
            || has_names
                && (has_reach || any(&|column| column.mostly(personal::has_street_address)))
            || any(&|column| column.mostly(personal::has_mobile));
        any(&|column| {
            column.mostly(personal::has_identity_number)
                || is_keyed(column)
                || self.holds_customers(column)
        }) || (has_names || has_reach) && self.names_any(&words.private_facts)
            || has_full_names && self.heading.is_faq
            || lists_people && !self.is_directory()
    }

    fn is_directory(&self) -> bool {
        let (words, title) =
            (self.words, text::fold(self.heading.titles.last().map_or("", String::as_str)));
        let is_unit = |column: &Column| {
            words.units.are_in(&column.name)
                || column.mostly(|cell| words.units.are_in(&cell.to_lowercase()))
        };
        // Customers are listed by branch too, and then a branch has many rows.
        let names_each_unit =
            |unit: &Column| !self.names_any(&words.full_names) || unit.are_distinct();
        let mut leading =
            self.columns.iter().filter(|column| !column.mostly(|cell| cell.parse::<u16>().is_ok()));
        let has_only_office_lines =
            self.columns.iter().any(|column| column.mostly(personal::has_office_line))
                && !self
                    .columns
                    .iter()
                    .any(|column| self.holds_own_contacts(column) || self.holds_names(column));
        let says_whom = self.names_any(&words.directory_columns)
            || words.directory_titles.are_in(&title)
            || has_only_office_lines
            || self.heading.is_faq && self.names_any(&words.contact_people)
            || leading.next().is_some_and(|first| is_unit(first) && names_each_unit(first));
        let is_of_customers = words.customers.are_in(&title)
            && !words.roles.are_in(&words.directory_titles.replace(&title, " "))
            && !title.contains("服务");
        says_whom && !is_of_customers && !self.names_any(&words.dealings)
    }

    fn attribute_of(&self, column: &Column) -> Attribute {
        let words = self.words;
        let is_contact = column.mostly(|cell| {
            personal::has_telephone(cell)
                || personal::has_email(cell)
                || personal::has_identity_number(cell)
        });
        let is_of_person = words.private_facts.are_in(&column.name)
            || words.customers.are_in(&column.name)
            || column.name.ends_with(['人', '员']);
        let is_state = words.states.are_in(&column.name)
            || column.mostly(|cell| regex!("^20[0-9]{2}[-/.年][0-9: /.月日-]+$").is_match(cell));
        match () {
            _ if self.is_member_number(column) => Attribute::MemberNumber,
            _ if self.is_case_number(column) => Attribute::CaseNumber,
            _ if is_contact => Attribute::Contact,
            _ if is_state && !is_of_person && !words.full_names.are_in(&column.name) => {
                Attribute::State
            }
            _ if self.holds_names(column)
                || self.holds_customers(column) && column.mostly(is_short_text) =>
            {
                Attribute::Name
            }
            _ => Attribute::Detail,
        }
    }

    fn names_any(&self, list: &Phrases) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty() && list.are_in(&column.name))
    }

    fn is_member_number(&self, column: &Column) -> bool {
        // Further right, a column called "Member" holds a price.
        let may_be = column.is_first || !self.words.customers.are_all_of(&column.name);
        let is_named = self.words.member_numbers.are_in(&column.name)
            || self.words.customers.are_all_of(&column.name);
        is_named && may_be && column.mostly(is_number)
    }

    fn is_case_number(&self, column: &Column) -> bool {
        // As "Order" or "Ticket" may also head a rank or a price, a short number needs a longer name.
        let is_long = column.mostly(|cell| cell.len() > 3) || column.name.contains([' ', '号']);
        column.is_key
            || self.words.case_numbers.are_in(&column.name) && column.mostly(is_number) && is_long
    }

    fn holds_names(&self, column: &Column) -> bool {
        let words = self.words;
        let is_named = [&words.full_names, &words.possible_names, &words.contact_people]
            .iter()
            .any(|list| list.are_in(&column.name));
        let is_unit = words.units.are_in(&column.name)
            || column.mostly(|cell| words.units.are_in(&cell.to_lowercase()));
        column.mostly(is_short_text)
            && !is_unit
            && (is_named || column.cells.len() > 1 && column.mostly(personal::may_be_name))
    }

    /// A column called "Customer" may also hold kinds of customer, with a price for each.
    fn holds_customers(&self, column: &Column) -> bool {
        let words = self.words;
        let Some(subject) = words.customers.find(&column.name).filter(|found| found.start == 0)
        else {
            return false;
        };
        let rest = column.name[subject.end..].trim_end_matches(['名', '称']);
        let is_personal = |other: &Column| {
            self.holds_own_contacts(other)
                || words.private_facts.are_in(&other.name)
                || self.is_case_number(other)
        };
        let are_names = || {
            column.mostly(personal::may_be_name) && column.are_distinct_at_end()
                || self.columns.iter().any(is_personal)
        };
        words.own_details.are_in(&column.name[subject.end..]) && !column.cells.is_empty()
            || rest.is_empty() && column.mostly(is_short_text) && are_names()
    }

    fn holds_own_contacts(&self, column: &Column) -> bool {
        let is_own_mailbox = |cell: &str| {
            let mailbox = cell.split('@').next().unwrap_or_default().to_lowercase();
            personal::has_email(cell) && !self.words.team_mailboxes.are_in(&mailbox)
        };
        let is_short = |cell: &str| text::char_count(cell) <= 40;
        column.mostly(|cell| {
            is_short(cell)
                && (personal::has_telephone(cell) && !personal::has_office_line(cell)
                    || is_own_mailbox(cell))
        })
    }
}

impl Column {
    fn mostly(&self, holds: impl Fn(&str) -> bool) -> bool {
        5 * self.cells.iter().filter(|cell| holds(cell)).count() > 3 * self.cells.len()
    }

    fn are_distinct(&self) -> bool {
        self.cells.iter().enumerate().all(|(at, cell)| !self.cells[..at].contains(cell))
    }

    /// 金卡 and 白金卡 start like names, and end alike.
    fn are_distinct_at_end(&self) -> bool {
        let end = |cell: &str| {
            cell.rsplit(' ')
                .next()
                .filter(|_| cell.is_ascii())
                .map_or_else(|| cell.chars().last().into_iter().collect(), str::to_owned)
        };
        self.cells.iter().any(|cell| end(cell) != end(&self.cells[0]))
    }
}

fn is_number(cell: &str) -> bool {
    regex!(r"^#?[A-Za-z_-]*[0-9][A-Za-z0-9_,-]*(\.0)?$").is_match(cell)
}

fn is_short_text(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
        && text::char_count(cell) <= if cell.is_ascii() { 30 } else { 12 }
}

fn is_sideways(heading: &Heading, rows: &[Row], words: &Words) -> bool {
    let labels = || {
        heading
            .names
            .first()
            .map(String::as_str)
            .into_iter()
            .chain(rows.iter().map(|row| row.text(0)))
            .map(header_name)
    };
    let names_person = |label: String| {
        words.full_names.are_in(&label)
            || words.customers.are_all_of(&label)
            || words.possible_names.are_in(&label)
    };
    let is_detail = |cell: &str| {
        personal::has_contact(cell)
            && !personal::has_office_line(cell)
            && text::char_count(cell) <= 40
    };
    !heading.is_faq
        && rows.len() <= MAX_SIDEWAYS_ROWS
        && labels().any(names_person)
        && labels().any(|label| words.contact_labels.are_in(&label))
        && !labels().any(|label| words.directory_columns.are_in(&label))
        && rows.iter().any(|row| row.distinct().into_iter().skip(1).any(is_detail))
}
