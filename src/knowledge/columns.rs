//! What a table's columns are for, by their names.

use anyhow::Result;
use indexmap::IndexMap;
use jiff::civil::Date;
use serde::Deserialize;
use unicode_width::UnicodeWidthStr;

use crate::settings::resources::Resources;
use crate::settings::{ColumnRole as Role, Inferences};
use crate::text::{self, Phrases};

const FILE: &str = "config/words/columns.yaml";
/// A wider cell that holds a private name is a sentence about it.
const MAX_LABEL_WIDTH: usize = 24;

/// `config/words/columns.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Columns {
    roles: IndexMap<Role, Phrases>,
    selling_prices: Phrases,
    costs: Phrases,
    people: Phrases,
    dittos: Vec<String>,
    switched_off: Phrases,
    switched_on: Phrases,
    yes: Phrases,
    no: Phrases,
    /// The desk's own word on a column, by its folded name.
    #[serde(skip)]
    own: IndexMap<String, Role>,
    /// Changes whenever a file would be read differently.
    #[serde(skip)]
    pub recipe: String,
}

impl Columns {
    pub fn load(resources: &Resources, corrections: &Inferences) -> Result<Self> {
        let named = corrections.columns.iter();
        let own: IndexMap<String, Role> = named
            .flat_map(|(role, names)| names.iter().map(|name| (header_name(name), *role)))
            .collect();
        let recipe = blake3::hash(format!("{own:?}{}", resources.checksum(FILE)?).as_bytes());
        Ok(Self { own, recipe: recipe.to_hex()[..12].to_owned(), ..resources.yaml(FILE)? })
    }

    /// The columns that hold what the desk pays or earns, which only a selling price beside them shows.
    pub fn cost_columns(&self, names: &[String]) -> Vec<usize> {
        let names: Vec<String> = names
            .iter()
            .map(|name| regex!(r"\(.*").replace(&header_name(name), "").into_owned())
            .collect();
        let costs: Vec<usize> =
            (0..names.len()).filter(|at| self.costs.are_in(&names[*at])).collect();
        let has_price = (0..names.len())
            .any(|at| !costs.contains(&at) && self.selling_prices.are_in(&names[at]));
        if has_price || costs.len() > 1 { costs } else { Vec::new() }
    }

    /// The role that the desk has given a column.
    pub fn corrected(&self, name: &str) -> Option<Role> {
        self.own.get(&header_name(name)).copied()
    }

    pub fn role_of(&self, name: &str) -> Role {
        let whole = header_name(name);
        if let Some(role) = self.own.get(&whole) {
            return *role;
        }
        // A remark in brackets may make a column private, and otherwise says nothing of its role.
        let bare = regex!(r"\(.*|[ *:]*[0-9]*[ *:]*$").replace_all(&whole, "");
        let fits = |role: Role, cues: &Phrases| {
            cues.are_in(if role == Role::Private { &whole } else { bare.trim() })
        };
        self.roles
            .iter()
            .find(|(role, cues)| fits(**role, cues))
            .map_or(Role::Value, |(role, _)| *role)
    }

    pub fn is_private_label(&self, cell: &str) -> bool {
        cell.width() <= MAX_LABEL_WIDTH && self.role_of(cell) == Role::Private
    }

    pub fn is_ditto(&self, cell: &str) -> bool {
        self.dittos
            .iter()
            .any(|ditto| ditto.eq_ignore_ascii_case(cell.trim_end_matches(['。', '.'])))
    }

    pub fn names_people(&self, name: &str) -> bool {
        self.people.are_in(&header_name(name))
    }

    /// `name` is that of a status column; under `停用`, a yes is what switches a row off.
    pub fn is_switched_off(&self, name: &str, value: &str) -> bool {
        let says_off =
            |text: &str| self.switched_off.are_in(text) && !self.switched_on.are_in(text);
        let (name, value) = (header_name(name), header_name(value));
        match () {
            _ if self.yes.are_all_of(&value) => says_off(&name),
            _ if self.no.are_all_of(&value) => !says_off(&name),
            _ => says_off(&value),
        }
    }
}

/// Also takes `similarQuestions` and `valid_until` apart, and joins Chinese that a cell wrapped.
pub fn header_name(name: &str) -> String {
    let spaced = regex!("([a-z])([A-Z])").replace_all(name, "$1 $2").replace('_', " ");
    text::close_gaps(&text::one_line(&text::fold(&spaced)))
        .trim_start_matches(['*', ' '])
        .to_owned()
}

/// The day in a cell of dates. One that names only a month or a year means its last day or its first.
/// A length of use, such as 2000 hours, is no date.
pub fn date_in(cell: &str, is_end: bool) -> Option<Date> {
    let folded = text::fold(cell);
    let is_amount = regex!(r"^[^0-9]*[0-9]{4} ?[\p{L}--[年前底止起]]").is_match(&folded);
    text::day::written(&folded)
        .filter(|_| !is_amount)
        .map(|(first, last)| if is_end { last } else { first })
}
