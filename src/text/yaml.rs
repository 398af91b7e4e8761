//! The only module that knows which YAML library is in use.

use std::collections::HashSet;

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use serde_yaml::Value;

pub fn parse<T: DeserializeOwned>(source: &str) -> Result<T> {
    parse_layers(&[source])
}

/// Reads the sources as one document: later ones replace values of earlier ones, key by key.
pub fn parse_layers<T: DeserializeOwned>(sources: &[&str]) -> Result<T> {
    let mut merged = Value::Mapping(Default::default());
    for source in sources {
        // A file holding only comments is null, and changes nothing.
        match serde_yaml::from_str(source)? {
            Value::Null => {}
            layer => merge(&mut merged, layer),
        }
    }
    deserialize(merged)
}

/// Takes `theme: Light` in any letter case, `k: "3"` for a number, and `6` for text where text is
/// wanted. What is accepted as it stands is never changed.
fn deserialize<T: DeserializeOwned>(mut document: Value) -> Result<T> {
    let mut mended = HashSet::new();
    loop {
        let error = match serde_path_to_error::deserialize(&document) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        let refused = error.path().iter().try_fold(&mut document, |value, step| match step {
            Segment::Seq { index } => value.get_mut(index),
            Segment::Map { key } => value.get_mut(key),
            Segment::Enum { .. } | Segment::Unknown => Some(value),
        });
        match refused
            .filter(|_| mended.insert(error.path().to_string()))
            .and_then(|value| Some((other_spelling(value)?, value)))
        {
            Some((other, value)) => *value = other,
            None => bail!("{}: {}", error.path(), error.inner()),
        }
    }
}

fn other_spelling(value: &Value) -> Option<Value> {
    match value {
        Value::String(word) => match word.trim().parse() {
            Ok(number) => Some(Value::Number(number)),
            Err(_) => Some(word.to_ascii_lowercase().into()),
        },
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn merge(base: &mut Value, layer: Value) {
    match (base, layer) {
        // A section whose keys are all commented out.
        (Value::Mapping(_), Value::Null) => {}
        (Value::Mapping(base), Value::Mapping(layer)) => {
            for (key, value) in layer {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, layer) => *base = layer,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_number_may_be_quoted_and_a_word_may_be_a_number() {
        let parsed: std::collections::HashMap<String, (u8, f32, String)> =
            parse("a: ['3', \"-0.5\", 6]").unwrap();
        assert_eq!(parsed["a"], (3, -0.5, "6".to_owned()));
    }

    #[test]
    fn a_later_layer_changes_only_the_keys_it_names() {
        let layers = ["a: {b: 1, c: 2}\nd: [1, 2]", "a: {c: 3}\nd: [4]", "# nothing", "a:"];
        assert_eq!(
            parse_layers::<Value>(&layers).unwrap(),
            json!({"a": {"b": 1, "c": 3}, "d": [4]})
        );
    }
}
