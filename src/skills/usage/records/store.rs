//! The records, once read.

use std::collections::BTreeMap;

use crate::skills::usage::item::Item;
use crate::text::month::Month;
use crate::user::UserId;

/// One user's month.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// What is known of the user, each in the record's own words.
    pub features: Box<[String]>,
    pub metrics: Box<[Item]>,
    pub consumables: Box<[Item]>,
    pub comparison: Box<[String]>,
    /// Of the month's last row, if rows have days.
    pub last_day: Option<u8>,
}

/// One user's records, each with the line that it came from.
pub type RecordsByMonth = BTreeMap<Month, (u32, Record)>;

#[derive(Debug, Default)]
pub struct Records {
    pub by_user: BTreeMap<UserId, RecordsByMonth>,
    /// One message for each row that was left out.
    pub problems: Vec<String>,
    /// Whether they came in the packed form, which has a template of its own.
    pub is_packed: bool,
}
