//! The only module that knows which YAML library is in use.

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

/// A choice such as `theme: Light` is taken in any letter case. Other text keeps its case.
fn deserialize<T: DeserializeOwned>(mut document: Value) -> Result<T> {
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
        match refused {
            Some(Value::String(word)) if word.contains(|c: char| c.is_ascii_uppercase()) => {
                word.make_ascii_lowercase()
            }
            _ => bail!("{}: {}", error.path(), error.inner()),
        }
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
    fn a_later_layer_changes_only_the_keys_it_names() {
        let layers = ["a: {b: 1, c: 2}\nd: [1, 2]", "a: {c: 3}\nd: [4]", "# nothing", "a:"];
        assert_eq!(
            parse_layers::<Value>(&layers).unwrap(),
            json!({"a": {"b": 1, "c": 3}, "d": [4]})
        );
    }
}
