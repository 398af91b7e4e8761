//! A desk's corrections of what is inferred from its documents. `docs/desks.md` explains each key.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnRole {
    Question,
    Similar,
    Answer,
    /// The question, where a table has answers and no other.
    Title,
    Category,
    AppliesTo,
    /// Says what a row applies to in an FAQ, and elsewhere if its values look like scopes.
    Scope,
    Status,
    ValidFrom,
    ValidUntil,
    Private,
    /// Its row is about one customer, and only this key finds it.
    RecordKey,
    PartKey,
    Serial,
    /// Names its row.
    Label,
    /// An ordinary column.
    #[serde(alias = "public")]
    Value,
}

impl ColumnRole {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inferences {
    /// The names of the columns that have each role.
    pub columns: IndexMap<ColumnRole, Vec<String>>,
    /// By kind, each scope with its other names.
    pub scopes: IndexMap<String, IndexMap<String, Vec<String>>>,
    pub not_scopes: Vec<String>,
    /// Files, by their path within the folder.
    pub superseded: Vec<String>,
    pub in_force: Vec<String>,
    /// Files or folders that customers get, whatever they seem to hold.
    pub public: Vec<String>,
    pub staff_only: Vec<String>,
    /// The way to a person, as staff gave it in the interface.
    #[serde(skip)]
    pub contact: Option<String>,
}

/// One correction that was made in the interface. `users.db` stores it as JSON.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    Public(String),
    StaffOnly(String),
    InForce(String),
    Superseded(String),
    NotScope(String),
    Column(String, ColumnRole),
    Contact(String),
}

impl Correction {
    /// Whether only one of the two can hold.
    pub fn replaces(&self, other: &Self) -> bool {
        use Correction::*;
        match (self, other) {
            (Public(a) | StaffOnly(a), Public(b) | StaffOnly(b))
            | (InForce(a) | Superseded(a), InForce(b) | Superseded(b))
            | (NotScope(a), NotScope(b))
            | (Column(a, _), Column(b, _)) => a == b,
            (Contact(_), Contact(_)) => true,
            _ => false,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Public(file) => t!("correction.public", file = file),
            Self::StaffOnly(file) => t!("correction.staff_only", file = file),
            Self::InForce(file) => t!("correction.in_force", file = file),
            Self::Superseded(file) => t!("correction.superseded", file = file),
            Self::NotScope(name) => t!("correction.not_scope", name = name),
            Self::Column(name, ColumnRole::Private) => t!("correction.private", name = name),
            Self::Column(name, _) => t!("correction.ordinary", name = name),
            Self::Contact(contact) => t!("correction.contact", contact = contact),
        }
    }
}

impl Inferences {
    /// A correction wins over what the desk's file says of the same thing.
    pub fn correct(&mut self, correction: Correction) {
        let shift = |name: String, from: &mut Vec<String>, to: &mut Vec<String>| {
            from.retain(|listed| *listed != name);
            to.push(name);
        };
        match correction {
            Correction::Public(file) => shift(file, &mut self.staff_only, &mut self.public),
            Correction::StaffOnly(file) => shift(file, &mut self.public, &mut self.staff_only),
            Correction::InForce(file) => shift(file, &mut self.superseded, &mut self.in_force),
            Correction::Superseded(file) => shift(file, &mut self.in_force, &mut self.superseded),
            Correction::NotScope(name) => self.not_scopes.push(name),
            Correction::Column(name, role) => {
                self.columns.values_mut().for_each(|names| names.retain(|listed| *listed != name));
                self.columns.entry(role).or_default().push(name);
            }
            Correction::Contact(contact) => self.contact = Some(contact),
        }
    }
}
