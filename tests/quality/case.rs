//! One practice conversation, and the grade of the reply to its last message.

use std::path::Path;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// For each thing that is asked. A customer reads no further.
const READ_CHARS: usize = 300;
const READ_SOURCES: usize = 3;

#[derive(Deserialize)]
pub struct Case {
    pub messages: Vec<String>,
    expect: Expected,
    /// Each thing that is needed, in any of its spellings.
    must: Vec<Vec<String>>,
    #[serde(default)]
    must_not: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Expected {
    Answer,
    /// A question about which scope is meant.
    Ask,
    /// The documents have no answer.
    None,
}

#[derive(Deserialize)]
pub struct Reply {
    pub reply: String,
    answer: Option<String>,
    confidence: Option<String>,
    choices: Vec<String>,
    sources: Vec<Source>,
}

#[derive(Deserialize)]
struct Source {
    text: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Grade {
    Right,
    /// `found`, and not right.
    Wrong,
    /// Not `found`, with the answer among the first sources.
    Offered,
    Missed,
}

pub fn read(path: &Path) -> Vec<Case> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Case {
    pub fn grade(&self, reply: &Reply) -> Grade {
        let is_found = reply.confidence.as_deref() == Some("found");
        let has_all = |text: &str| self.must.iter().all(|spellings| holds(text, spellings));
        let answer = reply.answer.as_deref().unwrap_or_default();
        let opening: String = answer.chars().take(READ_CHARS * self.must.len()).collect();
        let sources: String =
            reply.sources.iter().take(READ_SOURCES).map(|source| source.text.as_str()).collect();
        match self.expect {
            Expected::None if !is_found => Grade::Right,
            Expected::Ask if has_all(&reply.choices.join(" ")) => Grade::Right,
            Expected::Answer if is_found && has_all(&opening) && !holds(answer, &self.must_not) => {
                Grade::Right
            }
            _ if is_found => Grade::Wrong,
            Expected::Answer if has_all(&sources) => Grade::Offered,
            _ => Grade::Missed,
        }
    }
}

impl Grade {
    pub fn letter(self) -> char {
        match self {
            Self::Right => 'r',
            Self::Wrong => 'W',
            Self::Offered => 'o',
            Self::Missed => 'm',
        }
    }

    pub fn of_letter(letter: char) -> Self {
        let all = [Self::Right, Self::Wrong, Self::Offered, Self::Missed];
        all.into_iter().find(|grade| grade.letter() == letter).unwrap()
    }
}

fn holds(text: &str, spellings: &[String]) -> bool {
    let squeezed = |text: &str| text.nfkc().filter(|c| !c.is_whitespace()).collect::<String>();
    spellings.iter().any(|spelling| squeezed(text).contains(&squeezed(spelling)))
}
