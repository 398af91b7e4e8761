//! Tells one table's titles, header and notes from its rows.

use crate::knowledge::columns::Columns;
use crate::knowledge::document::UNSEEN;
use crate::knowledge::grid::{Origin, Row};
use crate::passage::Place;
use crate::settings::ColumnRole as Role;
use crate::text;

/// Titles and notes may stand above the header, but not this many.
const HEADER_SEARCH_ROWS: usize = 20;
const MAX_TITLE_CHARS: usize = 40;
const MAX_NAME_CHARS: usize = 30;

#[derive(Debug, PartialEq)]
pub enum Piece {
    /// Rows below the titles that stand over them. `names` is empty if there is no header.
    Rows { titles: Vec<String>, names: Vec<String>, rows: Vec<Row> },
    /// Text that only happens to be in a table, with its row's mark.
    Note(Place, String, Option<String>),
    /// The name of something private that has been blanked.
    Withheld(String),
}

pub fn read(mut rows: Vec<Row>, origin: Origin, columns: &Columns) -> Vec<Piece> {
    let note = |row: &Row| {
        Piece::Note(row.place, row.distinct().join("；").replace(UNSEEN, ""), row.mark.clone())
    };
    let header = find_header(&rows, origin, columns);
    let Some((start, height)) = header.filter(|(start, height)| {
        !(*start..start + height).any(|at| is_form(&rows[at], &rows[at + 1..]))
    }) else {
        let withheld = blank_private_pairs(&mut rows, columns);
        return withheld.into_iter().map(Piece::Withheld).chain(rows.iter().map(note)).collect();
    };
    let body = rows.split_off(start + height);
    let header = rows.split_off(start);
    let names = names_in(&header);
    let withheld = blank_private_pairs(&mut rows, columns);
    let (titles, notes): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| is_title(row));
    let titles: Vec<String> = titles.iter().map(|row| row.distinct().join(" ")).collect();
    let mut pieces: Vec<Piece> =
        withheld.into_iter().map(Piece::Withheld).chain(notes.into_iter().map(note)).collect();
    // A form to fill in has names and no values, and its names must not be lost.
    let is_used = |column: usize| body.iter().any(|row| !row.text(column).is_empty());
    let is_lost = |(column, name): (usize, &String)| {
        !name.is_empty() && !is_used(column) && columns.role_of(name) != Role::Private
    };
    if origin != Origin::Sheet && names.iter().enumerate().any(is_lost) {
        pieces.extend(rows.iter().filter(|row| is_title(row)).chain(&header).map(note));
    }
    let group = |name: Option<String>| Piece::Rows {
        titles: titles.iter().cloned().chain(name).collect(),
        names: names.clone(),
        rows: Vec::new(),
    };
    let is_faq = header.iter().any(|row| names_roles(row, columns));
    let mut open = group(None);
    let mut body = body.into_iter().peekable();
    while let Some(row) = body.next() {
        // A header is repeated on each printed page.
        if header.iter().any(|header| header.distinct() == row.distinct()) {
            continue;
        }
        let is_spread = row.filled_count() > 1 || origin == Origin::Sheet;
        if !(stands_alone(&row) && is_spread) || is_faq && is_question(row.text(0)) {
            if let Piece::Rows { rows, .. } = &mut open {
                rows.push(row);
            }
        } else if is_title(&row) && body.peek().is_some_and(|next| !stands_alone(next)) {
            pieces.push(std::mem::replace(&mut open, group(Some(row.text(0).to_owned()))));
        } else {
            pieces.push(note(&row));
        }
    }
    pieces.push(open);
    pieces
}

/// Outside a table's body, a name has its value beside it. Blanks both, and returns the names.
fn blank_private_pairs(rows: &mut Vec<Row>, columns: &Columns) -> Vec<String> {
    let mut names = Vec::new();
    for row in rows.iter_mut() {
        let is_start = |at: &usize| !row.cells[*at].joins_left && !row.text(*at).is_empty();
        let starts: Vec<usize> = (0..row.cells.len()).filter(is_start).collect();
        for (position, name) in starts.iter().enumerate().rev().skip(1) {
            if columns.is_private_label(row.text(*name)) {
                names.push(row.text(*name).to_owned());
                let end = starts.get(position + 2).copied().unwrap_or(row.cells.len());
                row.cells[*name..end].iter_mut().for_each(|cell| cell.text.clear());
            }
        }
    }
    rows.retain(|row| row.filled_count() > 0);
    names
}

/// Its first row and its height, which is 0 where the rows have no header.
fn find_header(rows: &[Row], origin: Origin, columns: &Columns) -> Option<(usize, usize)> {
    let top = &rows[..rows.len().min(HEADER_SEARCH_ROWS)];
    let widest = top.iter().filter(|row| row.distinct().len() > 1).map(Row::filled_count).max()?;
    // A header may leave one of many columns unnamed.
    let enough = if widest > 3 { widest - 1 } else { widest };
    let takes_two = |at: usize| rows.len() > at + 2 && is_upper_half(&rows[at], &rows[at + 1]);
    let is_full = |at: &usize| {
        let is_corner = rows[*at].text(0).is_empty() && rows[*at].filled_count() + 1 == widest;
        rows[*at].distinct().len() > 1
            && (rows[*at].filled_count() >= enough
                || is_corner
                || takes_two(*at)
                || names_roles(&rows[*at], columns))
    };
    let start = if origin == Origin::Headed { 0 } else { (0..top.len()).find(is_full)? };
    let is_pair_of_data =
        origin != Origin::Headed && widest == 2 && !names_roles(&rows[start], columns) && {
            let (name, value) = (rows[start].text(0), rows[start].distinct()[1]);
            name.ends_with([':', '：'])
                || !is_name(value)
                || value.starts_with(|c: char| c.is_ascii_digit())
        };
    let is_data = origin == Origin::Drawn
        && !rows[start].distinct().into_iter().all(is_name)
        && !names_roles(&rows[start], columns);
    let height = if is_pair_of_data || is_data { 0 } else { 1 + usize::from(takes_two(start)) };
    (start + height < rows.len()).then_some((start, height))
}

pub fn is_new_header(row: &Row, above: &Row, below: Option<&Row>, columns: &Columns) -> bool {
    let Some(below) = below.filter(|_| row.distinct().len() > 1) else { return false };
    let is_figure =
        |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || "¥￥$".contains(c));
    let is_datum = |cell: &str| is_figure(cell) || !is_name(cell);
    let data_count = |other: &Row| {
        (0..other.cells.len())
            .filter(|at| is_datum(other.text(*at)) && !row.text(*at).is_empty())
            .count()
    };
    let is_reshaped = row.width() != above.width() && row.width() == below.width();
    names_roles(row, columns)
        || !row.distinct().into_iter().any(is_datum)
            && (data_count(below) > 0 && (data_count(above) > 0 || is_reshaped)
                || is_reshaped && row.filled_count() > above.filled_count())
}

/// A form to fill in is only drawn on a grid: its boxes start under one name and end under another.
fn is_form(header: &Row, below: &[Row]) -> bool {
    let continues = |row: &Row, at: usize| row.cells.get(at).is_some_and(|cell| cell.joins_left);
    let straddles = |row: &&Row| {
        let starts =
            (1..row.cells.len()).filter(|at| !continues(row, *at) && continues(header, *at));
        starts.into_iter().any(|start| {
            (start + 1..).take_while(|at| continues(row, *at)).any(|at| !continues(header, at))
        })
    };
    below.iter().filter(straddles).count() > 1
}

/// Whether `upper` names groups of the columns that `lower` names one by one.
fn is_upper_half(upper: &Row, lower: &Row) -> bool {
    let is_merged = upper.cells.iter().any(|cell| cell.joins_left && !cell.text.is_empty());
    let shares_corner =
        lower.cells.first().is_some_and(|cell| cell.joins_above || cell.text.is_empty());
    // Saved as CSV, a merged cell leaves gaps.
    let has_gaps =
        (1..lower.cells.len()).any(|at| upper.text(at).is_empty() && !lower.text(at).is_empty());
    let are_names = |row: &Row| row.distinct().len() > 1 && row.distinct().into_iter().all(is_name);
    let has_figures =
        lower.distinct().iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    are_names(upper)
        && are_names(lower)
        && (shares_corner && (is_merged || has_gaps) || is_merged && !has_figures)
}

fn names_in(header: &[Row]) -> Vec<String> {
    let width = header.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let name = |column: usize| match header {
        [upper, lower] if !lower.text(column).is_empty() => {
            let is_grouped = |at: &usize| !upper.text(*at).is_empty() || lower.text(*at).is_empty();
            let group = (0..=column).rev().find(is_grouped).map_or("", |at| upper.text(at));
            let own = lower.text(column);
            if group == own { own.to_owned() } else { format!("{group} {own}") }
        }
        _ => header[0].text(column).to_owned(),
    };
    (0..width).map(|column| text::one_line(&name(column).replace(UNSEEN, ""))).collect()
}

/// Whether it has both a question and an answer among its names.
pub fn names_roles(row: &Row, columns: &Columns) -> bool {
    let names = row.distinct();
    let has = |role| names.iter().any(|name| is_name(name) && columns.role_of(name) == role);
    (has(Role::Question) || has(Role::Title)) && has(Role::Answer)
}

pub fn is_name(cell: &str) -> bool {
    text::char_count(cell) <= MAX_NAME_CHARS && !cell.contains(['。', '；', '？', '?'])
}

pub fn stands_alone(row: &Row) -> bool {
    row.distinct().len() == 1 && !row.text(0).is_empty() && !row.cells[0].joins_above
}

/// Alone on a row of an FAQ, anything else is the title of the rows below.
fn is_question(cell: &str) -> bool {
    regex!(r"(?i)[?？吗呢]\s*$|怎么|怎样|如何|多少|多久|为什么|哪里|能否|是否|^(how|what|why|when|where|can|do|does|is) ").is_match(cell)
}

fn is_title(row: &Row) -> bool {
    let text = row.distinct().join(" ");
    text::char_count(&text) <= MAX_TITLE_CHARS && !text.contains(['。', '\n'])
}
