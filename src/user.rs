//! Who a conversation, a profile or a usage record belongs to.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text;

const MAX_CHARS: usize = 64;

/// A user id as its caller gave it. Two spellings are two users, except that `user_1001` is `1001`.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct UserId(String);

impl UserId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id in a spreadsheet's cell, which may be formatted as a number: `1.001E+03`, `1,001` or `1001.0`.
    pub fn from_cell(cell: &str) -> Result<Self> {
        let id: String = cell.nfkc().collect();
        let id = id.trim();
        if let Some(parts) = regex!(r"^([1-9])\.?([0-9]*)[eE]\+([0-9]+)$").captures(id) {
            ensure!(parts[3].parse() == Ok(parts[2].len()), t!("user.rounded", id = id));
            return format!("{}{}", &parts[1], &parts[2]).parse();
        }
        let number = regex!(r"^(?i:user[_ -]?)?([0-9]+|[0-9]{1,3}(?:[, ][0-9]{3})+)(?:\.0+)?$");
        number.captures(id).map_or(id.to_owned(), |parts| parts[1].replace([',', ' '], "")).parse()
    }
}

impl FromStr for UserId {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        let is_visible = !id.trim().is_empty() && !id.contains(char::is_control);
        ensure!(
            is_visible && text::char_count(id) <= MAX_CHARS,
            t!("user.invalid", limit = MAX_CHARS)
        );
        let number = regex!("^user_([0-9]+)$").captures(id);
        Ok(Self(number.map_or(id.to_owned(), |parts| parts[1].to_owned())))
    }
}

impl<'de> Deserialize<'de> for UserId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // YAML and JSON writers both leave a numeric id unquoted.
        let written = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(id) => id,
            serde_json::Value::Number(id) => id.to_string(),
            _ => String::new(),
        };
        written.parse().map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for UserId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl JsonSchema for UserId {
    fn schema_name() -> Cow<'static, str> {
        "UserId".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number"], "pattern": r"^[^\x00-\x1f\x7f-\x9f]*$", "minLength": 1, "maxLength": MAX_CHARS})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callers_id_is_taken_as_given() {
        for id in ["1002", "User1002", "user 1002", "1,002", "1002.0", "１００２", " 1002"] {
            assert_eq!(id.parse::<UserId>().unwrap().as_str(), id);
        }
        assert_eq!("user_1002".parse::<UserId>().unwrap().as_str(), "1002");
    }

    #[test]
    fn a_cells_spellings_of_one_id_are_equal_and_other_ids_are_kept() {
        let parsed = |id: &str| UserId::from_cell(id).map(|id| id.0).ok();
        for id in ["1001", " user_1001 ", "USER1001", "１００１", "1001.0", "1,001", "1.001E+03"]
        {
            assert_eq!(parsed(id).as_deref(), Some("1001"));
        }
        for id in ["user_a", "张三", "007"] {
            assert_eq!(parsed(id).as_deref(), Some(id));
        }
        for id in [" ", "a\x1bb", &"x".repeat(65), "1.38E+10"] {
            assert_eq!(parsed(id), None, "{id}");
        }
    }
}
