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
}
