//! What the index holds: a passage, with the ways of asking for it and the parts that can answer.

use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::ground::Ground;
use super::{columns, questions};
use crate::audience::{Restriction, Viewer};
use crate::passage::{self, Passage};
use crate::settings::ColumnRole as Role;
use crate::text::{self, personal};
use crate::user::UserId;

/// A longer entry has its last sentences read as one.
const MAX_PARTS: usize = 32;
const MAX_WORDINGS: usize = 200;
const CONTEXT_CHARS: usize = 24;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Entry {
    pub passage: Passage,
    /// Its question, heading or label, and then any similar questions.
    pub wordings: Vec<String>,
    /// Wordings that a chat model wrote. They help a search, and are shown to no one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prepared: Vec<String>,
    /// Wordings that the desk added.
    pub taught: Vec<String>,
    pub shape: Shape,
    /// Of a table's row, without its private columns.
    pub fields: Vec<Field>,
    /// The columns in which its row has a picture, or a formula with no stored value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<String>,
    /// For a cell of a from-and-to table, its two ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<[String; 2]>,
    /// The remarks for staff that were written beside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Why it is restricted. It is counted when the file is read, and not stored.
    #[serde(skip)]
    pub ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Shape {
    /// Running text, which needs its headings to be understood.
    #[default]
    Prose,
    /// A numbered entry that says one thing.
    Item,
    /// A question with its answer.
    Question,
    Row,
    /// A row of a short table with many columns, whose cells are worth matching one by one.
    WideRow,
    /// A row for one range of amounts, in a short table of them.
    Band,
    /// A row about one person or case, which only a number, a name or a contact finds.
    Record,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Field {
    pub name: String,
    pub value: String,
    pub role: Role,
    /// In a row about a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute: Option<Attribute>,
}

/// What a cell says about the person of its row.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Attribute {
    /// The user with this id gets the whole row.
    MemberNumber,
    /// Of an order or a ticket. Whoever gives it gets the row's states.
    CaseNumber,
    Name,
    /// A telephone number, a mailbox or an identity number.
    Contact,
    /// How the case stands, which identifies no one.
    State,
    Detail,
}

impl Attribute {
    pub fn finds_row(self) -> bool {
        !matches!(self, Self::State | Self::Detail)
    }
}

impl Field {
    pub fn labelled(&self) -> String {
        match self.name.as_str() {
            name if name.is_empty() || name == self.value => self.value.clone(),
            name => format!("{name}：{}", self.value),
        }
    }
}

/// A sentence, a step, a block of code or a cell with its label, as plain text.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub text: String,
    pub is_step: bool,
    /// Whether it began a line, so that it should again.
    pub opens_line: bool,
}

impl Entry {
    /// An answer that the desk typed.
    pub fn taught(question: &str, answer: &str) -> Self {
        let passage = Passage {
            text: format!("{question}\n{answer}"),
            lead: Some(question.to_owned()),
            ..Passage::default()
        };
        Self {
            passage,
            wordings: vec![question.to_owned()],
            shape: Shape::Question,
            ..Self::default()
        }
    }

    /// An entry of its own for the remarks that were written beside this one, so that staff can search them.
    pub fn of_remarks(&self) -> Self {
        let headings = self.passage.headings.iter().map(String::as_str).chain(self.lead());
        let passage = Passage {
            place: self.passage.place,
            text: self.remarks.join("\n"),
            headings: headings.map(str::to_owned).collect(),
            ..Passage::default()
        };
        let mut entry = Self { passage, ..Self::default() };
        entry.restrict(Ground::Remark);
        entry
    }

    /// Of two restrictions the stronger holds. A row that is internal is not even its own member's.
    pub fn restrict(&mut self, ground: Ground) {
        if !matches!(ground, Ground::People(_)) {
            let attributes = self.fields.iter_mut().filter_map(|field| field.attribute.as_mut());
            for number in attributes.filter(|attribute| {
                matches!(attribute, Attribute::MemberNumber | Attribute::CaseNumber)
            }) {
                *number = Attribute::Contact;
            }
        }
        if self.passage.restriction < Some(ground.restriction()) {
            (self.passage.restriction, self.ground) = (Some(ground.restriction()), Some(ground));
        }
    }

    /// What this viewer may have of it. Every entry that leaves the index passes through here.
    pub fn seen_by(mut self, viewer: &Viewer) -> Option<Self> {
        let Viewer::Customer(user) = viewer else { return Some(self) };
        self.remarks.clear();
        if self.passage.restriction.is_none() {
            return Some(self);
        }
        if !user.as_ref().is_some_and(|user| self.is_owned_by(user)) {
            self.with(Attribute::CaseNumber).next().and(self.with(Attribute::State).next())?;
            let names: Vec<String> =
                self.with(Attribute::Name).map(|name| name.value.clone()).collect();
            self.fields.retain(|field| match field.attribute {
                Some(Attribute::CaseNumber) => true,
                // "Signed for by" a name is a state too.
                Some(Attribute::State) => {
                    !personal::has_contact(&text::normalize(&field.value))
                        && !names.iter().any(|name| field.value.contains(name))
                }
                _ => false,
            });
            self.wordings.clear();
            self.passage.headings.clear();
        }
        for field in &mut self.fields {
            field.role = match (field.attribute, field.role) {
                (Some(Attribute::CaseNumber), Role::Serial) => Role::RecordKey,
                (_, role @ (Role::RecordKey | Role::Label)) => role,
                _ => Role::Value,
            };
        }
        (self.shape, self.passage.restriction) = (Shape::Record, Some(Restriction::Own));
        self.taught.clear();
        self.prepared.clear();
        self.write_out();
        Some(self)
    }

    pub fn is_owned_by(&self, user: &UserId) -> bool {
        self.with(Attribute::MemberNumber)
            .any(|number| UserId::from_cell(&number.value).is_ok_and(|member| member == *user))
    }

    fn with(&self, attribute: Attribute) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.attribute == Some(attribute))
    }

    /// Makes a row's text of its cells.
    pub(super) fn write_out(&mut self) {
        let mut seen = HashSet::new();
        self.wordings.retain(|wording| seen.insert(wording.clone()));
        // An FAQ's bookkeeping would only distract a search.
        let is_shown = |field: &&Field| {
            self.shape != Shape::Question
                || field.attribute.is_some()
                || !matches!(field.role, Role::Serial | Role::Status | Role::ValidFrom)
        };
        self.passage.text =
            self.fields.iter().filter(is_shown).map(Field::labelled).collect::<Vec<_>>().join("；");
        self.passage.lead = self.wordings.first().cloned();
    }

    pub fn lead(&self) -> Option<&str> {
        self.wordings.first().map(String::as_str)
    }

    /// Its own, then the prepared ones, then the taught ones.
    pub fn all_wordings(&self) -> impl Iterator<Item = &str> {
        let own = self.wordings.iter().take(MAX_WORDINGS);
        own.chain(&self.prepared).chain(&self.taught).map(String::as_str)
    }

    /// Where the prepared ones stand among [`Self::all_wordings`].
    pub fn prepared_range(&self) -> Range<usize> {
        let start = self.wordings.len().min(MAX_WORDINGS);
        start..start + self.prepared.len()
    }

    pub fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.role == role).map(|field| field.value.as_str())
    }

    /// The first and last day on which it holds, where its row gives them.
    pub fn validity(&self) -> (Option<Date>, Option<Date>) {
        let date = |role, is_end| self.values(role).find_map(|cell| columns::date_in(cell, is_end));
        (date(Role::ValidFrom, false), date(Role::ValidUntil, true))
    }

    /// Its order, member and part numbers, each in its one spelling.
    pub fn keys(&self) -> Vec<String> {
        let is_key = |field: &&Field| {
            matches!(field.role, Role::RecordKey | Role::PartKey)
                || matches!(field.attribute, Some(Attribute::MemberNumber | Attribute::CaseNumber))
        };
        self.fields
            .iter()
            .filter(is_key)
            .flat_map(|field| text::keys(&text::fold(&field.value)))
            .collect()
    }

    /// The names, contacts and numbers by which a row about a person is found, each through [`text::bare`].
    pub fn handles(&self) -> impl Iterator<Item = String> {
        let finding =
            self.fields.iter().filter(|field| field.attribute.is_some_and(Attribute::finds_row));
        finding.map(|field| text::bare(field.value.trim_end_matches(".0")))
    }

    /// The cells that say something about the row's subject.
    pub fn value_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| {
            matches!(
                field.role,
                Role::Value | Role::Answer | Role::Status | Role::ValidFrom | Role::ValidUntil
            )
        })
    }

    pub fn parts(&self) -> Vec<Part> {
        let mut parts = match self.shape {
            Shape::Row | Shape::WideRow | Shape::Band | Shape::Record => {
                let part = |field: &Field| Part {
                    text: field.labelled(),
                    is_step: false,
                    opens_line: false,
                };
                self.value_fields().map(part).collect()
            }
            _ => parts_of(&self.body()),
        };
        for extra in parts.split_off(parts.len().min(MAX_PARTS)) {
            parts[MAX_PARTS - 1].text += &format!("\n{}", extra.text);
        }
        parts
    }

    /// What it says, without its question or heading.
    pub fn body(&self) -> String {
        match self.shape {
            Shape::Question if !self.fields.is_empty() => {
                self.values(Role::Answer).collect::<Vec<_>>().join("\n")
            }
            Shape::Question => {
                let (_, below) = self.passage.text.split_once('\n').unwrap_or_default();
                questions::answer_label().replace(below, "").trim().to_owned()
            }
            Shape::Item => passage::without_marker(self.passage.body()).to_owned(),
            // A heading with nothing under it says nothing.
            _ if self.passage.text.starts_with('#') && !self.passage.text.contains('\n') => {
                String::new()
            }
            _ => self.passage.body().to_owned(),
        }
    }

    /// All that it says and is asked by, without an FAQ's column names.
    pub fn searched_text(&self) -> String {
        let own = match self.shape {
            Shape::Question if !self.fields.is_empty() => self
                .fields
                .iter()
                .filter(|field| {
                    matches!(
                        field.role,
                        Role::Question | Role::Answer | Role::Category | Role::Value
                    )
                })
                .map(|field| field.value.as_str())
                .collect(),
            _ => vec![passage::without_marker(&self.passage.text)],
        };
        own.into_iter()
            .chain(self.all_wordings().skip(self.wordings.len().min(1)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What a reader needs beside one of its parts to understand it.
    pub fn context(&self) -> &str {
        let heading = self.passage.headings.last().filter(|_| self.shape == Shape::Prose);
        let context = self.lead().or(heading.map(String::as_str)).unwrap_or_default();
        without_number(context)
    }

    /// The same, and for a row what its table is about.
    pub fn subject(&self) -> String {
        let heading = self
            .passage
            .headings
            .last()
            .filter(|_| matches!(self.shape, Shape::Row | Shape::WideRow | Shape::Band));
        let heading = heading
            .map(|heading| text::first_chars(without_number(heading), CONTEXT_CHARS))
            .filter(|heading| !heading.starts_with("Sheet"));
        let measure =
            self.fields.iter().find(|field| self.shape == Shape::Band && field.role == Role::Label);
        let pieces = heading
            .into_iter()
            .chain(measure.map(|field| field.name.as_str()))
            .chain([self.context()]);
        pieces.collect::<Vec<_>>().join(" ")
    }

    /// The texts that get a vector each: its wordings, and then its parts.
    pub fn facets(&self) -> Vec<String> {
        let in_context = |part: Part| match self.shape {
            Shape::Question | Shape::Item => part.text,
            _ => format!("{} {}", text::first_chars(self.context(), CONTEXT_CHARS), part.text)
                .trim()
                .to_owned(),
        };
        let parts: Vec<String> = match self.shape {
            // An embedder may be a provider's.
            _ if self.shape == Shape::Record || self.passage.is_about_a_person() => {
                return Vec::new();
            }
            Shape::Row | Shape::Band => {
                vec![self.parts().iter().fold(self.subject(), |text, part| text + " " + &part.text)]
            }
            _ => self.parts().into_iter().map(in_context).collect(),
        };
        self.all_wordings().map(|wording| without_number(wording).to_owned()).chain(parts).collect()
    }

    /// Equal for copies that need not both be shown.
    pub fn identity(&self) -> String {
        let headings = &self.passage.headings;
        let nearest = headings.last().filter(|_| self.shape == Shape::Prose);
        format!(
            "{:?} {nearest:?} {}",
            headings.first(),
            passage::without_marker(&self.passage.text)
        )
    }
}

/// A heading without its `三、`, `第二章` or `2.1`.
pub fn without_number(heading: &str) -> &str {
    let number = regex!(
        r"^(第\s*[0-9一二三四五六七八九十]+\s*[章节節篇][\s.、]*|[一二三四五六七八九十]+、|[0-9]+(\.[0-9]+)*(\.?\s+|、))"
    );
    number
        .find(heading)
        .map(|number| &heading[number.end()..])
        .filter(|rest| !rest.is_empty())
        .unwrap_or(heading)
}

fn parts_of(markdown: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    // A code block, a list item with any lines that wrap, or text up to the next of those.
    let mut lines = markdown.lines().peekable();
    let opens = |line: &str| {
        regex!(r"^\s*($|```|- |[(（]?[0-9]{1,3}(\. |[、．)）])|[①-⑳]|第.{1,3}步)").is_match(line)
    };
    while let Some(line) = lines.next() {
        if line.starts_with("```") {
            let code: Vec<&str> =
                lines.by_ref().take_while(|line| !line.starts_with("```")).collect();
            parts.push(Part { text: code.join("\n"), is_step: true, opens_line: true });
            continue;
        }
        let mut block = line.trim().to_owned();
        while let Some(wrapped) = lines.next_if(|line| !opens(line)) {
            block += &format!("\n{}", wrapped.trim());
        }
        let block = super::document::without_bold(block.trim()).replace('`', "");
        if opens(line) && !line.trim().is_empty() && !block.starts_with("- ") {
            parts.push(Part { text: text::unwrapped(&block), is_step: true, opens_line: true });
            continue;
        }
        let block = block.strip_prefix("- ").unwrap_or(&block);
        parts.extend(text::sentences(block).into_iter().map(|range| Part {
            opens_line: range.start == 0 || block[..range.start].ends_with('\n'),
            text: text::unwrapped(&block[range]),
            is_step: false,
        }));
    }
    parts.retain(|part| part.text.contains(char::is_alphanumeric));
    parts
}
