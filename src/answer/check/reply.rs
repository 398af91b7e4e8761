//! A model's reply as sentences, each with the passages that it cites.

use crate::text;

#[derive(Debug, PartialEq)]
pub struct Sentence {
    /// Without its citations, list number or emphasis.
    pub text: String,
    /// Positions among the passages, from 0.
    pub cited: Vec<usize>,
}

/// A citation of no passage is left out, as it is of what the user reads.
pub fn sentences(reply: &str, passage_count: usize) -> Vec<Sentence> {
    let mark = regex!(r" ?[\[【]([0-9]{1,2}(?:[,，、 ]+[0-9]{1,2})*)[\]】]");
    let sentence = regex!(
        r"(?:[^。！？!?.]|[.!?][^\s\[【])*(?:[。！？!?.]+[”）)]?(?: ?[\[【][0-9,，、 ]+[\]】])*|$)"
    );
    let mut found: Vec<Sentence> = Vec::new();
    for line in reply.lines() {
        let line = regex!(
            r"^[\s>#*+·•-]*(?:[(（]?[0-9]{1,2}(?:\.\s|[、)）])|第.步[:：，,]?|```.*)?|\*\*|`"
        )
        .replace_all(line, "")
        .replace("](", "] (");
        for piece in sentence.find_iter(&line).map(|piece| piece.as_str()) {
            let mut cited = Vec::new();
            let plain = mark.replace_all(piece, |parts: &regex::Captures| {
                let numbers: Vec<usize> = parts[1]
                    .split(|c: char| !c.is_ascii_digit())
                    .filter_map(|digits| digits.parse().ok())
                    .collect();
                let is_passage = |number: &usize| (1..=passage_count).contains(number);
                if numbers.len() > 1 && !numbers.iter().all(is_passage) {
                    return parts[0].to_owned();
                }
                cited.extend(numbers.into_iter().filter(is_passage).map(|number| number - 1));
                String::new()
            });
            match found.last_mut() {
                _ if plain.contains(char::is_alphanumeric) => {
                    found.push(Sentence { text: text::one_line(&plain), cited })
                }
                Some(last) => last.cited.extend(cited),
                None => {}
            }
        }
    }
    found
}
