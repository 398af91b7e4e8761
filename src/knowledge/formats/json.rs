//! FAQs exported as JSON or JSON Lines. Other JSON is a program's data, and gives no entries.

use anyhow::{Context, Result};
use indexmap::IndexSet;
use serde_json::{Deserializer, Map, Value};

use crate::knowledge::document::{Block, Kind};
use crate::knowledge::grid::{self, Origin, Row, Table};
use crate::passage::Place;

/// A record's fields, with those of the objects around it.
type Record = Vec<(String, String)>;

pub fn read(source: &str) -> Result<Vec<Block>> {
    let (mut records, mut stream) =
        (Vec::new(), Deserializer::from_str(source).into_iter::<Value>());
    let (mut line, mut counted_bytes) = (1, 0);
    loop {
        let start = source.len() - source[stream.byte_offset()..].trim_start().len();
        let Some(value) = stream.next() else { break };
        line += source[counted_bytes..start].matches('\n').count() as u32;
        counted_bytes = start;
        let mut own = Vec::new();
        collect(&value.with_context(|| t!("document.corrupt"))?, &mut own);
        // Only a record on a line of its own can be cited by it.
        let place = if own.len() == 1 { Place::line(line) } else { Place::default() };
        records.extend(own.into_iter().map(|record| (place, record)));
    }
    let names: IndexSet<&String> =
        records.iter().flat_map(|(_, record)| record).map(|(name, _)| name).collect();
    grid::check_cell_count(names.len() * records.len())?;
    let header = Row::of(Place::default(), names.iter().map(|name| name.to_string()));
    let rows = records.iter().map(|(place, record)| {
        let cell = |name: &&String| {
            record.iter().find(|(own, _)| own == *name).map(|(_, value)| value.clone())
        };
        Row::of(*place, names.iter().map(|name| cell(name).unwrap_or_default()))
    });
    let table = Table { rows: [header].into_iter().chain(rows).collect(), origin: Origin::Data };
    Ok(vec![Kind::Table(table).at(Place::default())])
}

fn collect(value: &Value, records: &mut Vec<Record>) {
    match value {
        Value::Array(items) => match exchange(items) {
            Some(record) => records.push(record),
            None => items.iter().for_each(|item| collect(item, records)),
        },
        Value::Object(fields) if is_keyed_by_question(fields) => records.extend(
            fields
                .iter()
                .filter_map(|(question, answer)| Some(pair(question.clone(), text_of(answer)?))),
        ),
        Value::Object(fields) => {
            let count = records.len();
            fields
                .values()
                .filter(|value| text_of(value).is_none())
                .for_each(|value| collect(value, records));
            // An object with several records inside it only wraps them.
            let record = flattened(fields);
            if record.len() > 1
                && records.len() - count <= 1
                && records
                    .get(count)
                    .is_none_or(|inner| inner.len() <= record.len() && !is_pair(inner))
            {
                records.truncate(count);
                records.push(record);
            }
        }
        _ => {}
    }
}

/// Unlike a record with a field such as `"Published?": true`.
fn is_keyed_by_question(fields: &Map<String, Value>) -> bool {
    let asks = |(key, value): &(&String, &Value)| key.ends_with(['?', '？']) && !value.is_boolean();
    2 * fields.iter().filter(asks).count() >= fields.len().max(1)
}

/// One user's message with one assistant's, as training sets hold them.
fn exchange(messages: &[Value]) -> Option<Record> {
    let said_by =
        |role: &str| text_of(&messages.iter().find(|message| message["role"] == role)?["content"]);
    Some(pair(said_by("user")?, said_by("assistant")?))
}

fn pair(question: String, answer: String) -> Record {
    vec![("question".to_owned(), question), ("answer".to_owned(), answer)]
}

fn is_pair(record: &Record) -> bool {
    record.iter().any(|(name, _)| name == "question")
}

/// `{"answer": {"text": …}}` is read as `{"answer": …}`.
fn flattened(fields: &Map<String, Value>) -> Record {
    let inner = |value: &Value| {
        ["text", "content", "value"].iter().find_map(|key| text_of(value.get(key)?))
    };
    let deep = |value: &Value| match value {
        Value::Array(items) => {
            items.iter().map(inner).collect::<Option<Vec<_>>>().map(|texts| texts.join("\n"))
        }
        other => inner(other),
    };
    let named = fields.iter().filter(|(name, _)| !name.starts_with('@'));
    named
        .filter_map(|(name, value)| Some((name.clone(), text_of(value).or_else(|| deep(value))?)))
        .collect()
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Array(items) => {
            items.iter().map(text_of).collect::<Option<Vec<_>>>().map(|texts| texts.join("\n"))
        }
        Value::Object(_) => None,
        Value::Null => Some(String::new()),
        other => Some(other.to_string()),
    }
}
