//! What a reply may rest on: an entry, or a tool's result.

use std::sync::OnceLock;

use super::clause::{self, Clause};
use super::figures::{self, Value};
use super::words::Words;

use crate::knowledge::Entry;
use crate::text;
use crate::turn::Support;

/// What a tool other than search returned.
#[derive(Clone, Debug)]
pub struct ToolResult {
    pub tool: String,
    pub text: String,
    /// Whether it came from one of the desk's own systems.
    pub is_remote: bool,
}

pub struct Source {
    pub support: Support,
    /// What it says, folded.
    pub(super) statements: String,
    /// What it is about, folded: its question, its headings, its file and its scopes.
    pub(super) subject: String,
    /// Whether it is a program's terse output, whose words a reply cannot be expected to share.
    pub(super) is_data: bool,
    pub(super) is_remote: bool,
    /// Most sources are never looked at closely.
    read: OnceLock<Read>,
}

pub(super) struct Read {
    /// Of its statements.
    pub clauses: Vec<Clause>,

    pub values: Vec<Value>,
}

impl Source {
    /// `scopes` are the names of those that the entry holds for.
    pub fn of_entry(entry: &Entry, scopes: &[String]) -> Self {
        let passage = &entry.passage;
        let statements: Vec<String> = entry.parts().into_iter().map(|part| part.text).collect();
        let lines = entry
            .lead()
            .into_iter()
            .chain(passage.section_path())
            .chain(scopes.iter().map(String::as_str))
            .chain([passage.file.as_str(), &passage.text]);
        let subject: Vec<&str> = lines.collect();
        Self::new(Support::Passage(passage.clone()), &statements.join("\n"), &subject.join("\n"))
    }

    pub fn of_result(ToolResult { tool, text, is_remote }: &ToolResult) -> Self {
        // In JSON, a comma parts two numbers.
        let is_json = text.starts_with(['{', '[']);
        let statements =
            if is_json { text.replace(',', ", ").replace("\\n", "\n") } else { text.clone() };
        Self {
            is_data: *is_remote || is_json,
            is_remote: *is_remote,
            ..Self::new(Support::Tool(tool.clone()), &statements, "")
        }
    }

    fn new(support: Support, statements: &str, subject: &str) -> Self {
        Self {
            support,
            statements: text::fold(statements),
            subject: text::fold(subject),
            is_data: false,
            is_remote: false,
            read: OnceLock::new(),
        }
    }

    pub(super) fn whole(&self) -> String {
        format!("{}\n{}", self.subject, self.statements)
    }

    pub(super) fn read(&self, words: &Words) -> &Read {
        self.read.get_or_init(|| {
            let whole = self.whole();
            let stated = figures::stated_in(&whole).into_iter().map(|figure| figure.value);
            Read {
                clauses: clause::split(&self.statements, words)
                    .into_iter()
                    .filter(|clause| !clause.is_question())
                    .collect(),

                values: stated.chain(figures::implied_in(&whole)).collect(),
            }
        })
    }

    /// Whether it can be the record of something done: a result of a remote tool that does more than read,
    /// and did not fail.
    pub(super) fn may_have_acted(&self, words: &Words) -> bool {
        let Support::Tool(name) = &self.support else { return false };
        let spaced = regex!("([a-z])([A-Z])")
            .replace_all(name, "$1 $2")
            .replace(['_', '-'], " ")
            .to_lowercase();
        self.is_remote
            && !words.reading_tools.are_in(&spaced)
            && !words.failures.are_in(&self.statements)
    }
}
