//! The only module that knows which YAML library is in use.

use std::collections::HashSet;

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
pub use serde_yaml::Value;

/// What a list in a later layer does to the list before it.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Lists {
    Replace,
    /// Its items go first. `{add: [...], remove: [...]}` also takes some out, and `[]` all.
    Add,
}

pub fn write(value: &Value) -> Result<String> {
    Ok(serde_yaml::to_string(value)?)
}

pub fn parse<T: DeserializeOwned>(source: &str) -> Result<T> {
    parse_layers(&[source], Lists::Replace)
}

/// Reads the sources as one document: later ones replace values of earlier ones, key by key.
pub fn parse_layers<T: DeserializeOwned>(sources: &[&str], lists: Lists) -> Result<T> {
    let mut merged = Value::Mapping(Default::default());
    for source in sources {
        // A file holding only comments is null, and changes nothing.
        match serde_yaml::from_str(source)? {
            Value::Null => {}
            layer => merge(&mut merged, layer, lists),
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

fn merge(base: &mut Value, layer: Value, lists: Lists) {
    match (base, layer) {
        // A section whose keys are all commented out.
        (Value::Mapping(_), Value::Null) => {}
        (Value::Mapping(base), Value::Mapping(layer)) => {
            for (key, value) in layer {
                merge(base.entry(key).or_insert(Value::Null), value, lists);
            }
        }
        (Value::Sequence(base), layer)
            if lists == Lists::Add
                && list_edit(&layer).is_some()
                && layer != Value::Sequence(Vec::new()) =>
        {
            let [added, removed] = list_edit(&layer).unwrap_or_default();
            base.retain(|item| !removed.contains(item) && !added.contains(item));
            base.splice(..0, added.iter().cloned());
        }
        (base, layer) => *base = layer,
    }
}

/// The items to add and those to remove. `None` if the value is no edit of a list.
fn list_edit(value: &Value) -> Option<[&[Value]; 2]> {
    let items = |value| match value {
        None | Some(&Value::Null) => Some(&[][..]),
        Some(list) => list.as_sequence().map(Vec::as_slice),
    };
    match value {
        Value::Mapping(edit) if edit.keys().all(|key| key == "add" || key == "remove") => {
            Some([items(edit.get("add"))?, items(edit.get("remove"))?])
        }
        list => Some([items(Some(list))?, &[]]),
    }
}

/// The smallest layer that turns `base` into what `edited` made of it, when lists replaced lists.
/// `None` if it changed nothing.
pub fn difference(base: &Value, edited: &Value, lists: Lists) -> Option<Value> {
    let lacking = |these: &[Value], those: &[Value]| {
        these.iter().filter(|item| !those.contains(item)).cloned().collect::<Vec<_>>()
    };
    match (base, edited) {
        _ if base == edited => None,
        (Value::Mapping(base), Value::Mapping(edited)) => {
            let changed = |(key, value): (&Value, &Value)| {
                Some((
                    key.clone(),
                    base.get(key)
                        .map_or(Some(value.clone()), |old| difference(old, value, lists))?,
                ))
            };
            Some(Value::Mapping(edited.iter().filter_map(changed).collect()))
                .filter(|changes| changes.as_mapping().is_some_and(|changes| !changes.is_empty()))
        }
        (Value::Sequence(base), Value::Sequence(edited)) if lists == Lists::Add => {
            match (lacking(edited, base), lacking(base, edited)) {
                (added, removed) if removed.is_empty() => (!added.is_empty()).then(|| added.into()),
                (added, removed) => Some(Value::Mapping(
                    [("add".into(), added.into()), ("remove".into(), removed.into())]
                        .into_iter()
                        .collect(),
                )),
            }
        }
        _ => Some(edited.clone()),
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
    fn a_difference_laid_over_its_base_has_the_items_of_the_edited_list() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let [base, edited] =
                [(); 2].map(|()| (0..6).filter(|_| random.bool()).collect::<Vec<u8>>());
            let [old, new] = [&base, &edited].map(|list| format!("a: {{b: {list:?}}}"));
            let layer = difference(&parse(&old).unwrap(), &parse(&new).unwrap(), Lists::Add)
                .map(|layer| write(&layer).unwrap());
            let merged: Value =
                parse_layers(&[&old, &layer.unwrap_or_default()], Lists::Add).unwrap();
            let mut items: Vec<u8> = serde_json::from_value(merged["a"]["b"].clone()).unwrap();
            items.sort_unstable();
            assert_eq!(items, edited);
        }
    }

    #[test]
    fn a_later_layer_changes_only_the_keys_it_names() {
        let layers = ["a: {b: 1, c: 2}\nd: [1, 2]", "a: {c: 3}\nd: [4]", "# nothing", "a:"];
        assert_eq!(
            parse_layers::<Value>(&layers, Lists::Replace).unwrap(),
            json!({"a": {"b": 1, "c": 3}, "d": [4]})
        );
    }
}
